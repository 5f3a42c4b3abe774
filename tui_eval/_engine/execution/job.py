"""A job: some candidates of one family, to fit on a block of splits or on all rows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from tui_eval._core.data.preprocessing import Encoding
from tui_eval._core.kinds.evaluator import Evaluator, Part
from tui_eval._core.kinds.family import Family
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.results.journal import Record
from tui_eval._core.splitting.splits import Split
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._host.configured import Configured

PREDICTIONS = "predictions"
ROW_LOSSES = "row-losses"


def entry_name(metric: Configured[Metric], what: str | Configured[Evaluator]) -> str:
    """The name of an array in a record. It changes with the code that computed the array."""
    suffix = what if isinstance(what, str) else f"{what.spec}@{what.version}"
    return f"{metric.spec}@{metric.version}|{suffix}"


@dataclass(frozen=True, eq=False, kw_only=True)
class Outputs:
    """What to keep of the predictions under each split."""

    overlapping: bool = False
    """Keep scores and per-row sums, not the held-out predictions themselves."""
    metrics: tuple[Configured[Metric], ...] = ()
    tallying: tuple[Configured[Evaluator], ...] = ()

    @property
    def methods(self) -> tuple[Configured[Any], ...]:
        return (*self.metrics, *self.tallying)

    @property
    def all_rows(self) -> bool:
        return self.overlapping or any(e.instance.uses_training_rows for e in self.tallying)

    def names(self) -> set[str]:
        """The names of the arrays that a journal record must hold to be reused."""
        parts = get_args(Part) if self.overlapping else ()
        scored = {entry_name(m, what) for m in self.metrics for what in (*parts, *self.tallying)}
        return scored if self.overlapping else scored | {PREDICTIONS}


@dataclass(frozen=True, eq=False, kw_only=True)
class Job:
    rows: Ints | None
    """The part of the dataset to work on, if not all of it."""
    grid: tuple[Family, ...]
    splits: Sequence[Split] | None
    """`None` for the fit on all rows."""
    seeds: range
    outputs: Outputs
    thresholds: Floats | None = None
    plainly: bool = False
    """Use none of the faster routes."""


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelJob:
    """One family to fit on one training part, where the model itself is wanted."""

    rows: Ints | None
    counts: Ints
    """How often each of those rows occurs in the training part."""
    seed: int
    encoding: Encoding
    family: Family


@dataclass(frozen=True)
class Failure:
    reason: str
    traceback: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome:
    results: Sequence[Record | Failure] | Failure
    """One for each candidate, or one failure for the job as a whole."""
    model: bytes | None = None
    """What a `ModelJob` fitted, pickled."""
    seconds: float = 0.0
    printed: str = ""
    """What the family printed."""
    printed_by_method: Mapping[str, str] = field(default_factory=dict)
    """What each metric or evaluator printed, by its name."""
    faults: Mapping[str, Failure] = field(default_factory=dict)
    """The errors that metrics and evaluators raised, by `entry_name`. The fits still count."""
