"""The report's figures. Only this module imports matplotlib."""

import contextlib
import io
import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from tui_eval._core.arrays import Floats
from tui_eval._core.diagnostics import roc_curve
from tui_eval._core.predictions import Predictions
from tui_eval._core.result import CandidateResult, Result
from tui_eval._core.text import printable
from tui_eval._report.numbers import level
from tui_eval._report.ranking import shortlist
from tui_eval._report.sentences import confusion_source

_STYLE = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
_BLUE, _ORANGE, _GREY = "#0072b2", "#d55e00", "#777777"
_MOST_ROWS, _MOST_POINTS, _MOST_CURVES, _LONGEST_LABEL = 25, 5000, 10, 48


@dataclass(frozen=True)
class Image:
    name: str
    caption: str
    png: bytes


def comparison_figures(result: Result) -> list[Image]:
    rows = [row for row in shortlist(result, _MOST_ROWS) if row.status == "ok"] + [result.baseline]
    is_criterion = result.select_by in result.criteria
    intervals = "" if is_criterion else f", with {level(result.confidence)} intervals"
    images = [
        _draw(
            "candidates.png",
            f"The best candidates by {result.select_by}{intervals}. A star marks the winner, and "
            "filled points are tied with it.",
            lambda axes: _comparison(axes, result, rows),
            height=1 + 0.22 * len(rows),
        )
    ]
    if slice_of_grid := _through_the_winner(result):
        option, along = slice_of_grid
        caption = f"The score against {option}, with the winner's other options{intervals}."
        images.append(_draw("grid.png", caption, lambda axes: _curve(axes, result, option, along)))
    return images


def winner_figures(result: Result) -> list[Image]:
    held_out = result.selected.held_out if result.selected else None
    if held_out is None:
        return []
    predictions, source = held_out.predictions, confusion_source(result)
    if not predictions.classes:
        caption = f"The winner's predictions for {source}, against the true values."
        return [_draw("predictions.png", caption, lambda axes: _scatter(axes, result, predictions))]
    if held_out.output == "labels" or predictions.classes > _MOST_CURVES:
        return []
    caption = f"The winner's ROC curve on {source}, for each class named against the rest."
    return [_draw("roc.png", caption, lambda axes: _roc(axes, result, predictions))]


def _draw(name: str, caption: str, paint: Callable[[Axes], None], height: float = 4) -> Image:
    with _our_style():
        figure = Figure(figsize=(7, height), layout="constrained")
        paint(figure.add_subplot())
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=150, metadata={"Software": None})
    return Image(name, caption, png.getvalue())


@contextlib.contextmanager
def _our_style() -> Iterator[None]:
    # The font lacks many of the characters that users' names hold.
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings(action="ignore"):
        yield


def _label(text: str) -> str:
    text, half = printable(text), _LONGEST_LABEL // 2
    return text if len(text) <= _LONGEST_LABEL else f"{text[: half - 1]}…{text[-half:]}"


def _score_name(result: Result) -> str:
    by = result.select_by
    return _label(by if by in result.criteria else f"{result.metric.name} by {by}")


def _scores(result: Result, rows: Sequence[CandidateResult]) -> Floats:
    """Values, low ends and high ends, with NaN for what is missing."""
    estimates = [row.estimate(result.select_by, result.metric.name) for row in rows]
    return np.array([(e.value, e.low, e.high) for e in estimates], dtype=np.float64).T


def _comparison(axes: Axes, result: Result, rows: Sequence[CandidateResult]) -> None:
    for place, (row, (value, low, high)) in enumerate(
        zip(rows, _scores(result, rows).T, strict=True)
    ):
        wins = row is result.winner
        colour = _ORANGE if wins else _GREY if row is result.baseline else _BLUE
        axes.plot([low, high], [place, place], color=colour)
        fill = colour if row.tied else "white"
        axes.plot(value, place, "*" if wins else "o", ms=11 if wins else 5, color=colour, mfc=fill)
    axes.set_yticks(range(len(rows)), [_label(row.label) for row in rows])
    axes.set(xlabel=_score_name(result), ylim=(len(rows) - 0.5, -0.5))


def _through_the_winner(result: Result) -> tuple[str, list[CandidateResult]] | None:
    """The numeric option with most values tried, and the rows that differ from the winner in it."""
    winner = result.winner
    assert winner is not None

    def along(option: str) -> list[CandidateResult]:
        rows = [
            row
            for row in result.candidates
            if row.grid == winner.grid
            and row.status == "ok"
            and {**row.options, option: None} == {**winner.options, option: None}
            and isinstance(value := row.options.get(option), int | float)
            and math.isfinite(value)
        ]
        return sorted(rows, key=lambda row: float(row.options[option] or 0))

    slices = [(option, along(option)) for option in winner.options]
    longest = max(slices, key=lambda found: len(found[1]), default=None)
    return longest if longest and len(longest[1]) >= 3 else None


def _curve(axes: Axes, result: Result, option: str, rows: Sequence[CandidateResult]) -> None:
    x = np.array([row.options[option] for row in rows], dtype=np.float64)
    values, low, high = _scores(result, rows)
    axes.fill_between(x, low, high, color=_BLUE, alpha=0.15, linewidth=0)
    axes.plot(x, values, ".-", color=_BLUE, label=_label(result.select_by))
    if result.select_by in result.evaluators:
        training = np.array([row.training.get(result.metric.name) for row in rows], np.float64)
        axes.plot(x, training, "--", color=_GREY, label="on the training rows")
    wins = [row is result.winner for row in rows]
    axes.plot(x[wins], values[wins], "*", ms=12, color=_ORANGE, label="winner")
    if x[0] > 0 and x[-1] / x[0] >= 100 and np.median(x) < x[-1] / 5:
        axes.set_xscale("log")
        # The usual labels of a log axis are formulas, which are switched off.
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, place: f"{value:g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
    axes.set(xlabel=_label(f"{option} of {rows[0].model}"), ylabel=_score_name(result))
    axes.legend()


def _scatter(axes: Axes, result: Result, predictions: Predictions) -> None:
    shown = predictions.on_rows(slice(None, None, math.ceil(len(predictions.truth) / _MOST_POINTS)))
    ends = [shown.truth.min(), shown.truth.max()]
    axes.plot(ends, ends, "--", color=_GREY)
    axes.plot(shown.values, shown.truth, ".", color=_BLUE, alpha=0.5)
    axes.set(xlabel="predicted", ylabel=_label(result.data.target))


def _roc(axes: Axes, result: Result, predictions: Predictions) -> None:
    codes = range(predictions.classes) if predictions.positive is None else [predictions.positive]
    axes.plot([0, 1], [0, 1], "--", color=_GREY)
    curves = [axes.plot(*roc_curve(predictions, code))[0] for code in codes]
    axes.legend(curves, [_label(result.data.classes[code]) for code in codes], loc="lower right")
    axes.set(xlabel="1 − specificity", ylabel="sensitivity", aspect="equal")
