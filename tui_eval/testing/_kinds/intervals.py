"""The checks of an interval."""

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.support.arrays import Floats
from tui_eval.testing import _every_kind
from tui_eval.testing._check import Fault, Subject, check
from tui_eval.testing._studies import in_studies, last_evaluator, table

_SHAPES = (
    "bounds returns the low ends and the high ends, each shaped as spread.scores. Raise "
    "NotApplicable for a metric that it cannot serve."
)


def exercise(subject: Subject, confidence: float = 0.95) -> dict[str, Floats]:
    """Both ends, on the last axis."""

    def ends(spec: str, dataset: Dataset) -> Floats:
        folds = ["kfold folds=5"]
        rows = table(subject, dataset, evaluators=folds, interval=spec, confidence=confidence)
        return last_evaluator(rows)[..., 1:]

    return in_studies(subject, ends)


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


CHECKS = (*_every_kind.standard(exercise, _SHAPES), follows_confidence)
