"""The widget for lines and scattered points: a legend, the series, and two axes."""

from collections.abc import Iterator, Sequence
from itertools import cycle, groupby, islice, pairwise

from rich.cells import cell_len

from tui_eval._core.explanations.figure import Figure, Numbers, Series
from tui_eval._tui.plots.base import PlotBase
from tui_eval._tui.plots.canvas import Canvas, Point, Run
from tui_eval._tui.plots.glyphs import PENS, SHADES, Pen
from tui_eval._tui.plots.scale import Scale
from tui_eval._tui.text import shorten

# A terminal has no room to show more, so a longer series is thinned evenly.
_MOST_POINTS = 4000
_SMALLEST = (16, 4)


class Plot(PlotBase[Figure]):
    def draw(self, subject: Figure, width: int, height: int) -> list[list[Run]]:
        return draw(subject, width, height)


def draw(figure: Figure, width: int, height: int) -> list[list[Run]]:
    series = [_thinned(each) for each in figure.series]
    x = Scale.around(figure.x, (v for each in series for v in each.x))
    y = Scale.around(figure.y, (v for s in series for part in (s.y, s.low, s.high) for v in part))
    if all(point is None for each in series for point in _points(each.x, each.y, x, y)):
        return [[("Nothing to plot yet.", "axis")]]
    if width < _SMALLEST[0] or height < _SMALLEST[1]:
        return [[("No room to plot.", "axis")]]
    legend = _legend(figure, width)[: max(1, height // 5)]
    rows = height - len(legend) - 2
    y_ticks = y.ticks(max(2, (rows + 1) // 2))
    margin = min(max((cell_len(label) for _, label in y_ticks), default=0), width // 3)
    canvas = Canvas(width - margin - 1, rows)
    if guide := figure.guide:
        canvas.line([p for p in _points(guide.x, guide.y, x, y) if p], "-  ", "axis")
    _paint(canvas, series, x, y)
    for mark in figure.marks:
        if point := _points([mark.x], [mark.y], x, y)[0]:
            row = min(max(canvas.row(point[1]), 0), rows - 1)
            canvas.put(canvas.column(point[0]), row, mark.glyph, "mark")
    labels = {canvas.row(share): shorten(label, margin) for share, label in y_ticks}
    body = [
        [(labels.get(row, "").rjust(margin) + ("┤" if row in labels else "│"), "axis"), *line]
        for row, line in enumerate(canvas.lines())
    ]
    return [*legend, *body, *([(line, "axis")] for line in _x_axis(x, canvas, margin))]


def _thinned(series: Series) -> Series:
    step = len(series.x) // _MOST_POINTS + 1
    parts = (series.x, series.y, series.low, series.high)
    x, y, low, high = (list(islice(part, 0, None, step)) for part in parts)
    return Series(series.name, x, y, low, high, series.joined)


def _points(xs: Numbers, ys: Numbers, x: Scale, y: Scale) -> list[Point | None]:
    shares = zip(map(x.share, xs), map(y.share, ys), strict=False)
    return [None if across is None or up is None else (across, up) for across, up in shares]


def _pens(series: Sequence[Series]) -> Iterator[tuple[Series, Pen, str]]:
    for each, place in zip(series, cycle(range(len(PENS)))):
        yield each, PENS[place], f"series-{place}"


def _is_sparse(series: Series, width: int) -> bool:
    return len(series.x) * 4 <= width


def _paint(canvas: Canvas, series: Sequence[Series], x: Scale, y: Scale) -> None:
    """Intervals lie under the lines, and the first series lies on top."""
    layers = list(_pens(series))[::-1]
    for each, _, ink in layers:
        ends = zip(_points(each.x, each.low, x, y), _points(each.x, each.high, x, y), strict=False)
        spans = [(canvas.column(low[0]), low[1], high[1]) for low, high in ends if low and high]
        if _is_sparse(each, canvas.width):
            _whiskers(canvas, spans, ink)
        else:
            _band(canvas, sorted(spans))
    for each, pen, ink in layers:
        for is_gap, run in groupby(_points(each.x, each.y, x, y), lambda point: point is None):
            points = [point for point in run if point]
            if each.joined and not is_gap:
                canvas.line(points, pen.dashes, ink)
            elif len(each.x) > canvas.width * canvas.height // 8:
                for point in points:
                    canvas.dot(point, ink)
            else:
                _markers(canvas, points, pen, ink)
    for each, pen, ink in layers:
        if each.joined and _is_sparse(each, canvas.width):
            _markers(canvas, [p for p in _points(each.x, each.y, x, y) if p], pen, ink)


def _markers(canvas: Canvas, points: Sequence[Point], pen: Pen, ink: str) -> None:
    for across, up in points:
        canvas.put(canvas.column(across), canvas.row(up), pen.marker, ink)


def _rows(canvas: Canvas, low: float, high: float) -> range:
    return range(max(canvas.row(high), -1), min(canvas.row(low), canvas.height) + 1)


def _whiskers(canvas: Canvas, spans: Sequence[tuple[int, float, float]], ink: str) -> None:
    for column, low, high in spans:
        rows = _rows(canvas, low, high)
        for row in rows:
            canvas.put(column, row, "┬" if row == rows[0] else "┴" if row == rows[-1] else "│", ink)


def _band(canvas: Canvas, spans: Sequence[tuple[int, float, float]]) -> None:
    for (start, low, high), (end, next_low, next_high) in pairwise(spans):
        for column in range(max(start, 0), min(end + 1, canvas.width)):
            part = (column - start) / max(end - start, 1)
            for row in _rows(
                canvas, low + part * (next_low - low), high + part * (next_high - high)
            ):
                canvas.put(column, row, SHADES[1], "band")


def _legend(figure: Figure, width: int) -> list[list[Run]]:
    keys = [("↑", "axis", figure.y.label)]
    for each, pen, ink in _pens(figure.series):
        marker = pen.marker if _is_sparse(each, width - 6) or not each.joined else ""
        keys.append((pen.sample * each.joined + marker, ink, each.name))
    keys += [(mark.glyph, "mark", mark.name) for mark in figure.marks]
    lines: list[list[Run]] = [[]]
    for sample, ink, name in keys:
        if name:
            words = " " + shorten(name, max(width // 2, 12))
            used = sum(cell_len(text) for text, _ in lines[-1])
            if used and used + cell_len(sample + words) > width:
                lines.append([])
            lines[-1] += [(sample, ink), (words + "  ", "label")]
    return lines


def _x_axis(x: Scale, canvas: Canvas, margin: int) -> tuple[str, str]:
    """The rule and its labels. The axis's own name closes the rule."""
    width = margin + 1 + canvas.width
    name = shorten(x.axis.label, width // 2)
    rule, labels = ["─"] * canvas.width, ""
    for share, label in x.ticks(max(3, canvas.width // 8)):
        label, column = shorten(label, 14), canvas.column(share)
        start = min(margin + 1 + column - cell_len(label) // 2, width - cell_len(label))
        gap = start - cell_len(labels)
        if gap >= bool(labels) and 0 <= column < len(rule):
            rule[column] = "┬"
            labels += " " * gap + label
    if name:
        rule[-cell_len(name) - 1 :] = f" {name}"
    return " " * margin + "└" + "".join(rule), labels
