"""The checks of a rule."""

import numpy as np

from tui_eval._core.kinds.rule import Rule, Standings
from tui_eval._core.support.arrays import Floats, read_only
from tui_eval.testing import _every_kind
from tui_eval.testing._check import Fault, Subject, during
from tui_eval.testing._settings import methods

_SHAPES = (
    "choose returns the index of a candidate whose loss is finite. A rule that calls "
    "standard_error sets uses_standard_error = True."
)


def exercise(subject: Subject) -> dict[str, Floats]:
    rng = np.random.default_rng(0)
    contests = [rng.normal(size=size) for size in range(1, 21)]
    for losses in contests[1::2]:
        losses[rng.permutation(len(losses))[: len(losses) // 2]] = np.inf
    answers = {}
    for rule in methods(subject):
        with during(rule.label):
            answers[rule.label] = np.array([_winner(rule.instance, each) for each in contests])
    return answers


def _winner(rule: Rule, losses: Floats) -> int:
    def standard_error(candidate: int) -> float:
        if not rule.uses_standard_error:
            raise Fault("it uses a standard error without declaring so")
        return 0.5

    standings = Standings(
        losses=read_only(losses),
        standard_error=standard_error,
        simplest=lambda marked: int(marked.argmax()),
    )
    chosen = rule.choose(standings)
    if np.shape(chosen) != () or chosen not in np.flatnonzero(np.isfinite(losses)):
        raise Fault(f"it chose {chosen} among the losses {losses.round(2).tolist()}")
    return chosen


CHECKS = _every_kind.standard(exercise, _SHAPES)
