"""Detecting totals above and among the rows of data."""

import numpy as np
import pyarrow.compute as pc

from tui_eval._core.support.arrays import Bools, Floats, Ints
from tui_eval._data.parsing.numbers import flags
from tui_eval._data.readers.layout.records import SEEN_COLUMNS, Record
from tui_eval._data.table import Table

_LABEL = (
    r"(?i)(^|[^\pL])((sub|sous)?-?tota(ls?|ux|le)|sum|somme|\pL*summe|(ins)?gesamt\pL*)($|[^\pL])"
    r"|^\s*(all|both)( \pL+)?\s*$|^\s*(overall|world|ensemble)\s*$"
)
_ROUNDING = 1e-3
_FEWEST_TERMS, _DWARFS = 5, 2
_REACH = 50
"""Over how many smaller totals a larger one may run."""
_MOST_SUMS = 500_000


def find_totals(table: Table) -> list[Record]:
    """The rows that are totals, each with its label or else its first cell."""
    labels = _labelled_rows(table)
    columns = [column.values for column in table.columns if column.kind == "number"]
    if not labels and _ends_in_sums(columns[:SEEN_COLUMNS]):
        first_cell = table.cells(table.columns[0])[-1].as_py()
        return [Record(int(table.lines[-1]), [first_cell.strip()[:60]])]
    if not labels or not columns:
        return []
    rows = np.array(sorted(labels))
    names, which = np.unique([labels[row] for row in rows], return_inverse=True)
    sums = _are_sums(rows, columns[:SEEN_COLUMNS])
    # Of the rows with an ordinary label such as "Total loss", a few add up by chance.
    are_totals = 3 * np.bincount(which, sums) >= 2 * np.bincount(which)
    return [
        Record(int(table.lines[row]), [str(names[name])])
        for row, name in zip(rows, which, strict=True)
        if are_totals[name]
    ]


def _ends_in_sums(columns: list[Floats]) -> bool:
    """Whether the last row needs no label: two of its numbers are sums that dwarf their terms."""

    def is_sum(terms: Floats, last: float) -> bool:
        if len(terms) < _FEWEST_TERMS or not abs(last) > _DWARFS * np.fmax.reduce(np.abs(terms)):
            return False
        with np.errstate(all="ignore"):
            return bool(np.isclose(np.nansum(terms), last, _ROUNDING, 0))

    return sum(is_sum(values[:-1], values[-1]) for values in columns if len(values)) >= 2


def _labelled_rows(table: Table) -> dict[int, str]:
    """Among years or dates, the label is a stray word."""
    labels: dict[int, str] = {}
    for column in [c for c in table.columns if c.kind == "text" or c.problem][:SEEN_COLUMNS]:
        if column.levels is None or pc.any(pc.match_substring_regex(column.levels, _LABEL)).as_py():
            cells = table.cells(column)
            rows = np.flatnonzero(flags(pc.match_substring_regex(cells, _LABEL)))
            found = zip(rows.tolist(), cells.take(rows).to_pylist(), strict=True)
            labels |= {row: cell.strip()[:60] for row, cell in found}
    return labels


def _are_sums(rows: Ints, columns: list[Floats]) -> Bools:
    """Whether each sums the rows up to another of them or an end of the table, or all rows.

    A third of its numbers must, as the others may be years, rates or means.
    """
    count = len(rows)
    reach = min(_REACH, count, max(1, _MOST_SUMS // count))
    others = np.clip(np.arange(1, count + 1)[:, None] + np.arange(-reach, reach + 1), 0, count + 1)
    stops = np.array([0, *rows, len(columns[0])])
    starts, ends = np.sort([np.broadcast_to(rows[:, None], others.shape), stops[others]], axis=0)
    starts[:, reach], ends[:, reach] = 0, stops[-1]  # In place of the run from a row to itself.

    agreeing, stated, has_terms = (
        np.zeros(others.shape),
        np.zeros(count),
        np.zeros_like(others, bool),
    )
    for values in columns:
        own, terms = np.nan_to_num(values[rows]), np.nan_to_num(values)
        terms[rows] = 0
        with np.errstate(all="ignore"):
            running = np.cumsum(np.append(0, terms))
            sums = running[ends] - running[starts]
            agrees = np.isclose(sums, own[:, None], _ROUNDING, 0) & (own != 0)[:, None]
        counted = np.cumsum(np.append(0, terms != 0))
        has_terms |= agrees & (counted[ends] - counted[starts] > 1)
        agreeing += agrees
        stated += own != 0
    are_sums = 3 * agreeing >= np.maximum(stated, 1)[:, None]
    # Some run of small numbers always adds up, so longer runs count only where the nearest do.
    above, everything, below = (are_sums & has_terms)[:, reach - 1 : reach + 2].T
    has_subtotals = 2 * max(above.sum(), below.sum()) >= count - everything.sum()
    return np.asarray(are_sums.any(axis=1) if has_subtotals else everything)
