"""What the checks of `sampling_weights` share.

A component may treat a weight of 2 otherwise than the row twice, as nearest neighbours do. But if
repeating some rows changes its answer, so must weighting them.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.support.arrays import Floats, Ints, read_only
from tui_eval.testing._check import Fault, Requirement, Skip, Subject, agree, check

_Rows = TypeVar("_Rows", Dataset, Predictions)


def weights_check(fix: str) -> Callable[[Callable[[Subject], None]], Requirement]:
    """As `check`, for one that applies only to a component that declares `sampling_weights`."""

    def decorate(look: Callable[[Subject], None]) -> Requirement:
        @check(
            "sampling-weights",
            "where it declares so, it honours a study's weights",
            fix=f"{fix} Or leave sampling_weights = False.",
        )
        def declared(subject: Subject) -> None:
            if not subject.component.cls.sampling_weights:
                raise Skip("it does not declare sampling_weights")
            look(subject)

        return declared

    return decorate


def copies(rows: int) -> Ints:
    """Row indices, each as often as `weighted` says."""
    return np.repeat(np.arange(rows), _counts(rows))


def weights_for(rows: int) -> Floats:
    return read_only(_counts(rows) / _counts(rows).mean())


def weighted(unweighted: _Rows) -> _Rows:
    rows = len(unweighted) if isinstance(unweighted, Dataset) else len(unweighted.truth)
    info = unweighted.info or RowInfo(positions=np.arange(rows))
    return replace(unweighted, info=replace(info, weights=weights_for(rows)))


def require_heed(plain: Floats, by_weight: Floats, by_copies: Callable[[], Floats]) -> None:
    if agree(by_weight, plain) and not agree(by_copies(), plain):
        raise Fault("repeating rows changes its answer, but weighting them does not")


def _counts(rows: int) -> Ints:
    return np.resize([1, 9, 2, 1, 4, 1, 1], rows)
