"""Each column's gaps, moments, quartiles or commonest levels, and any outlier."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from tui_eval._core.data.summaries import ColumnSummary
from tui_eval._core.support.arrays import Ints, chunks
from tui_eval._core.support.text import printable
from tui_eval._data.parsing.labels import Labels
from tui_eval._data.table import Column, Table

_LEVELS_SHOWN = 10
_QUANTILES = ("minimum", "lower_quartile", "median", "upper_quartile", "maximum")
_WILD_RATIO, _WILD_VALUES, _WILD_SHARE, _FEWEST_ROWS = 20, 3, 0.05, 10


def summarise_columns(
    table: Table,
    rows: Ints,
    roles: Mapping[Column, str],
    numbers: Sequence[Column],
    categories: Mapping[Column, Labels],
) -> tuple[ColumnSummary, ...]:
    """Over `rows`. A column that is neither among `numbers` nor `categories` gets only its gaps."""
    facts = dict(zip(numbers, _of_numbers(table, numbers, rows), strict=True))
    facts |= {column: _of_labels(labels) for column, labels in categories.items()}
    return tuple(
        ColumnSummary(
            name=column.name,
            kind=column.kind,
            role=roles.get(column, "left out"),
            **(facts.get(column) or {"missing": int(np.isnan(column.values[rows]).sum())}),
        )
        for column in table.columns
    )


def _of_labels(labels: Labels) -> dict[str, Any]:
    counts = np.bincount(labels.codes + 1, minlength=len(labels.names) + 1)[1:]
    missing = 0
    if labels.names[0] == "":
        missing, counts[0] = int(counts[0]), 0
    commonest = np.argsort(-counts, kind="stable")[:_LEVELS_SHOWN]
    levels = tuple((labels.names[i], int(counts[i])) for i in commonest if counts[i])
    return {"missing": missing, "distinct": int(np.count_nonzero(counts)), "levels": levels}


def _of_numbers(table: Table, columns: Sequence[Column], rows: Ints) -> Iterator[dict[str, Any]]:
    """Summarises numeric columns, many at a time, as a wide table has tens of thousands."""
    for part in chunks(len(columns), len(rows), budget=500_000):
        block = np.array([column.values for column in columns[part]])
        block = block if len(rows) == len(table) else block[:, rows]
        block.sort(axis=1)
        gaps = np.isnan(block)
        counts = len(rows) - np.count_nonzero(gaps, axis=1)
        places = np.maximum(counts - 1, 0)[:, None] * np.linspace(0, 1, len(_QUANTILES))
        below, above = (
            np.take_along_axis(block, to(places).astype(int), 1) for to in (np.floor, np.ceil)
        )
        with np.errstate(all="ignore"):
            quantiles = below + (above - below) * (places % 1)
            # A power of two scales exactly, and keeps the squares of 1e160 finite.
            scales = np.ldexp(0.5, np.frexp(np.abs(quantiles).max(axis=1))[1])
            block /= scales[:, None]
            block[gaps] = 0
            means = block.sum(axis=1) / counts
            block -= means[:, None]
            block[gaps] = 0
            sds = np.sqrt(np.square(block, out=block).sum(axis=1) / (counts - 1.0))
            found = np.column_stack([means * scales, sds * scales, quantiles])
            reach = np.abs(quantiles - quantiles[:, 2:3])
            is_suspect = reach.max(axis=1) / _WILD_RATIO > reach[:, 1:4].max(axis=1)
        known = np.ma.masked_where(~np.isfinite(found) | (counts == 0)[:, None], found).tolist()
        for column, values, count, suspect in zip(
            columns[part],
            known,
            counts.tolist(),
            is_suspect & (counts >= _FEWEST_ROWS),
            strict=True,
        ):
            facts = dict(zip(("mean", "sd", *_QUANTILES), values, strict=True))
            outlier = _wild_cell(table, column, rows, facts["median"]) if suspect else None
            yield {"missing": len(rows) - count, "outlier": outlier, **facts}


def _wild_cell(table: Table, column: Column, rows: Ints, median: float) -> str | None:
    """The furthest cell, if a few rows lie far further from the median than any other does."""
    rows = rows[~np.isnan(column.values[rows])]
    distances = np.abs(column.values[rows] / 2 - median / 2)
    furthest, counts = (part[::-1][: _WILD_VALUES + 1] for part in np.unique_counts(distances))
    are_few = np.cumsum(counts[:-1]) <= max(1, _WILD_SHARE * len(rows))
    if not (are_few & (furthest[1:] > 0) & (furthest[:-1] / _WILD_RATIO > furthest[1:])).any():
        return None
    row = rows[np.argmax(distances)]
    is_kept = row < len(column.cells)
    cell = column.cells[row].as_py() if is_kept else f"{column.values[row]:.15g}"
    return f"{printable(str(cell).strip()[:60])} on {table.line_word} {table.lines[row]}"
