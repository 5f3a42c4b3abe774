"""Column profiles and the first rows, for the Data tab.

The app unpickles profiles, so importing this loads nothing heavy.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tui_eval._core.data.summaries import FREE_TEXT

if TYPE_CHECKING:
    from tui_eval._core.data.dataset import Dataset
    from tui_eval._data.table import Column, Table

WORDS = "words"
"""The kind of a column of free text."""
_BARS = 8
_SAMPLE_ROWS = 100_000


@dataclass(frozen=True, kw_only=True)
class ColumnProfile:
    name: str
    kind: str
    role: str
    """"target", "feature", the reason why it is left out, or "" while there is no dataset."""
    gaps: int
    distinct: int
    """For numbers, counted like the histogram: on at most 100,000 evenly spread rows."""
    histogram: tuple[int, ...]
    """Rows in equal steps from the lowest value to the highest, or with each commonest label."""
    problem: str | None


def profile_columns(table: Table, dataset: Dataset | None) -> tuple[ColumnProfile, ...]:
    roles, texts = {}, set()
    if dataset is not None:
        roles = dict(dataset.left_out) | {feature.name: "feature" for feature in dataset.features}
        roles |= dataset.framing.roles
        roles[dataset.target] = "target"
        texts = {name for name, reason in dataset.left_out if reason == FREE_TEXT}
    profiles = (_profile(table, column, roles.get(column.name, "")) for column in table.columns)
    return tuple(replace(own, kind=WORDS) if own.name in texts else own for own in profiles)


def _profile(table: Table, column: Column, role: str) -> ColumnProfile:
    import numpy as np

    known = np.sort(column.values[:: math.ceil(len(table) / _SAMPLE_ROWS)])
    known = known[: np.searchsorted(known, np.nan)]
    starts = np.flatnonzero(np.append(len(known) > 0, known[1:] != known[:-1]))
    distinct = len(starts)
    if column.kind != "text" and distinct > _BARS:
        shares = np.arange(_BARS) / _BARS
        starts = np.searchsorted(known, known[0] * (1 - shares) + known[-1] * shares)
    counts = np.diff(starts, append=len(known))
    if column.kind == "text":
        counts = np.sort(counts)[::-1][:_BARS]
    return ColumnProfile(
        name=column.name,
        kind=column.kind,
        role=role,
        gaps=int(np.isnan(column.values).sum()),
        distinct=distinct if column.levels is None else len(column.levels),
        histogram=tuple(map(int, counts)),
        problem=str(table.error(column, column.problem)) if column.problem else None,
    )


def preview(table: Table, rows: int) -> list[tuple[str, ...]]:
    """The first rows as the file spells them, one cell for each of `table.names`."""
    return list(zip(*(table.cells(c, rows).to_pylist() for c in table.columns), strict=True))
