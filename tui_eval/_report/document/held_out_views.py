"""Two views of the winner's held-out rows: gains by tenth, and predictions against time."""

import math
from collections.abc import Iterator

import numpy as np

from tui_eval._core.explanations.figure import Axis, Figure, Series
from tui_eval._core.results.result import Result
from tui_eval._report.document.parts import ReportPlot
from tui_eval._report.numbers import percent
from tui_eval._report.sentences import confusion_source
from tui_eval._report.text_table import TextTable

_RARE = 0.2
_PARTS = 10
_MOST_TIMES = 150
_ROWS_IN_A_SHARE = 20


def gains_table(result: Result) -> TextTable | None:
    """For a rare class: how many of its cases lie in each tenth of the rows, by falling score."""
    held_out = result.selected.held_out if result.selected else None
    if held_out is None or held_out.output == "labels":
        return None
    found = held_out.predictions
    if found.positive is None or len(found.truth) < _PARTS:
        return None
    weights = found.weighted(np.ones(len(found.truth)))
    cases = weights * (found.truth == found.positive)
    if not 0 < (share := cases.sum() / weights.sum()) <= _RARE:
        return None
    # Rows with equal scores have no order, so a cut through them takes its share of their cases.
    ranks = np.unique_inverse(-found.values[:, found.positive]).inverse_indices
    rows, caught = (np.append(0, np.bincount(ranks, own).cumsum()) for own in (weights, cases))
    so_far = np.interp(np.linspace(0, rows[-1], _PARTS + 1), rows, caught) / caught[-1]
    lifts = np.diff(so_far) * _PARTS
    columns = {"rate": lifts * share, "lift": lifts, "found_so_far": so_far[1:]}
    positive = f'"{result.data.positive}"'
    return TextTable(
        f"Gains by tenth, on {confusion_source(result)}, from the highest scores to the lowest.",
        ["tenth", f"share that is {positive}", "lift", f"of all {positive}, found so far"],
        [
            [str(place), percent(rate, 0.001), f"{lift:.1f}", f"{total:.0%}"]
            for place, (rate, lift, total) in enumerate(zip(*columns.values(), strict=True), 1)
        ],
        footnote=f"Lift is that share over the share among all rows, {percent(share, 0.001)}.",
        values=[
            ("tenth", range(1, _PARTS + 1)),
            *((name, own.tolist()) for name, own in columns.items()),
        ],
    )


def time_plots(result: Result) -> Iterator[ReportPlot]:
    """The mean truth and prediction at each time. A forecast draws its own series."""
    held_out = result.selected.held_out if result.selected else None
    if held_out is None or result.applies_to.kind != "times":
        return
    found, info = held_out.predictions, held_out.predictions.info
    if info is None or info.origins is not None:
        return
    truth, predicted, label, most = found.truth, found.values, result.data.target, _MOST_TIMES
    if found.classes:
        if found.positive is None or held_out.output != "probabilities":
            return
        truth, predicted = truth == found.positive, predicted[:, found.positive]
        label = f'share of "{result.data.positive}"'
        most = min(max(len(truth) // _ROWS_IN_A_SHARE, 2), most)
    times = held_out.positions + 1.0 if info.times is None else info.times
    distinct, places = np.unique_inverse(times)
    together = math.ceil(len(distinct) / most)
    weights, bins = found.weighted(np.ones(len(times))), places // together
    at, truths, predictions = (
        np.bincount(bins, own * weights) / np.bincount(bins, weights)
        for own in (times, truth, predicted)
    )
    time = None if info.times is None else result.applies_to.column
    is_date = any(each.name == time and each.kind == "date" for each in result.data.columns)
    figure = Figure(
        series=(Series("true", at, truths), Series("predicted", at, predictions)),
        x=Axis(time or "row", dates=is_date),
        y=Axis(label),
    )
    each = f"{together:,} times together" if together > 1 else "one time"
    means = f" Each point is the mean of {each}." * (len(at) < len(times))
    caption = f"The truth and the winner's predictions against time, on {confusion_source(result)}."
    yield ReportPlot("time", caption + means, [figure])
