"""A figure over names, drawn on its side: one line for each name, with its interval as a bar."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.text import Text

from tui_eval._core.explanations.figure import Figure
from tui_eval._core.scores.estimate import Estimate
from tui_eval._report.numbers import interval_text, value_text
from tui_eval._tui.plots.bars import BarScale
from tui_eval._tui.widgets.table import TableWidget

_SHARE_FOR_BARS = 1 / 3


class DotPlot(TableWidget):
    """Given plain rows, it is a plain table."""

    _estimates: tuple[Estimate, ...] = ()
    _scale: BarScale | None = None

    def show_figure(self, figure: Figure) -> None:
        points = sorted(
            (
                (int(x), series.name, Estimate(y, low, high))
                for series in figure.series
                for x, y, low, high in zip_longest(series.x, series.y, series.low, series.high)
                if x is not None
            ),
            key=lambda point: point[0],
        )
        intervals = [interval_text(estimate, " to ") for _, _, estimate in points]
        cells = max(map(len, intervals), default=0)
        # In one column, the value and its interval leave room for the axis's label above them.
        rows = [
            [f"{figure.x.names[x]} {series}".strip(), f"{value_text(e)}  {ends:<{cells}}"]
            for (x, series, e), ends in zip(points, intervals, strict=True)
        ]
        self.show_rows([figure.x.label, figure.y.label], "<>", rows)
        self._estimates = tuple(estimate for _, _, estimate in points)
        ends = [v for e in self._estimates for v in (e.value, e.low, e.high) if v is not None]
        marks_zero = figure.guide is not None and set(figure.guide.y) == {0}
        ends += [0] * marks_zero
        self._scale = BarScale(min(ends), max(ends), marks_zero) if len(set(ends)) > 1 else None
        self.refresh()

    def show_rows(self, header: Sequence[str], sides: str, rows: Sequence[Sequence[str]]) -> None:
        self._scale = None
        super().show_rows(header, sides, rows)

    def draw(self, row: int, width: int) -> Text:
        if self._scale is None:
            return super().draw(row, width)
        line = super().draw(row, width - int(width * _SHARE_FOR_BARS))
        if (cells := width - line.cell_len - 3) > 1:
            scale = self._scale
            line += "  " + (
                scale.ticks(cells) if row < 0 else scale.bar(self._estimates[row], cells)
            )
        return line
