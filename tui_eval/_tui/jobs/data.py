"""Reading the file, for the Data tab and the header."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tui_eval._core.result import DataSummary, Notice
from tui_eval._core.study import Study

if TYPE_CHECKING:
    from tui_eval._core.arrays import Floats
    from tui_eval._core.dataset import Dataset
    from tui_eval._tui.child.bench import Bench

_POINTS_DRAWN = 2000


@dataclass(frozen=True, eq=False, kw_only=True)
class Scatter:
    """The rows of a regression on one feature, for drawing a fitted curve over them."""

    x: Floats
    y: Floats
    curve_x: Floats
    """Where `CandidateResult.curve` predicts."""
    truth: Floats | None
    """The true mean at `curve_x`, for generated data."""


@dataclass(frozen=True, eq=False, kw_only=True)
class DataView:
    summary: DataSummary | None = None
    warnings: tuple[Notice, ...] = ()
    scatter: Scatter | None = None


def view_data(bench: Bench, study: Study) -> DataView:
    dataset = bench.dataset(study)
    return DataView(summary=dataset.summary(), warnings=dataset.warnings, scatter=_scatter(dataset))


def _scatter(dataset: Dataset) -> Scatter | None:
    import numpy as np

    if dataset.curve_points is None:
        return None
    known = np.flatnonzero(~np.isnan(dataset.x[:, 0]))
    rows = known[:: 1 + len(known) // _POINTS_DRAWN]
    return Scatter(
        x=dataset.x[rows, 0],
        y=dataset.y[rows].astype(float),
        curve_x=dataset.curve_points,
        truth=None if dataset.truth is None else dataset.truth.mean,
    )
