"""Tables as columns, and as CSV in which no text can run as a formula."""

import csv
import re
from collections.abc import Iterator, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_eval._core.results.result import Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.scores.predictions import Output, Predictions
from tui_eval._core.support.arrays import OutputColumn, chunks
from tui_eval._core.support.text import printable
from tui_eval._report.text_table import estimate_values

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"\s*[+-](?:[\d.,]+(?:[eE][+-]?\d+)?%?)?\s*")
_CELLS_AT_ONCE = 200_000


def result_columns(result: Result) -> list[OutputColumn]:
    """One row for each candidate, in the study's order, and then one for the baseline."""
    result = result.without_dropped()
    rows, winner = (*result.candidates, result.baseline), result.winner
    columns: list[OutputColumn] = [
        ("model", [row.label for row in rows]),
        ("family", [row.family if row.index >= 0 else "baseline" for row in rows]),
        ("status", [row.status for row in rows]),
        ("selected", [row is winner for row in rows]),
        ("tied", [row.tied for row in rows]),
    ]
    for method in result.evaluators:
        for metric in result.metrics:
            estimates = [row.estimate(method, metric.name) for row in rows]
            columns += estimate_values(f"{method}.{metric.name}", estimates)
    for method in result.criteria:
        columns.append((method, [row.criteria.get(method, Estimate(None)).value for row in rows]))
    columns.append(("dof", [row.dof for row in rows]))
    for option in dict.fromkeys(option for row in rows for option in row.options):
        columns.append((f"params.{option}", [row.options.get(option) for row in rows]))
    differences = estimate_values("difference", (row.difference for row in rows))
    return [*columns, ("reason", [row.reason for row in rows]), *differences]


def prediction_columns(
    predictions: Predictions, classes: Sequence[str], output: Output
) -> list[OutputColumn]:
    """Scores and votes are not probabilities, so a model that has none leaves those empty."""
    if not classes:
        return [("prediction", predictions.values)]
    values = predictions.values
    probabilities = values if output == "probabilities" else np.full_like(values, np.nan)
    return [
        ("prediction", np.array(classes, dtype=object)[predictions.labels]),
        *((f"p({label})", probabilities[:, code]) for code, label in enumerate(classes)),
    ]


def held_out_columns(held_out: PredictionSet, classes: Sequence[str]) -> list[OutputColumn]:
    truth = held_out.predictions.truth
    return [
        ("truth", np.array(classes, dtype=object)[truth] if classes else truth),
        *prediction_columns(held_out.predictions, classes, held_out.output),
    ]


def csv_pieces(columns: Sequence[OutputColumn], *, for_terminal: bool = False) -> Iterator[str]:
    """The header, and then the rows, many at a time."""
    yield _lines([_cells([name for name, _ in columns], for_terminal)])
    for part in chunks(len(columns[0][1]), len(columns), _CELLS_AT_ONCE):
        cells = (_cells(values[part], for_terminal) for _, values in columns)
        yield _lines(list(zip(*cells, strict=True)))


def csv_bytes(columns: Sequence[OutputColumn]) -> bytes:
    return "".join(csv_pieces(columns)).encode()


def _cells(values: Sequence[Any] | NDArray[Any], for_terminal: bool) -> list[Any]:
    if isinstance(values, np.ndarray) and values.dtype != object:
        numbers = values.astype(object)
        numbers[~np.isfinite(values)] = None
        return list(numbers)
    texts = {value for value in values if isinstance(value, str)}
    safe = {text: _inert(printable(text) if for_terminal else text) for text in texts}
    return [safe.get(value, value) for value in values]


def _inert(text: str) -> str:
    """Spreadsheets take a leading apostrophe to mean text. Signed numbers need none."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def _lines(rows: Sequence[Sequence[Any]]) -> str:
    lines: list[str] = []
    # The writer may quote a carriage return only while that is part of its own line ending.
    csv.writer(SimpleNamespace(write=lines.append), lineterminator="\r\n").writerows(rows)
    return "".join(line.removesuffix("\r\n") + "\n" for line in lines)
