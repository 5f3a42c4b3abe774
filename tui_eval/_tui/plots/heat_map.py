"""A grid of values, told by shade and, where there is room, by number."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rich.cells import cell_len, set_cell_size

from tui_eval._core.support.text import printable
from tui_eval._report.numbers import tick_text
from tui_eval._tui.plots.base import PlotBase
from tui_eval._tui.plots.canvas import Run
from tui_eval._tui.plots.glyphs import SHADES
from tui_eval._tui.text import fit, shorten

_WIDEST_CELL = 12


@dataclass(frozen=True, eq=False)
class Heat:
    values: Sequence[Sequence[float | None]]
    """Rows × columns. A gap stays blank."""
    row_names: Sequence[str]
    column_names: Sequence[str]
    row_label: str = ""
    column_label: str = ""
    texts: Sequence[Sequence[str]] | None = None
    """The values as they should read. By default, to three digits."""
    marked: tuple[int, int] | None = None
    cursor: tuple[int, int] | None = None
    """Always in view, where the grid is larger than the widget."""
    strong: Literal["high", "low"] = "high"
    """Which values get the fullest shade."""
    are_shares: bool = False
    """Shades then run evenly from 0 to 1. Otherwise they follow ranks, despite outliers."""


class HeatMap(PlotBase[Heat]):
    def draw(self, subject: Heat, width: int, height: int) -> list[list[Run]]:
        return draw(subject, width, height)


def draw(heat: Heat, width: int, height: int) -> list[list[Run]]:
    levels = sorted({v for row in heat.values for v in row if v is not None and math.isfinite(v)})
    if not levels:
        return [[("Nothing to plot yet.", "axis")]]
    texts = heat.texts or [
        ["" if v is None else tick_text(float(f"{v:.3g}")) for v in row] for row in heat.values
    ]
    row_names, column_names = ([*map(printable, n)] for n in (heat.row_names, heat.column_names))
    margin = min(max(map(cell_len, row_names)), width // 4) + 1
    cell = min(max((width - margin) // len(column_names), 2), _WIDEST_CELL)
    # A number needs a cell for its mark and one for its shade.
    spare = cell - max(len(text) for row in texts for text in row) - 1
    swatch_cells = min(max(spare, 0), 2)
    in_view = heat.cursor or heat.marked or (0, 0)
    rows = _window(len(row_names), height - 2, in_view[0])
    columns = _window(len(column_names), (width - margin) // cell, in_view[1])

    def runs(row: int, column: int) -> list[Run]:
        value = heat.values[row][column]
        shade = " "
        if value is not None and math.isfinite(value):
            rank = (bisect_left(levels, value) + 0.5) / len(levels)
            level = value if heat.are_shares else rank
            shade = SHADES[min(1 + int(4 * (level if heat.strong == "high" else 1 - level)), 4)]
        sign = {heat.cursor: "◆", heat.marked: "★"}.get((row, column), "")
        ink = "cursor" if (row, column) == heat.cursor else "mark" if sign else "label"
        if not swatch_cells:
            return [(sign, ink), (shade * (cell - len(sign)), "series-0")]
        text = sign + texts[row][column]
        swatch = shade * swatch_cells
        return [(" " * (cell - len(text + swatch)), ""), (text, ink), (swatch, "series-0")]

    lines: list[list[Run]] = [
        _key(heat, rows, columns),
        [(" " * margin + _header([column_names[c] for c in columns], cell, swatch_cells), "axis")],
    ]
    for row in rows:
        name = fit(row_names[row], margin - 1) + " "
        lines.append([(name, "axis"), *(run for column in columns for run in runs(row, column))])
    return lines


def _window(count: int, room: int, around: int) -> range:
    room = min(max(room, 1), count)
    start = min(max(around - room // 2, 0), count - room)
    return range(start, start + room)


def _key(heat: Heat, rows: range, columns: range) -> list[Run]:
    def side(arrow: str, label: str, shown: range, count: int) -> str:
        part = f" ({shown.start + 1}-{shown.stop} of {count})" if len(shown) < count else ""
        return f"{arrow} {shorten(label, 20)}{part}  "

    return [
        (side("↓", heat.row_label, rows, len(heat.row_names)), "label"),
        (side("→", heat.column_label, columns, len(heat.column_names)), "label"),
        (SHADES[-1], "series-0"),
        (f" {heat.strong}", "label"),
    ]


def _header(names: Sequence[str], cell: int, swatch_cells: int) -> str:
    """Over narrow cells, only as many names as fit."""
    if swatch_cells:
        fitted = (shorten(name, cell - 1) for name in names)
        ended = (name + " " * min(swatch_cells, cell - 1 - cell_len(name)) for name in fitted)
        return "".join(" " * (cell - cell_len(name)) + name for name in ended)
    header = ""
    for place, name in enumerate(names):
        if cell_len(header) <= place * cell:
            header = set_cell_size(header, place * cell) + shorten(name, 8) + " "
    return header
