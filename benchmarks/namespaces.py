"""`python -m benchmarks.namespaces`: workers on hosts of their own write to Neo4j, and one dies."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from threading import Thread

import click
import psutil
from distributed import Client, LocalCluster

import tagrec
from benchmarks import generate, scratch_neo4j
from benchmarks.processes import CpuClock, Usage, compile_kernels, run_tagrec
from benchmarks.report import number, table

_NETWORK = "10.77.0"
_HUB = f"{_NETWORK}.1"  # the command, the scheduler and Neo4j
_IS_INSIDE = "TAGREC_BENCHMARK_IN_NAMESPACE"
# It says that its namespace exists, and waits until it has been given a network card.
_WORKER = """echo; read -r _; ip link set lo up; ip address add "$0/24" dev eth0
ip link set eth0 up; exec "$@" """


def _ip(*commands: str) -> None:
    for command in commands:
        subprocess.run(["ip", *command.split()], check=True)


@contextmanager
def _worker(host: int, scheduler: str) -> Iterator[psutil.Process]:
    address = f"{_NETWORK}.{host}"
    dask = [sys.executable, "-m", "dask", "worker", scheduler, "--host", address]
    dask += ["--nthreads", "1", "--no-nanny", "--no-dashboard"]
    command, pipe = ["unshare", "--net", "sh", "-ec", _WORKER, address, *dask], subprocess.PIPE
    with psutil.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        try:
            process.stdout.readline()
            _ip(f"link add to{host} type veth peer name eth0 netns {process.pid}")
            _ip(f"link set to{host} master hub up")
            process.stdin.write(b"\n")
            process.stdin.close()
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()


def _relay(port: int) -> None:
    """`tagrec neo4j` listens on loopback alone, so pass connections to the hub on to it."""

    def pour(source: socket.socket, sink: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 20):
                sink.sendall(data)
        with suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def accept(listener: socket.socket) -> None:
        while True:
            ends = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
            for pair in (ends, ends[::-1]):
                pair[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                Thread(target=pour, args=pair, daemon=True).start()

    Thread(target=accept, args=[socket.create_server((_HUB, port))], daemon=True).start()


def _writer(client: Client, store: str, posts: int, command: Future[Usage]) -> str:
    """Wait until a third of the posts are stored. Gives the host of the worker that is writing."""
    with tagrec.open(store) as collection:
        while not command.done():
            time.sleep(1)
            for worker, tasks in client.processing().items():
                is_writing = any(task.startswith("write") for task in tasks)
                if is_writing and collection.state.posts >= posts / 3:
                    return str(worker).removeprefix("tcp://").partition(":")[0]
    raise click.ClickException("No worker was seen writing. Give more --posts.")


def _cpu(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:2]))


@click.command(context_settings={"show_default": True})
@click.option("--posts", type=click.IntRange(1), default=40_000)
@click.option("--workers", type=click.IntRange(2, 200), default=3)
def main(posts: int, workers: int) -> None:
    """Run `learn --cluster` into Neo4j, with each worker in a network namespace, and kill one.

    It fails unless the collection is then what one process makes. It needs Linux, root and
    iproute2. All runs inside a namespace of its own, so the machine's network is not changed.

    \b
    Example:
      python -m benchmarks.namespaces --posts 20000
    """
    if not os.environ.get(_IS_INSIDE):
        from tagrec.graph.neo4j.local_server import jar_folder

        jar_folder()  # Inside, nothing can be downloaded.
        os.execvpe("unshare", ["unshare", "--net", *sys.orig_argv], os.environ | {_IS_INSIDE: "1"})
    _ip("link set lo up", "link add hub type bridge", f"address add {_HUB}/24 dev hub")
    _ip("link set hub up")
    compile_kernels()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        file, alone = generate.write(folder / "posts.jsonl", posts), folder / "alone.db"
        run_tagrec("learn", file, "--store", alone)
        server = stack.enter_context(scratch_neo4j.own_server(folder / "neo4j"))
        _relay(server.bolt_port)
        store = f"bolt://{_HUB}:{server.bolt_port}"
        local = LocalCluster(n_workers=0, host=_HUB, dashboard_address=f"{_HUB}:0")
        scheduler = stack.enter_context(local).scheduler_address
        client = stack.enter_context(Client(scheduler, set_as_default=False))
        hosts = {
            f"{_NETWORK}.{host}": stack.enter_context(_worker(host, scheduler))
            for host in range(2, workers + 2)
        }
        client.wait_for_workers(workers, timeout=300)

        clock = CpuClock()
        start, before = clock(), sum(map(_cpu, hosts.values()))
        with ThreadPoolExecutor(1) as pool:
            command = pool.submit(
                run_tagrec, "learn", file, "--store", store, "--cluster", scheduler
            )
            victim = hosts.pop(_writer(client, store, posts, command))
            of_victim = _cpu(victim)
            victim.kill()
            own = command.result().cpu_seconds
        of_workers, in_all = of_victim + sum(map(_cpu, hosts.values())) - before, clock() - start

        run_tagrec("check", "--store", store)
        with tagrec.open(store) as found, tagrec.open(alone) as expected:
            if [*found.posts()] != [*expected.posts()]:
                raise click.ClickException("The posts differ from those that one process stores.")
    parts = {"The command": own, "The workers": of_workers}
    parts["Neo4j and the scheduler"] = in_all - own - of_workers
    rows = [[name, number(cpu), f"{cpu / in_all:.0%}"] for name, cpu in parts.items()]
    click.echo(table(["Process", "CPU (s)", "Share"], rows))
    click.echo("A worker was killed as it wrote. The posts and the graph are those of one process.")


if __name__ == "__main__":
    main()
