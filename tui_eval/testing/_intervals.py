"""The checks of an interval."""

import numpy as np

from tui_eval._core.arrays import Floats
from tui_eval.testing import _every_kind
from tui_eval.testing._check import Fault, Subject, check, during
from tui_eval.testing._settings import methods
from tui_eval.testing._studies import last_evaluator, require_some_answer, study_samples, table

_SHAPES = (
    "bounds returns the low ends and the high ends, each shaped as spread.scores. Raise "
    "NotApplicable for a metric that it cannot serve."
)


def exercise(subject: Subject, confidence: float = 0.95) -> dict[str, Floats]:
    """Both ends, on the last axis."""
    answers = {}
    for interval in methods(subject):
        for sample in study_samples():
            with during(where := f"{interval.label}, on {sample.title}"):
                rows = table(
                    subject,
                    sample.dataset,
                    evaluators=["kfold folds=5"],
                    interval=interval.spec,
                    confidence=confidence,
                )
                answers[where] = last_evaluator(rows)[..., 1:]
    require_some_answer(answers.values())
    return answers


@check(
    "confidence",
    "less confidence gives a narrower interval",
    fix="Take the quantile from spread.confidence, which is a share such as 0.95.",
)
def follows_confidence(subject: Subject) -> None:
    wide, narrow = subject.once(exercise), exercise(subject, confidence=0.5)
    gains = np.concatenate([np.diff(wide[where] - narrow[where]).ravel() for where in wide])
    if (gains < 0).any() or not (gains > 0).any():
        raise Fault("Its 50% intervals are not narrower than its 95% ones")


CHECKS = (
    _every_kind.options,
    _every_kind.keeps_input(exercise),
    _every_kind.answers(exercise, _SHAPES),
    _every_kind.repeats(exercise),
    _every_kind.travels,
    follows_confidence,
)
