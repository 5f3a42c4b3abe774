"""One command through the real scheduler, on simulated cores and a simulated clock.

    python benchmarks/workers_replay.py RECORDS CORES run DATA --target COL ...

Each job is fitted once, and its outcome and processor time are kept in the folder RECORDS. The
run's own process does its real work, whose processor time moves the clock. Where more processes
are busy than there are cores, they share them equally. It prints the simulated seconds and
the processor seconds, and on standard error what the command printed. workers.py runs it.
"""

import hashlib
import os
import pickle
import resource
import subprocess
import sys
import time
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from tui_eval import _cli
from tui_eval._core.support.pickling import dumps
from tui_eval._engine.execution import dispatch
from tui_eval._engine.execution.fit_predict import fit_predict
from tui_eval._engine.execution.workers import choice, completed
from tui_eval._engine.execution.workers.local import LocalWorkers

STARTING = """
import pickle, sys, loky, tui_eval._engine.execution.workers.worker_process
pickle.load(sys.stdin.buffer)
"""


class Machine:
    def __init__(self, cores, records):
        self.cores, self.records = cores, records
        self.now = self.worked = self._charged = 0.0
        self.jobs = {}
        """By future: the processor seconds that it still needs, and its outcome."""

    def monotonic(self):
        """The clock, once it has counted what the run's own process did since the last call."""
        own, self._charged = time.process_time() - self._charged, time.process_time()
        self.work(own)
        return self.now

    def work(self, seconds):
        while seconds > 0:
            seconds -= self._step(seconds, own=1)

    def wait(self, futures, timeout, return_when):
        self.monotonic()
        if self.jobs and not any(future.done() for future in futures):
            self._step(timeout, own=0)
        return SimpleNamespace(done=[future for future in futures if future.done()])

    def recorded(self, name, measure):
        """What `measure` returned when it was first called. The clock stands still meanwhile."""
        self.monotonic()
        path = self.records / hashlib.sha256(name).hexdigest()
        if not path.exists():
            path.write_bytes(pickle.dumps(measure()))
        found, self._charged = pickle.loads(path.read_bytes()), time.process_time()
        return found

    def _step(self, most, own):
        """Gives each busy process this much processor time, or less if a job ends first."""
        step, busy = min([most, *(left for left, _ in self.jobs.values())]), len(self.jobs) + own
        self.now += step * max(busy / self.cores, 1)
        self.worked += step * busy
        for future, (left, outcome) in list(self.jobs.items()):
            self.jobs[future] = left - step, outcome
            if left <= step:
                future.set_result(self.jobs.pop(future)[1])
        return step


class ReplayedWorkers(LocalWorkers):
    """They start when the real ones would, and each pays for a real start."""

    machine: Machine
    _ready = 0

    def submit(self, job):
        outcome = self.machine.recorded(_name(job), lambda: self._fitted(job))
        if not self._started:
            self.machine.work(outcome.seconds)
            return completed(outcome)
        seconds, future = outcome.seconds, Future()
        if self._ready:
            self._ready -= 1
        else:
            seconds += self.machine.recorded(b"start", lambda: self._seconds_to_start(job))
        self.machine.jobs[future] = seconds, outcome
        self._busy[future] = None
        return future

    def outcome(self, finished):
        self._ready += finished in self._busy
        return super().outcome(finished)

    def abandon(self, unfinished):
        self.machine.jobs.pop(unfinished, None)

    def close(self):
        self.machine.jobs.clear()

    def _fitted(self, job):
        started = time.process_time()
        outcome = fit_predict(self._dataset, job)
        return replace(outcome, seconds=time.process_time() - started)

    def _seconds_to_start(self, job):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        sent = dumps((self._dataset, job))
        subprocess.run([sys.executable, "-c", STARTING], input=sent, check=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def _name(job):
    """A job's seeds stand for its rows."""
    if hasattr(job, "grid"):
        return repr((job.grid, job.seeds, job.splits is None, sorted(job.outputs.names()))).encode()
    return repr((job.family, job.seed, job.encoding)).encode()


def main():
    _, records, cores, *words = sys.argv
    machine = ReplayedWorkers.machine = Machine(int(cores), Path(records))
    choice.LocalWorkers = ReplayedWorkers
    choice.available_cores = lambda: machine.cores
    choice.available_memory = lambda: 2**40
    dispatch.wait, dispatch.time = machine.wait, machine
    with os.fdopen(os.dup(1), "w") as answer:
        os.dup2(2, 1)
        status = _cli.main(words)
        print(machine.monotonic(), machine.worked, file=answer)
    return status


if __name__ == "__main__":
    sys.exit(main())
