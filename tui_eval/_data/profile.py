"""What the Data tab shows of a table."""

from dataclasses import dataclass

import numpy as np

from tui_eval._core.dataset import Dataset
from tui_eval._data.table import Column, Kind, Table

_BARS = 8


@dataclass(frozen=True, kw_only=True)
class ColumnProfile:
    name: str
    kind: Kind
    role: str
    """"target", "feature", the reason why it is left out, or "" while there is no dataset."""
    gaps: int
    distinct: int
    histogram: tuple[int, ...]
    """Rows in equal steps from the lowest value to the highest, or with each commonest label."""
    problem: str | None


def profile_columns(table: Table, dataset: Dataset | None) -> tuple[ColumnProfile, ...]:
    roles = {}
    if dataset is not None:
        roles = dict(dataset.left_out) | {feature.name: "feature" for feature in dataset.features}
        roles[dataset.target] = "target"
    return tuple(_profile(table, column, roles.get(column.name, "")) for column in table.columns)


def _profile(table: Table, column: Column, role: str) -> ColumnProfile:
    known = column.values[~np.isnan(column.values)]
    values, counts = np.unique(known, return_counts=True)
    if column.kind == "text":
        counts = np.sort(counts)[::-1][:_BARS]
    elif len(values) > _BARS:
        shares = (values / 2 - values[0] / 2) / (values[-1] / 2 - values[0] / 2)
        counts = np.bincount(np.minimum(shares * _BARS, _BARS - 1).astype(int), counts, _BARS)
    return ColumnProfile(
        name=column.name,
        kind=column.kind,
        role=role,
        gaps=len(table) - len(known),
        distinct=len(values),
        histogram=tuple(map(int, counts)),
        problem=str(table.error(column, column.problem)) if column.problem else None,
    )


def preview(table: Table, rows: int) -> list[tuple[str, ...]]:
    """The first rows as the file spells them, one cell for each of `table.names`."""
    return list(zip(*(table.cells(c, rows).to_pylist() for c in table.columns), strict=True))
