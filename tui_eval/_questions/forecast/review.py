"""What is shown of a forecast's result: the series against time, and where the errors lie."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.naive import naive_name
from tui_eval._core.explanations.finding import Cell, Chart, DiagnosticResult, Finding
from tui_eval._core.results.result import Result
from tui_eval._core.scores.estimate import finite
from tui_eval._core.scores.row_info import MEAN_CHANGE
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.errors import NoAnswer
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._data.table import quoted
from tui_eval._questions.forecast.features import StepsAhead
from tui_eval._questions.forecast.histories import Histories
from tui_eval._questions.forecast.reading import SeriesLayout
from tui_eval._questions.forecast.rows import targets_of

_Ahead: TypeAlias = Callable[[Sequence[int]], tuple[StepsAhead, Floats]]
_Row: TypeAlias = dict[str, Cell]

_SERIES_DRAWN = 12
_HORIZONS_DRAWN, _SEASONS_DRAWN, _FEWEST_TIMES_DRAWN, _MOST_TIMES_DRAWN = 5, 3, 30, 400
_MOST_SERIES_LISTED, _MOST_FIGURES = 1_000, 150
_NOT_FOR_FORECASTS = ("no-better-than-baseline", "heavy-tails", "grid-edge")
"""The baseline is itself a fair forecast, and large series have large errors."""
_ON_MASE = (
    "mase divides each error by its series' mean absolute change over one season, before the "
    "origin. Below 1, a forecast misses by less than that."
)
_MEANINGS = {
    name: f"{article} {name} of 1 is a miss as large as a series' usual change over one season."
    for article, name in (("A", "mase"), ("An", "rmsse"))
}
_ON_UNITS = (
    "In a forecast the equation gives the distance from the smoothed series, in units of the "
    "series' usual change, and so cannot be worked by hand."
)
_METHOD = (
    "Each row stood for one series, origin and step ahead. It was described by the series' "
    "levels, slopes and seasons up to the origin, and measured from a smoothed forecast in units "
    "of the series' usual change."
)


class ForecastReview:
    def __init__(
        self,
        result: Result,
        dataset: Dataset,
        histories: Histories,
        layout: SeriesLayout,
        horizon: int,
    ) -> None:
        """`dataset` is the one that the winner's held-out rows are in."""
        self._result, self._dataset, self._histories = result, dataset, histories
        self._layout, self._clock, self._horizon = layout, layout.clock, horizon

    def result(self, ahead: _Ahead) -> Result:
        result, selected = self._result, self._result.selected
        kept = [each for each in result.warnings if each.code not in _NOT_FOR_FORECASTS]
        span = self._clock.steps(self._horizon)
        reason = _MEANINGS.get(result.metric.name, "")
        whom = replace(result.applies_to, period=self._horizon, span=span, reason=reason)
        result = replace(result, applies_to=whom, warnings=(*kept, *self._no_better_than_naive()))
        if selected is None or selected.held_out is None:
            return result
        predictions = selected.held_out.predictions
        assert predictions.info is not None
        self._targets, self._predictions = targets_of(predictions.info), predictions
        self._changes = predictions.info.columns[MEAN_CHANGE]
        self._misses = {"winner": predictions.values - predictions.truth} | {
            column.name: column.values[selected.held_out.positions] - predictions.truth
            for column in self._dataset.predictions
        }
        views = dict(self._views(ahead)) | {**selected.diagnostics}
        if (equation := views.get("coefficients")) and equation.finding:
            views["coefficients"] = replace(
                equation, finding=replace(equation.finding, notes=(_ON_UNITS,))
            )
        return replace(result, selected=replace(selected, diagnostics=views))

    def _views(self, ahead: _Ahead) -> Iterator[tuple[str, DiagnosticResult]]:
        drawn = self._against_time(ahead)
        yield "forecast", _view("Forecast", "What comes next?", drawn, _METHOD)
        if rows := [row for row in drawn.rows if row["forecast"] is not None]:
            past = ("actual", "backtest")
            rows = [{key: cell for key, cell in row.items() if key not in past} for row in rows]
            figures = Finding(
                rows=rows[:_MOST_FIGURES], notes=["tui-eval predict writes them all."]
            )
            yield "next-steps", _view("Next steps", "What are the figures?", figures)
        yield (
            "error-by-step",
            _view("Error by step", "How far ahead does it hold?", self._by_step()),
        )
        if len(self._histories) > 1:
            hardest = _view("Error by series", "Which series are hardest?", self._by_series())
            yield "error-by-series", hardest

    def _no_better_than_naive(self) -> Iterator[Notice]:
        metric, winner = self._result.metric, self._result.winner
        sign = -1 if metric.higher_is_better else 1
        naive = [
            (sign * each.difference.value, each.name)
            for each in self._result.references
            if each.name.startswith(naive_name(""))
            and each.difference
            and each.difference.value is not None
        ]
        if naive and winner and min(naive)[0] <= 0:
            yield Notice(
                "no-better-than-naive",
                f"By {metric.name}, the winner does no better than {quoted(min(naive)[1])}, which "
                "repeats an earlier value. The past says little more about these series: columns "
                "that are known in advance (--known) may.",
            )

    def _against_time(self, ahead: _Ahead) -> Finding:
        tested = np.unique(self._targets.series)
        sizes = _means(self._targets.series, np.abs(self._predictions.truth))[tested]
        drawn = tested[np.argsort(-sizes, kind="stable")[:_SERIES_DRAWN]].tolist()
        notes = [
            "A backtest is the forecast that the winner's model would have made from an earlier "
            "origin, fitted on what was known then."
        ]
        if len(drawn) < len(self._histories):
            notes.append(
                f"These are the {len(drawn)} largest of the {len(tested):,} series that were "
                "tested. predict gives every series' forecast, and held-out.csv the backtests."
            )
        try:
            future, values = ahead(drawn)
        except NoAnswer as error:
            future, values = self._targets.take(np.s_[:0]), np.empty((3, 0))
            notes.append(str(error))
        if self._layout.known and not len(future):
            notes.append("The forecast itself needs the known columns' next values: see predict.")
        rows = [row for series in drawn for row in self._points(series, future, values)]
        return Finding(
            rows=rows,
            notes=notes,
            chart=Chart(
                x="time",
                y=("actual", "backtest", *["forecast"] * bool(len(future))),
                panels="series" if self._layout.series else None,
                x_label=self._layout.time.name,
                y_label=self._layout.target.name,
                dates=self._clock.spelling in ("date", "utc"),
                own_scales=True,
            ),
        )

    def _points(self, series: int, future: StepsAhead, forecasts: Floats) -> Iterator[_Row]:
        targets, (firsts, lasts) = self._targets, self._histories.observed
        own = np.flatnonzero(targets.series == series)
        last = max(lasts[series], targets.ticks[own].max())
        span = max(_HORIZONS_DRAWN * self._horizon, _SEASONS_DRAWN * self._clock.season)
        span = min(max(span, _FEWEST_TIMES_DRAWN), max(_MOST_TIMES_DRAWN, self._horizon))
        ahead = np.flatnonzero(future.series == series)
        start = max(firsts[series], min(last - span + 1, lasts[series]))
        ticks = np.arange(start, future.ticks[ahead].max(initial=last) + 1)
        lines = np.full((5, len(ticks)), np.nan)
        lines[0] = self._histories.at(np.array(series), ticks)
        # Where backtests overlap, the later origin's is drawn.
        own = own[np.argsort(targets.origins[own], kind="stable")]
        own = own[targets.ticks[own] >= start]
        lines[:2, targets.ticks[own] - start] = (
            self._predictions.truth[own],
            self._predictions.values[own],
        )
        lines[2:, future.ticks[ahead] - start] = forecasts[:, ahead]
        names = ("actual", "backtest", "forecast", "forecast_low", "forecast_high")
        key: _Row = {"series": self._histories.names[series]} if self._layout.series else {}
        for time, point in zip(self._clock.spell(ticks).tolist(), lines.T.tolist(), strict=True):
            yield {**key, "time": time, **dict(zip(names, map(finite, point), strict=True))}

    def _by_step(self) -> Finding:
        steps = self._targets.steps
        tested = np.unique(steps).tolist()
        scores = {name: self._mase(steps, misses) for name, misses in self._misses.items()}
        mae = _means(steps, np.abs(self._misses["winner"]))
        rows: list[_Row] = [
            {"step": step}
            | {name: finite(own[step]) for name, own in scores.items()}
            | {"winner's mae": finite(mae[step])}
            for step in tested
        ]
        ends = dict.fromkeys((tested[0], tested[-1]))
        said = (f"{scores['winner'][step]:.2f} at {self._clock.steps(step)}" for step in ends)
        naive = [name for name in scores if name.startswith(naive_name(""))]
        # A poor naive forecast would flatten the other lines.
        worse = sorted(naive, key=lambda name: np.nansum(scores[name]))[1:]
        origins = counted(len(np.unique(self._targets.origins)), "origin")
        return Finding(
            summary=f"mase is {' and '.join(said)} ahead.",
            rows=rows,
            notes=[_ON_MASE, f"Each point is a mean over {origins}, so expect it to be uneven."],
            chart=Chart(
                x="step",
                y=tuple(name for name in scores if name not in worse),
                x_label="steps ahead",
                y_label="mase",
                y_limits=(0, None),
            ),
        )

    def _by_series(self) -> Finding:
        series, misses = self._targets.series, self._misses["winner"]
        scores = {name: self._mase(series, own) for name, own in self._misses.items()}
        tested = np.unique(series)
        worst_first = tested[np.argsort(-scores["winner"][tested], kind="stable")]
        columns = {**scores, "mae": _means(series, np.abs(misses)), "bias": _means(series, misses)}
        names = self._histories.names
        rows: list[_Row] = [
            {"series": names[each]} | {name: finite(own[each]) for name, own in columns.items()}
            for each in worst_first[:_MOST_SERIES_LISTED]
        ]
        best, worst = (
            f"{scores['winner'][each]:.2f} for {quoted(names[each])}"
            for each in worst_first[[-1, 0]]
        )
        notes = [
            "The hardest come first. The columns before mae give mase. The winner's mae and bias "
            "are in the target's units, and a bias above 0 means forecasts that were too high."
        ]
        if len(rows) < len(names):
            notes.append(f"It lists {len(rows):,} of the {len(names):,} series.")
        return Finding(
            summary=f"mase runs from {best} to {worst}.",
            rows=rows,
            notes=notes,
            chart=Chart(x="series", y=("winner",), y_label="mase", y_limits=(0, None)),
        )

    def _mase(self, codes: Ints, misses: Floats) -> Floats:
        return _means(codes, np.abs(misses) / self._changes)


def _view(title: str, question: str, finding: Finding, method: str = "") -> DiagnosticResult:
    return DiagnosticResult(
        title=title,
        question=question,
        asked=False,
        is_answer=True,
        finding=finding,
        description=method,
    )


def _means(codes: Ints, values: Floats) -> Floats:
    """For each code, over the values that are not NaN."""
    is_known = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return np.bincount(codes, np.where(is_known, values, 0)) / np.bincount(codes, is_known)
