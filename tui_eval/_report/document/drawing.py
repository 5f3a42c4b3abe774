"""Drawing the report's figures. Only this module imports matplotlib."""

import io
import warnings
from typing import Any

import matplotlib.figure
import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from tui_eval._core.arrays import Floats
from tui_eval._core.figure import Figure, Numbers, Series
from tui_eval._core.text import printable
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
_DASHES, _SHAPES, _GREY = ("-", "--", "-.", ":"), "os^Dv", "#888888"
_MOST_MARKED_POINTS, _LONGEST_LABEL = 20, 44
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


def draw(figure: Figure, name: str, *, is_half: bool, png: str | None) -> dict[str, bytes]:
    """Its files, by name: the SVG, and any PNG. Two halves fit side by side."""
    # The salt makes the ids the same in every run, and different in every figure.
    style = matplotlib.style.context(["default", _STYLE, {"svg.hashsalt": name}])
    # The font lacks many of the characters that users' names hold.
    with style, warnings.catch_warnings(action="ignore"):
        canvas = matplotlib.figure.Figure(_size(figure, is_half))
        _paint(canvas.add_subplot(), figure, is_half)
        canvas.tight_layout(pad=0.6)
        canvas.set_layout_engine(None)
        files = {name: _saved(canvas, format="svg", metadata=_NO_METADATA)}
        if png:
            files[png] = _saved(canvas, format="png", dpi=150, metadata={"Software": None})
    return files


def _saved(canvas: matplotlib.figure.Figure, **options: Any) -> bytes:
    content = io.BytesIO()
    canvas.savefig(content, **options)
    return content.getvalue()


def _size(figure: Figure, is_half: bool) -> tuple[float, float]:
    """In inches."""
    if names := figure.x.names:
        return 6.8, 0.75 + 0.2 * len(names) + 0.3 * _has_legend(figure)
    return (3.4, 2.4) if is_half else (4.4, 3.0)


def _has_legend(figure: Figure) -> bool:
    return sum(bool(each.name) for each in figure.series) + len(figure.marks) > 1


def _paint(axes: Axes, figure: Figure, is_half: bool) -> None:
    """Where x has names, the figure lies on its side, so that they can be read."""
    names = figure.x.names
    longest = _LONGEST_LABEL if names else _LONGEST_LABEL // 2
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
        own.set_label_text(without_middle(printable(axis.label), _LONGEST_LABEL, "…"))
        if axis.names:
            own.set_ticks(range(len(names)), shortened([*map(printable, names)], longest, "…"))
            axes.set_ylim(len(names) - 0.5, -0.5)
            continue
        axes.set(**{f"{letter}scale": "log" if axis.log else "linear", f"{letter}lim": axis.limits})
        own.set_major_formatter(FuncFormatter(_tick))
        own.set_minor_formatter(NullFormatter())
        if not axis.log:
            own.set_major_locator(
                MaxNLocator(4 if is_half and not names else 6, steps=[1, 2, 2.5, 5, 10])
            )
    if _has_legend(figure):
        handles = [handle for handle, name in legend.items() if name]
        texts = shortened([printable(legend[handle]) for handle in handles], longest, "…")
        drawn = axes.legend(handles, texts, fontsize=8, ncols=3 if names else 1)
        if names:
            drawn.set_loc("lower left")
            drawn.set_bbox_to_anchor((0, 1))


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
    if abs(value) >= 1e6:
        text = np.format_float_scientific(value, 9, trim="-", exp_digits=1).replace("+", "")
    return text.replace("-", "−")
