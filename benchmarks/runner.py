"""Runs one system on one corpus in child processes, under a time limit."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from benchmarks.systems import PEERS, SERVED
from benchmarks.worker import FIGURES_FILE, Job

_ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Runner:
    corpora: Path
    logs: Path
    peers_python: Path
    timeout: float
    sample: int
    prior_folder: Path | None = None
    neo4j: str | None = None

    def measure(self, system: str, corpus: str) -> dict[str, Any]:
        """The figures that were measured, and the `problem` if that is not all of them."""
        log = self.logs / f"{corpus}.{system}.log"
        log.write_bytes(b"")
        with tempfile.TemporaryDirectory(prefix="tagrec-benchmark-") as scratch:
            job = Job(system, str(self.corpora), corpus, scratch, self.sample)
            figures_file = Path(scratch, FIGURES_FILE)
            figures_file.touch()
            deadline = time.time() + self.timeout
            problem = timed_out = None
            try:
                for stage in ("learn", "serve") if system in SERVED else ("learn",):
                    self._run(stage, job, log, deadline)
            except subprocess.TimeoutExpired:
                problem = timed_out = f"stopped after {self.timeout:g} s"
            except subprocess.CalledProcessError as error:
                problem = f"failed with status {error.returncode}; see {log.name}"
            figures = dict(map(json.loads, figures_file.read_text().splitlines()))
        since = figures.pop("learning_since", None)
        if timed_out and since and "learn_s" not in figures:
            figures["learn_s_at_least"] = deadline - since
        if "TAGREC_NETS" in self._variables(job):
            figures["left_out_of_prior"] = True
        return figures | ({"problem": problem} if problem else {})

    def _variables(self, job: Job) -> dict[str, str]:
        """The user's own tagrec settings, such as their store, play no part."""
        variables = {key: value for key, value in os.environ.items() if "TAGREC_" not in key}
        variables.pop("PYTHONDONTWRITEBYTECODE", None)  # The peers were given theirs by pip.
        if job.system not in PEERS and self.prior_folder:
            prior = self.prior_folder / job.corpus
            if prior.exists():
                variables["TAGREC_NETS"] = str(prior)
        if self.neo4j:
            variables["TAGREC_STORE"] = self.neo4j
        return variables

    def _run(self, stage: str, job: Job, log: Path, deadline: float) -> None:
        python = str(self.peers_python) if job.system in PEERS else sys.executable
        command = [python, "-m", "benchmarks.worker", stage, json.dumps(asdict(job))]
        with log.open("ab") as output:
            process = subprocess.Popen(
                command,
                cwd=_ROOT,
                env=self._variables(job),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        try:
            if status := process.wait(deadline - time.time()):
                raise subprocess.CalledProcessError(status, command)
        finally:
            # The whole group, or a pool of its workers would slow the next system.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
