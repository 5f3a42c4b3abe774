"""The checks of a combiner."""

import numpy as np

from tui_eval._core.kinds.combiner import Combiner, Members
from tui_eval._core.support.arrays import Floats, read_only
from tui_eval.testing import _every_kind
from tui_eval.testing._check import Fault, Subject, during, require_shape
from tui_eval.testing._settings import methods

_SHAPES = "weights returns one finite number for each member: none negative, and not all 0."


def exercise(subject: Subject) -> dict[str, Floats]:
    answers = {}
    for combiner in methods(subject):
        for shape in ((1, 50), (6, 50), (6, 50, 3)):
            with during(where := f"{combiner.label}, on values of the shape {shape}"):
                answers[where] = _weights(combiner.instance, shape)
    return answers


def _weights(combiner: Combiner, shape: tuple[int, ...]) -> Floats:
    drawn = np.random.default_rng(0).dirichlet(np.ones(shape[-1]), (shape[0] + 1, *shape[1:-1]))
    truth, values = drawn[0], drawn[1:]
    members = Members(
        values=read_only(values),
        grids=read_only(np.arange(len(values)) // 2),
        loss=lambda tried: np.square(tried - truth).reshape(len(tried), -1).mean(axis=1),
    )
    weights = require_shape(combiner.weights(members), shape[:1], "weights")
    if (weights < 0).any() or not 0 < weights.sum() < np.inf:
        raise Fault(f"it gave the weights {weights.round(2).tolist()}")
    return weights


CHECKS = _every_kind.standard(exercise, _SHAPES)
