"""What runs inside a local worker: its jobs, and the watch that ends it."""

from __future__ import annotations

import ctypes
import faulthandler
import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from dataclasses import dataclass

from tui_eval._core.data.dataset import Dataset
from tui_eval._engine.execution.fit_predict import fit_predict
from tui_eval._engine.execution.job import Outcome

AT_START = {"PYTHONSAFEPATH": "1", "PYTHONWARNINGS": "ignore"}
"""The environment in which workers start.

Without it, they and loky's helpers would import a user's own random.py from the current folder, and
print warnings about what a killed run left behind.
"""
TIMED_OUT = 1
"""The exit code that faulthandler uses."""
_PR_SET_PDEATHSIG = 1
_WATCH_SECONDS = 0.05
_GRACE_SECONDS = 2.0


@dataclass
class _Worker:
    dataset: Dataset
    timeout: float | None
    fit_started: float | None = None

    def on_fit(self) -> None:
        self.fit_started = time.monotonic()
        if self.timeout:
            # The watching thread cannot run while native code holds the interpreter; this can.
            faulthandler.dump_traceback_later(self.timeout + _GRACE_SECONDS, file=2, exit=True)

    def watch(self, parent: int) -> None:
        modules = len(sys.modules)
        while _is_alive(parent):
            time.sleep(_WATCH_SECONDS)
            started = self.fit_started
            if started is None or self.timeout is None:
                continue
            if modules != len(sys.modules):
                # Importing a library is no part of a fit.
                modules = len(sys.modules)
                self.on_fit()
            elif time.monotonic() - started > self.timeout:
                os._exit(TIMED_OUT)
        os._exit(0)


def _is_alive(parent: int) -> bool:
    # On Windows an orphan keeps its parent's id. Only there does loky give a handle on the parent.
    handle = multiprocessing.parent_process() if sys.platform == "win32" else None
    return handle.is_alive() if handle else os.getppid() == parent


_worker: _Worker


def start(dataset: Dataset, timeout: float | None, parent: int) -> None:
    global _worker
    _worker = _Worker(dataset, timeout)
    for name in AT_START:
        del os.environ[name]  # Not for the programs that a plugin starts.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    os.dup2(nowhere, 2)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    threading.Thread(target=_worker.watch, args=(parent,), daemon=True).start()


def work(pickled_job: bytes) -> Outcome:
    try:
        return fit_predict(_worker.dataset, pickle.loads(pickled_job), _worker.on_fit)
    finally:
        _worker.fit_started = None
        faulthandler.cancel_dump_traceback_later()
