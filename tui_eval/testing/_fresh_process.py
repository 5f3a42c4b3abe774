"""Predicting with pickled models in a new process, which has loaded no plugin."""

import pickle
import subprocess
import sys
from collections.abc import Sequence

from tui_eval._core.kinds.family import Model
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.pickling import dumps
from tui_eval.testing._check import Fault

# The answers leave by a stream of their own, as a plugin may print.
_PROGRAM = """
import os, pickle, sys
answers = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)
sys.path[:] = pickle.load(sys.stdin.buffer)
with answers:
    pickle.dump([model.predict(x) for model, x in pickle.load(sys.stdin.buffer)], answers)
"""


def predict_in_fresh_process(questions: Sequence[tuple[Model, Floats]]) -> list[Floats]:
    """Each model's predictions for its rows. Raises `Fault` where one fails."""
    sent = pickle.dumps(sys.path) + dumps(questions)
    done = subprocess.run([sys.executable, "-P", "-c", _PROGRAM], input=sent, capture_output=True)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip() or "it crashed"
        last_line = said.rpartition("\n")[2]
        raise Fault(f"A saved model fails in a fresh process: {last_line}") from RuntimeError(said)
    answers: list[Floats] = pickle.loads(done.stdout)
    return answers
