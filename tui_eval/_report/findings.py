"""Any diagnostic's finding as tables and figures, for every front to lay out."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from tui_eval._core.explanations.date_ticks import days_of
from tui_eval._core.explanations.figure import Axis, Figure, Series
from tui_eval._core.explanations.finding import Cell, Chart, Finding
from tui_eval._core.results.result import Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.study.options import Value, spell
from tui_eval._report.numbers import MISSING, interval_text, number, trimmed, value_text
from tui_eval._report.text_table import TextTable, estimate_values
from tui_eval._report.units import ROOT, SQUARED, Units

_Row: TypeAlias = dict[str, Value | Estimate]
_MOST_SERIES, _MOST_PANELS, _MOST_NAMES = 10, 12, 25
_UNITS = {6: "millions", 9: "billions", 12: "trillions"}
_MOST_POINTS = 20
"""The most points of a curve that a table lists."""


def in_units(finding: Finding, result: Result) -> Finding:
    """With a squared error as its root, where the finding names a column or its y axis so."""
    chart, units = finding.chart, Units.of(result)
    if not units.is_root:
        return finding
    is_curve = chart is not None and chart.y_label == SQUARED
    squared = {*chart.y, "low", "high"} if chart and is_curve else set()

    def shown(name: str, cell: Cell) -> Cell:
        if isinstance(cell, Mapping):
            return {
                ROOT if key == SQUARED else key: units.of_estimate(each) if key == SQUARED else each
                for key, each in cell.items()
            }
        return units.of_value(cell) if name in squared and isinstance(cell, float) else cell

    rows = [{name: shown(name, cell) for name, cell in row.items()} for row in finding.rows]
    if chart and is_curve:
        low, high = map(units.of_value, chart.y_limits)
        chart = replace(chart, y_label=ROOT, y_limits=(low, high))
    elif chart and any(isinstance(c, Mapping) and ROOT in c for r in rows[:1] for c in r.values()):
        chart = replace(chart, y=tuple(ROOT if name == SQUARED else name for name in chart.y))
    return replace(finding, rows=rows, chart=chart)


def tables_of(finding: Finding, most_rows: int, *, brief: bool = False) -> list[TextTable]:
    """Its values and rows, if any, with no titles. `brief` cuts what a figure shows."""
    if brief and finding.chart and not finding.chart.panels:
        most_rows = min(most_rows, _MOST_NAMES)
    rows = (brief and _extremes_table(finding, most_rows)) or rows_table(finding, most_rows)
    return list(filter(None, [values_table(finding, most_rows), rows]))


def values_table(finding: Finding, most_rows: int) -> TextTable | None:
    if not (values := finding.values):
        return None
    rows: list[_Row] = [{"": name, "value": each} for name, each in values.items()]
    exact = [("name", list(values)), *estimate_values("value", values.values())]
    return replace(_table(rows[:most_rows], len(rows), is_alike=False), values=exact)


def rows_table(finding: Finding, most_rows: int) -> TextTable | None:
    if not (rows := finding.rows) or not (exact := columns_of(finding)):
        return None
    shown = rows[:most_rows]
    if _is_a_curve(finding):
        step = math.ceil(len(rows) / min(most_rows, _MOST_POINTS))
        shown = rows[step - 1 :: step]
    # A table with no figure, such as an equation's, gets more digits, as readers compute with it.
    table = _table(list(map(_with_intervals, shown)), len(rows), is_fine=finding.chart is None)
    return replace(table, values=exact)


def columns_of(finding: Finding) -> list[tuple[str, list[Value]]]:
    """Its rows in full, as the columns of a spreadsheet."""
    rows = [dict(_flattened(row)) for row in finding.rows]
    return [(name, [row.get(name) for row in rows]) for name in _names(rows)]


def figures_of(finding: Finding) -> list[Figure]:
    """One for each panel. Where the x axis has names, the figure may be drawn on its side."""
    if (chart := finding.chart) is None:
        return []
    panels = _split([_with_intervals(row) for row in finding.rows], chart.panels)
    if len(panels) > _MOST_PANELS:
        panels = {
            f"{name} (panel {place + 1} of {len(panels):,})": panels[name]
            for place, name in enumerate(list(panels)[:_MOST_PANELS])
        }
    return [_figure(chart, name, rows) for name, rows in panels.items()]


def _extremes_table(finding: Finding, most_rows: int) -> TextTable | None:
    """For panels of plain curves, a table of where each curve is lowest and where highest."""
    chart = finding.chart
    if not chart or not chart.panels or len(chart.y) > 1 or len(finding.rows) <= _MOST_POINTS:
        return None
    names, y = [chart.panels, *filter(None, [chart.series])], chart.y[0]
    if set(_names(finding.rows)) != {*names, chart.x, y}:
        return None
    curves: dict[tuple[str, ...], list[tuple[float, str]]] = {}
    for row in map(_with_intervals, finding.rows):
        if (value := _estimate(row.get(y)).value) is not None:
            curve = curves.setdefault(tuple(_text(row.get(name)) for name in names), [])
            at = row.get(chart.x)
            curve.append((value, trimmed(at) if isinstance(at, float) else _text(at)))
    lines = [
        [*key, *(text for value, at in (min(curve), max(curve)) for text in (number(value), at))]
        for key, curve in curves.items()
    ]
    header = [*names, "lowest", "at", "highest", "at"]
    return TextTable("", header, lines[:most_rows], len(names), "The report draws each curve.")


def _with_intervals(row: Mapping[str, Cell]) -> _Row:
    """Each named estimate becomes a column, and each end joins the column before it."""
    joined: _Row = {}
    for key, cell in row.items():
        end, last = key.rpartition("_")[2], next(reversed(joined), "")
        before = joined.get(last, "")
        if isinstance(cell, Mapping):
            joined.update(cell)
        elif end in ("low", "high") and not isinstance(before, str) and not isinstance(cell, str):
            known = _estimate(before)
            joined[last] = replace(known, low=cell) if end == "low" else replace(known, high=cell)
        else:
            joined[key] = cell
    return joined


def _flattened(row: Mapping[str, Cell]) -> Iterator[tuple[str, Value]]:
    for key, cell in row.items():
        if not isinstance(cell, Mapping):
            yield key, cell
            continue
        for name, each in cell.items():
            yield from ((name, each.value), (f"{name}_low", each.low), (f"{name}_high", each.high))


def _estimate(cell: Value | Estimate) -> Estimate:
    if isinstance(cell, Estimate):
        return cell
    return Estimate(None if isinstance(cell, str) else cell)


def _names(rows: Sequence[Mapping[str, object]]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name in row))


def _is_a_curve(finding: Finding) -> bool:
    chart = finding.chart
    return bool(chart and not chart.panels and not isinstance(finding.rows[0].get(chart.x), str))


def _table(
    rows: Sequence[_Row], total: int, *, is_fine: bool = False, is_alike: bool = True
) -> TextTable:
    """`is_fine` gives more digits than the intervals support. `is_alike` lets rows share a unit."""
    columns: list[list[str]] = []
    is_name: list[bool] = []
    for name in _names(rows):
        cells = [row.get(name) for row in rows]
        cells, unit = _in_a_common_unit(cells) if is_alike else (cells, "")
        texts = [
            number(c.value, 4) if is_fine and isinstance(c, Estimate) else text
            for c, text in zip(cells, _texts(cells), strict=True)
        ]
        columns.append([name.replace("_", " ") + unit, *texts])
        is_name.append(any(isinstance(cell, str) for cell in cells))
        if any(
            ends := [interval_text(_estimate(cell), " to ", 3 if is_fine else 2) for cell in cells]
        ):
            columns.append(["interval", *ends])
            is_name.append(False)
    header, *lines = zip(*columns, strict=True) if columns else [()]
    estimates = (cell for row in rows for cell in row.values() if isinstance(cell, Estimate))
    reasons = dict.fromkeys(each.note for each in estimates if each.value is None and each.note)
    footnotes = [f'"{MISSING}": {"; ".join(reasons)}.'] if reasons else []
    if len(rows) < total:
        footnotes.append(f"{len(rows):,} of {total:,} rows are shown.")
    return TextTable("", header, lines, [*is_name, False].index(False), " ".join(footnotes))


def _in_a_common_unit(cells: list[Value | Estimate]) -> tuple[list[Value | Estimate], str]:
    """Puts a column of large estimates in one unit, such as millions, and returns that unit.

    Written out, they and their intervals would not fit a screen.
    """
    sizes = sorted(abs(c.value) for c in cells if isinstance(c, Estimate) and c.value is not None)
    if len(sizes) < 2 or sizes[-1] < 1e7 or sizes[len(sizes) // 2] < max(1e5, sizes[-1] / 1e5):
        return cells, ""
    power = min(max(6, int(math.log10(sizes[len(sizes) // 2])) // 3 * 3), max(_UNITS))

    def scaled(each: Estimate) -> Estimate:
        parts = (each.value, each.low, each.high)
        value, low, high = (None if part is None else part / 10**power for part in parts)
        return Estimate(value, low, high, each.note)

    if not all(cell is None or isinstance(cell, Estimate) for cell in cells):
        return cells, ""
    return [scaled(c) if isinstance(c, Estimate) else c for c in cells], f" ({_UNITS[power]})"


def _texts(cells: Sequence[Value | Estimate]) -> list[str]:
    """Numbers that are all round, such as counts or hundredths, keep just the digits they have."""
    numbers = [cell for cell in cells if isinstance(cell, int | float) and type(cell) is not bool]
    exact = (d for d in range(3) if all(round(n, d) == n and abs(n) < 1e9 for n in numbers))
    if (decimals := next(exact, None)) is None or len(numbers) + cells.count(None) < len(cells):
        return list(map(_text, cells))
    style = f"{',' if max(numbers, default=0) >= 10_000 else ''}.{decimals}f"
    return [MISSING if cell is None else format(cell, style) for cell in cells]


def _text(cell: Value | Estimate) -> str:
    if isinstance(cell, Estimate):
        return value_text(cell)
    return spell(cell) if isinstance(cell, int | str) else number(cell)


def _split(rows: Sequence[_Row], column: str | None) -> dict[str, list[_Row]]:
    parts: dict[str, list[_Row]] = {}
    for row in rows:
        parts.setdefault("" if column is None else _text(row.get(column)), []).append(row)
    return parts


def _figure(chart: Chart, panel: str, rows: Sequence[_Row]) -> Figure:
    label = panel or (chart.x_label or chart.x.replace("_", " "))
    names: list[str] = []
    if chart.dates:
        rows = [{**row, chart.x: days_of(str(row[chart.x]))} for row in rows]
    if any(isinstance(row.get(chart.x), str) for row in rows):
        names = list(_split(rows, chart.x))
        if len(names) > _MOST_NAMES:
            label, names = f"{label} ({_MOST_NAMES} of {len(names):,})", names[:_MOST_NAMES]
        places = {name: place for place, name in enumerate(names)}
        named = ((row, _text(row.get(chart.x))) for row in rows)
        rows = [{**row, chart.x: places[name]} for row, name in named if name in places]
    parts = _split(rows, chart.series)
    series = [
        _series(
            f"{part} {y.replace('_', ' ') if len(chart.y) > 1 else ''}".strip(), own, chart.x, y
        )
        for part, own in list(parts.items())[:_MOST_SERIES]
        for y in chart.y
    ]
    y_label = chart.y_label or (chart.y[0].replace("_", " ") if len(chart.y) == 1 else "")
    if len(parts) > _MOST_SERIES:
        y_label = f"{y_label} ({_MOST_SERIES} of {len(parts):,} curves)".strip()
    return Figure(
        series=tuple(replace(each, joined=chart.joined and not names) for each in series),
        x=Axis(label, names=tuple(names), dates=chart.dates),
        y=Axis(y_label, limits=chart.y_limits),
        guide=_guide(chart, [x for each in series for x in each.x if x is not None]),
    )


def _series(name: str, rows: Sequence[_Row], x: str, y: str) -> Series:
    across = [_estimate(row.get(x)).value for row in rows]
    up = [_estimate(row.get(y)) for row in rows]
    ends = ([e.low for e in up], [e.high for e in up]) if any(e.low is not None for e in up) else ()
    return Series(name, across, [each.value for each in up], *ends)


def _guide(chart: Chart, across: Sequence[float]) -> Series | None:
    if chart.guide is None or not across:
        return None
    ends = (min(across), max(across))
    return Series("", ends, ends if chart.guide == "diagonal" else (chart.guide, chart.guide))
