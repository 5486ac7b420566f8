"""Runs a command without its output, and prints its seconds, CPU seconds and peak megabytes.

A child's peak memory starts at its parent's, so this small process stands between the two.
"""

import os
import sys
import time

if __name__ == "__main__":
    start, silent = time.perf_counter(), (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)
    child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[silent])
    _, status, used = os.wait4(child, 0)
    print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss * 1024 / 1e6)
    sys.exit(bool(status))
