"""The file as the Data tab and the header show it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from tui_eval._core.data.summaries import DataSummary
from tui_eval._core.support.notice import Notice
from tui_eval._data.profile import ColumnProfile, preview, profile_columns

if TYPE_CHECKING:
    from tui_eval._core.data.dataset import Dataset
    from tui_eval._core.support.arrays import Floats
    from tui_eval._data.table import Table

_POINTS_DRAWN = 2000
_ROWS_PREVIEWED = 20
_LONGEST_CELL = 80


@dataclass(frozen=True, eq=False, kw_only=True)
class Scatter:
    """The rows of a regression on one feature, for drawing a fitted curve over them."""

    x: Floats
    y: Floats
    curve_x: Floats
    """Where `CandidateResult.curve` predicts."""
    truth: Floats | None
    """The true mean at `curve_x`, for generated data."""


@dataclass(frozen=True)
class Remedy:
    """What is said of a column, and the change to the study that one key makes."""

    diagnosis: str
    action: str = ""
    """What the key does, in words that follow "Press f to". Empty where no key can help."""
    changes: Mapping[str, object] = field(default_factory=dict)
    """By field of the study."""
    asks: str | None = None
    """The field to ask about, where only the user can know its value."""
    is_fault: bool = True
    """Otherwise it is a guess that is probably right, and the column is not marked."""
    mends_error: bool = False
    """The study cannot run until this is settled."""


@dataclass(frozen=True, eq=False, kw_only=True)
class DataView:
    columns: tuple[ColumnProfile, ...]
    preview: tuple[tuple[str, ...], ...]
    reading: tuple[str, ...]
    warnings: tuple[Notice, ...]
    summary: DataSummary | None = None
    """`None` where the file was read but its columns' roles are at fault."""
    positive_share: float | None = None
    scatter: Scatter | None = None
    coded: frozenset[str] = frozenset()
    """Features with too many levels for 0/1 columns."""
    found: Mapping[str, Any] = field(default_factory=dict)
    """The group, time and series that were found in the table, by field of the study."""
    remedies: Mapping[str, Remedy] = field(default_factory=dict)
    """By column."""

    @property
    def column_at_fault(self) -> str | None:
        """The column that keeps the study from running, if one does."""
        return next((name for name, each in self.remedies.items() if each.mends_error), None)


def view_data(table: Table, dataset: Dataset | None) -> DataView:
    rows = preview(table, _ROWS_PREVIEWED)
    view = DataView(
        columns=profile_columns(table, dataset),
        preview=tuple(tuple(cell[:_LONGEST_CELL] for cell in row) for row in rows),
        reading=(table if dataset is None else dataset).reading,
        warnings=(table if dataset is None else dataset).warnings,
    )
    if dataset is None:
        return view
    return replace(
        view,
        summary=dataset.summary(),
        positive_share=_positive_share(dataset),
        scatter=_scatter(dataset),
        coded=frozenset(feature.name for feature in dataset.features if feature.coded),
    )


def _positive_share(dataset: Dataset) -> float | None:
    return None if dataset.positive is None else float((dataset.y == dataset.positive).mean())


def _scatter(dataset: Dataset) -> Scatter | None:
    import numpy as np

    if dataset.curve_points is None:
        return None
    known = np.flatnonzero(~np.isnan(dataset.x[:, 0]))
    rows = known[:: 1 + len(known) // _POINTS_DRAWN]
    return Scatter(
        x=dataset.x[rows, 0],
        y=dataset.y_to_fit[rows].astype(float),
        curve_x=dataset.curve_points,
        truth=None if dataset.truth is None else dataset.truth.mean,
    )
