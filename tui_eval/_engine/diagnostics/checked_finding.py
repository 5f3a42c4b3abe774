"""Checking what a diagnostic returned, so that the terminal, app and report can all show it."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from tui_eval._core.explanations.date_ticks import days_of
from tui_eval._core.explanations.finding import Cell, Chart, Finding
from tui_eval._core.scores.estimate import Estimate, finite
from tui_eval._core.study.options import Value


def checked_finding(finding: object, method: str = "diagnose") -> Finding:
    """The finding in plain Python types, with `None` for NaN and infinity.

    Raises `ValueError` where a part has the wrong type or names a missing column.
    """
    if not isinstance(finding, Finding):
        raise ValueError(f"{method} returned {type(finding).__name__}, not a Finding")
    rows = tuple({str(key): _cell(cell) for key, cell in row.items()} for row in finding.rows)
    notes = [finding.notes] if isinstance(finding.notes, str) else finding.notes
    return Finding(
        summary=str(finding.summary),
        values=_estimates(finding.values),
        rows=rows,
        notes=tuple(map(str, notes)),
        chart=_chart(finding.chart, rows) if finding.chart and rows else None,
    )


def _cell(cell: object) -> Cell:
    if type(cell) is float:
        return cell if math.isfinite(cell) else None
    return _estimates(cell) if isinstance(cell, Mapping) else _value(cell)


def _value(value: object) -> Value:
    if isinstance(value, np.generic | np.ndarray) and not value.ndim:
        value = value.item()
    if isinstance(value, float):
        return finite(value)
    if value is None or isinstance(value, int | str):
        return value
    raise ValueError(f"a cell must be a number, a text or None, not {type(value).__name__}")


def _estimates(estimates: Mapping[str, object]) -> dict[str, Estimate]:
    plain = {}
    for name, each in estimates.items():
        if not isinstance(each, Estimate):
            raise ValueError(f'"{name}" must be an Estimate, not {type(each).__name__}')
        value, low, high = map(finite, (each.value, each.low, each.high))
        plain[str(name)] = Estimate(value, low, high, str(each.note) if each.note else None)
    return plain


def _chart(chart: Chart, rows: tuple[dict[str, Cell], ...]) -> Chart:
    columns: set[str] = set()
    for row in rows:
        for key, cell in row.items():
            columns.update(cell if isinstance(cell, dict) else [key])
    y = (chart.y,) if isinstance(chart.y, str) else tuple(chart.y)
    for name in (chart.x, *y, *filter(None, (chart.series, chart.panels))):
        if name not in columns:
            raise ValueError(f'the chart names "{name}", which is no column of the rows')
    if not y:
        raise ValueError("the chart needs at least one column in y")
    for row in rows if chart.dates else ():
        days_of(str(row.get(chart.x)))
    low, high = map(finite, chart.y_limits)
    return Chart(
        x=chart.x,
        y=y,
        series=chart.series,
        panels=chart.panels,
        joined=bool(chart.joined),
        guide=chart.guide if chart.guide == "diagonal" else finite(chart.guide),
        x_label=chart.x_label and str(chart.x_label),
        y_label=chart.y_label and str(chart.y_label),
        y_limits=(low, high),
        dates=bool(chart.dates),
        own_scales=bool(chart.own_scales),
    )
