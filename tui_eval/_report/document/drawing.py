"""Drawing the report's figures. Only this module imports matplotlib."""

import io
import math
import textwrap
import warnings
from typing import Any

import matplotlib.figure
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from rich.cells import cell_len

from tui_eval._core.explanations.date_ticks import date_ticks
from tui_eval._core.explanations.figure import Figure, Numbers, Series
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.text import printable, without_exponents
from tui_eval._report.labels import shortened, without_middle

_STYLE = {
    "text.parse_math": False,
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    # Text stays text, so the browser supplies the glyphs of any script.
    "svg.fonttype": "none",
}
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
"""Okabe and Ito's, which colour-blind readers tell apart. Dashes and shapes do so in print."""
_DASHES = ("-", "--", "-.", (0, (8, 2)))
"""Dots are kept for the guide."""
_SHAPES, _GREY = "os^Dv", "#888888"
_MOST_MARKED_POINTS, _LONGEST_LABEL, _LONGEST_LINE = 20, 44, 24
_LINE, _LETTER, _KEY = 0.17, 0.065, 0.55
"""Of a legend, in inches: the height of a line, and the widths of a letter and of a key."""
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


def draw(figure: Figure, name: str, *, is_half: bool) -> bytes:
    """Its SVG file. Two halves fit side by side."""
    # The salt makes the ids the same in every run, and different in every figure.
    style = matplotlib.style.context(["default", _STYLE, {"svg.hashsalt": name}])
    # The font lacks many of the characters that users' names hold.
    with style, warnings.catch_warnings(action="ignore"):
        canvas = matplotlib.figure.Figure(_size(figure, is_half))
        legend = _paint(canvas.add_subplot(), figure, is_half)
        below = _add_legend(canvas, legend) if len(legend) > 1 else 0
        canvas.tight_layout(pad=0.6, rect=(0, below, 1, 1))
        canvas.set_layout_engine(None)
        return _saved(canvas)


def _saved(canvas: matplotlib.figure.Figure) -> bytes:
    content = io.BytesIO()
    canvas.savefig(content, format="svg", metadata=_NO_METADATA)
    return content.getvalue()


def _size(figure: Figure, is_half: bool) -> tuple[float, float]:
    """In inches."""
    if names := figure.x.names:
        return 6.8, 0.75 + 0.2 * (len(names) + bool(figure.x.label))
    return (3.4, 2.4) if is_half else (4.4, 3.0)


def _add_legend(canvas: matplotlib.figure.Figure, legend: dict[Any, str]) -> float:
    """In a strip of its own, where it hides no data. Returns that strip's share of the height."""
    texts = shortened([*map(printable, legend.values())], _LONGEST_LINE, "…")
    columns = int(canvas.get_figwidth() / (_KEY + _LETTER * max(map(cell_len, texts))))
    canvas.legend(legend, texts, fontsize=8, ncols=columns, loc="lower center", columnspacing=1)
    strip = _LINE * -(-len(texts) // columns) + 0.1
    canvas.set_figheight(canvas.get_figheight() + strip)
    return strip / canvas.get_figheight()


def _paint(axes: Axes, figure: Figure, is_half: bool) -> dict[Any, str]:
    """Returns the legend's entries. A figure with names lies on its side, so they can be read."""
    names = figure.x.names
    turn = slice(None, None, -1 if names else 1)
    legend: dict[Any, str] = {}
    if guide := figure.guide:
        across = [-0.5, len(names) - 0.5] if names else _floats(guide.x)
        axes.plot(*(across, _floats(guide.y))[turn], color=_GREY, linewidth=0.8, linestyle=":")
    for place, series in enumerate(figure.series):
        legend[_series(axes, series, place, turn)] = series.name
    for mark in figure.marks:
        point = (_floats([mark.x]), _floats([mark.y]))[turn]
        legend[axes.plot(*point, "*", markersize=12, color=_COLOURS[1])[0]] = mark.name
    for axis, letter in zip([figure.x, figure.y][turn], "xy", strict=True):
        own = axes.xaxis if letter == "x" else axes.yaxis
        label = without_middle(printable(axis.label), _LONGEST_LABEL, "…")
        if axis.names:
            # Beside a few names, an upright label would be taller than the figure.
            if label:
                axes.figure.suptitle(label, x=0.01, horizontalalignment="left", fontsize=9)
            texts = shortened([*map(printable, names)], _LONGEST_LABEL, "…")
            own.set_ticks(range(len(names)), texts)
            axes.set_ylim(len(names) - 0.5, -0.5)
            continue
        own.set_label_text(label if names else _wrapped(label))
        axes.set(**{f"{letter}scale": "log" if axis.log else "linear", f"{letter}lim": axis.limits})
        own.set_major_formatter(FuncFormatter(_tick))
        own.set_minor_formatter(NullFormatter())
        if axis.dates:
            start, end = own.get_view_interval()
            ticks = date_ticks(start, end, 4 if is_half else 5)
            own.set_ticks([day for day, _ in ticks], [text for _, text in ticks])
        elif axis.log and names:
            # Ratios seldom span a power of ten.
            start, end = own.get_view_interval()
            subs = (1, 2, 5) if end / start < 1000 else (1,)
            own.set_major_locator(LogLocator(subs=subs) if end / start > 8 else MaxNLocator(5))
        elif not axis.log:
            counts = axis is figure.x and all((_floats(s.x) % 1 == 0).all() for s in figure.series)
            most = 4 if is_half and not names else 6
            own.set_major_locator(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10], integer=counts))
    return {handle: name for handle, name in legend.items() if name}


def _wrapped(label: str) -> str:
    """Wide letters, such as Chinese ones, count twice."""
    return textwrap.fill(label, max(_LONGEST_LINE * len(label) // max(cell_len(label), 1), 1))


def _series(axes: Axes, series: Series, place: int, turn: slice) -> Any:
    """Returns its handle, for the legend."""
    x, y = _floats(series.x), _floats(series.y)
    colour = _COLOURS[place % len(_COLOURS)]
    is_few = len(x) <= _MOST_MARKED_POINTS or turn.step < 0
    if len(series.low):
        low, high = _floats(series.low), _floats(series.high)
        if is_few or not series.joined:
            (axes.hlines if turn.step < 0 else axes.vlines)(x, low, high, colour, linewidth=1)
        else:
            axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)
    shape, dashes = _SHAPES[place % len(_SHAPES)], _DASHES[place % len(_DASHES)]
    (line,) = axes.plot(
        *(x, y)[turn],
        color=colour,
        linestyle=dashes if series.joined else "none",
        linewidth=1.3,
        marker=shape if is_few else "none" if series.joined else ".",
        markersize=4,
        alpha=1 if is_few or series.joined else 0.4,
    )
    return line


def _floats(numbers: Numbers) -> Floats:
    return np.array(list(numbers), dtype=np.float64)


def _tick(value: float, place: int | None) -> str:
    text = format(value + 0.0, ",.10g" if abs(value) >= 10_000 else ".10g")
    if 1e6 <= abs(value) < 1e15:
        power = int(math.log10(abs(value))) // 3
        text = f"{value / 1000**power:.10g}{'MBT'[power - 2]}"
    elif "e" in text:
        mantissa, exponent = f"{value:.9e}".split("e")
        text = without_exponents(f"{float(mantissa):.10g}e{int(exponent)}")
    return text.replace("-", "−")
