"""The question of a study with a horizon: what are the next steps of each series?"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.data.framing import Framing
from tui_eval._core.models.winner import FittedWinner
from tui_eval._core.results.result import Result
from tui_eval._core.scores.prediction_intervals import PredictionIntervals
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.study.found import Found
from tui_eval._core.study.study import Study
from tui_eval._core.support.arrays import Floats, OutputColumn
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.saved_names import saved_as
from tui_eval._core.support.text import counted
from tui_eval._data.dataset.roles import build_dataset
from tui_eval._data.parsing.categories import as_named
from tui_eval._data.parsing.numbers import as_number
from tui_eval._data.structure.date_parts import with_joined_dates
from tui_eval._data.table import Table, listed, quoted
from tui_eval._questions.forecast import cautions, options
from tui_eval._questions.forecast.clock_finding import find_clock
from tui_eval._questions.forecast.features import Describer, StepsAhead
from tui_eval._questions.forecast.histories import Histories
from tui_eval._questions.forecast.intervals import ends_by_step, intervals_by_step
from tui_eval._questions.forecast.reading import Reading, SeriesLayout, series_of
from tui_eval._questions.forecast.review import ForecastReview
from tui_eval._questions.forecast.roles import ForecastRoles, found_time
from tui_eval._questions.forecast.rows import as_forecast_rows, encoded, targets_of
from tui_eval._questions.forecast.sampling import (
    SampledRows,
    has_changed,
    sample_of,
    whole_horizons,
)
from tui_eval._questions.question import NewRows, Posed, Question

_KEPT_WARNINGS_OF_ROWS = ("leakage", "similar-labels", "missing-prediction")


@saved_as("forecast-question")
@dataclass(frozen=True, eq=False, kw_only=True)
class Forecast(Question):
    """It holds the series' histories, so a saved model forecasts with no file."""

    asked_by = ("horizon",)
    takes_found_structure = False
    has_own_rows = True
    on_coverage = "That is an average over many periods. In any one, a shock may move every series."

    horizon: int
    layout: SeriesLayout
    histories: Histories

    @classmethod
    def is_asked(cls, study: Study) -> bool:
        return super().is_asked(study) or bool(study.known)

    @classmethod
    def pose(cls, table: Table, study: Study) -> Posed:
        options.check_options(study)
        study = replace(study, read_without=(*study.read_without, "free-text"))
        assert study.horizon is not None
        table = with_joined_dates(as_named(table, replace(study, task="regression")), [study.time])
        found: dict[str, Any] = {"time": study.time or found_time(table, study)}
        if not study.time:
            found["found"] = Found(time=found["time"]).entries
            table = with_joined_dates(table, [found["time"]])
        roles = ForecastRoles.of(table, replace(study, **found))
        found["series"] = tuple(column.name for column in roles.series)
        of_file, layout = _columns(table, replace(study, **found), roles)
        reading = layout.read(table)
        question = cls(horizon=study.horizon, layout=layout, histories=reading.histories)
        describer = question._describer(reading.histories)
        sample = sample_of(describer, study.horizon)
        dataset = replace(
            as_forecast_rows(of_file, reading, describer, layout, sample.targets, study.naive),
            framing=question._framing(sample, len(of_file)),
            reading=(*of_file.reading, *question._notes(sample)),
            warnings=(
                *of_file.warnings,
                *cautions.about_backtests(describer, sample, study.horizon),
            ),
        )
        return Posed(question, dataset, len(table), found)

    def test_set(self, table: Table, train: Dataset, study: Study) -> Dataset:
        """Forecasts from the data's last time, and again after each horizon of the test file."""
        given = (*self.layout.known, self.layout.time)
        of_file = super().test_set(table, replace(train, features=given), study)
        reading, end = (
            self.layout.read(table, self.histories),
            int(self.histories.observed[1].max()),
        )
        if early := int((reading.ticks[of_file.info.positions] <= end).sum()):
            raise InputError(
                f"{counted(early, 'row is', 'rows are')} not after {self.layout.clock.when(end)}, "
                "the data's last time. A forecast is tested on later times only."
            )
        describer = self._describer(reading.histories)
        origins = np.unique((reading.ticks - end - 1) // self.horizon) * self.horizon + end
        series = np.arange(len(self.histories))
        targets = whole_horizons(describer, series, origins[origins >= end], self.horizon)
        if not len(targets := targets.take(has_changed(describer, targets))):
            raise InputError("No row continues a series of the data.")
        warnings = [each for each in of_file.warnings if each.code != "outlier"]
        if unused := len(of_file) - len(targets):
            left_out = f"Left out {counted(unused, 'row')} of new or constant series."
            warnings.append(Notice("new-series", f"In the test file: {left_out}"))
        dataset = as_forecast_rows(of_file, reading, describer, self.layout, targets, study.naive)
        return replace(dataset, warnings=tuple(warnings))

    def reviewed(
        self, result: Result, dataset: Dataset, winner: Callable[[], FittedWinner]
    ) -> Result:
        review = ForecastReview(result, dataset, self.histories, self.layout, self.horizon)
        return review.result(lambda series: self._drawn(series, winner(), result.confidence))

    def held_out_keys(self, held_out: PredictionSet) -> Sequence[OutputColumn]:
        targets = targets_of(held_out.predictions.info)
        origins = self.layout.clock.spell(targets.origins)
        return [*self._keys(self.histories, targets), ("origin", origins), ("step", targets.steps)]

    def columns_read(self, features: tuple[Feature, ...]) -> tuple[Feature, ...]:
        return (self.layout.time, *self.layout.known)

    def new_rows(self, table: Table | None, winner: FittedWinner) -> NewRows:
        """The table's rows that have the target are newer history, and others give known values."""
        reading = None if table is None else self.layout.read(table, self.histories)
        histories = reading.histories if reading else self.histories
        if not len(targets := self._next_steps(histories)):
            first = self.layout.clock.when(histories.observed[1].max() + 1)
            columns = [*self.layout.series, *(each.name for each in self.columns_read(()))]
            raise InputError(
                f"This forecast needs the next values of {listed(self._known_names)}. Give a file "
                f"with the columns {listed(columns, 20)}, and a row for each of the "
                f"{self.layout.clock.steps(self.horizon)} from {first}.",
                "data",
            )
        describer = self._describer(histories)
        x, features, info = encoded(describer, self.layout, targets)
        rows = reading.rows_at(targets.series, targets.ticks) if reading else np.full(len(x), -1)
        notices = (
            *(reading.notices if reading else ()),
            *cautions.about_forecasts(describer, np.unique(targets.series), len(self.histories)),
            *self._not_forecast(histories, targets, reading),
        )
        given = {each.name for each in (*self.layout.known, *self.layout.fixed)}
        return NewRows(
            x=x,
            info=replace(info, positions=rows),
            keys=self._keys(histories, targets),
            notices=notices,
            made=frozenset(feature.name for feature in features) - given,
            lowest=_floor(histories),
        )

    def intervals(self, held_out: Predictions) -> PredictionIntervals:
        return intervals_by_step(held_out, self.horizon)

    def interval_ends(
        self, intervals: PredictionIntervals, predicted: Predictions, coverage: float
    ) -> tuple[Floats, Floats]:
        return ends_by_step(intervals, predicted, coverage)

    @property
    def _known_names(self) -> list[str]:
        return [feature.name for feature in self.layout.known]

    def _describer(self, histories: Histories) -> Describer:
        names: list[str] = []
        centres = []
        for feature in self.layout.known:
            for levels in feature.column_levels:
                values = self.histories.known[:, len(names)]
                distinct = np.unique(values[~np.isnan(values)])
                centres.append(float(np.nanmean(values)) if len(distinct) > 2 else np.nan)
                names.append(f"{feature.name}={levels[0]}" if len(levels) == 1 else feature.name)
        return Describer(histories, self.layout.clock, names, np.array(centres))

    def _next_steps(self, histories: Histories) -> StepsAhead:
        """After each series' last value, as far as the known columns go. Sorted by series."""
        firsts, lasts = histories.observed
        series = np.flatnonzero(firsts <= lasts)
        if len(histories) > len(self.histories):
            series = np.array(sorted(series, key=lambda each: _in_order(histories.keys[each])))
        steps = np.tile(np.arange(1, self.horizon + 1), len(series))
        targets = StepsAhead(series.repeat(self.horizon), lasts[series].repeat(self.horizon), steps)
        if not self.layout.known:
            return targets
        known = histories.known_at(targets.series, targets.ticks)
        return targets.take(np.flatnonzero(~np.isnan(known).all(axis=1)))

    def _keys(self, histories: Histories, targets: StepsAhead) -> list[OutputColumn]:
        labels = np.array(histories.keys, object)[targets.series]
        times = (self.layout.time.name, self.layout.clock.spell(targets.ticks))
        return [*zip(self.layout.series, labels.T, strict=True), times]

    def _not_forecast(
        self, histories: Histories, targets: StepsAhead, reading: Reading | None
    ) -> Iterator[Notice]:
        firsts, lasts = histories.observed
        if lacking := int((firsts <= lasts).sum()) * self.horizon - len(targets):
            yield Notice(
                "missing-known",
                f"There is no forecast for {counted(lacking, 'time')} within the horizon, for want "
                f"of {listed(self._known_names)}. Add a row for each series and time.",
            )
        if reading is None:
            return
        is_late = (firsts <= lasts)[reading.series] & (
            reading.ticks > lasts[reading.series] + self.horizon
        )
        if late := int(is_late.sum()):
            yield Notice(
                "unlike-the-study",
                f"There is no forecast for {counted(late, 'row')} more than "
                f"{self.layout.clock.steps(self.horizon)} after the last value. Add the history in "
                "between, or run the study with a longer --horizon.",
            )

    def _drawn(
        self, series: Sequence[int], winner: FittedWinner, coverage: float
    ) -> tuple[StepsAhead, Floats]:
        """These series' next steps, with rows of forecasts, low ends and high ends."""
        targets = self._next_steps(self.histories)
        if not len(targets := targets.take(np.isin(targets.series, series))):
            return targets, np.empty((3, 0))
        x, _, info = encoded(self._describer(self.histories), self.layout, targets)
        values = info.to_target_units(winner.predict(x).values)
        ends = (np.full(len(x), np.nan),) * 2
        if winner.intervals and winner.intervals.rows * (1 - coverage) >= coverage:
            predicted = Predictions(truth=values, values=values, info=info)
            ends = self.interval_ends(winner.intervals, predicted, coverage)
        return targets, np.maximum([values, *ends], _floor(self.histories))

    def _framing(self, sample: SampledRows, rows: int) -> Framing:
        clock, values = self.layout.clock, self.histories.values
        is_mostly_zero = bool(2 * (values == 0).sum() > (~np.isnan(values)).sum())
        firsts, lasts = self.histories.observed
        of_series = f" for {len(self.histories):,} series" if self.layout.series else ""
        by = f" by {listed(self.layout.series)}" if self.layout.series else ""
        known = f", knowing {listed(self._known_names)}" if self.layout.known else ""
        return Framing(
            sentence=f"Forecasting {quoted(self.layout.target.name)} {clock.steps(self.horizon)} "
            f"ahead{of_series}{by}, from {counted(rows, 'row')} ({clock.when(firsts.min())} to "
            f"{clock.when(lasts.max())}){known}.",
            file_rows=rows,
            roles=dict.fromkeys(self.layout.time.name.split("+"), "time")
            | dict.fromkeys(self.layout.series, "series")
            | dict.fromkeys(self._known_names, "known"),
            metrics=options.default_metrics(is_mostly_zero),
            evaluator=f"rolling-origin origins={max(len(sample.origins), 5)}",
            rounds=options.default_rounds(clock.season > 1, is_mostly_zero),
            preferred="average",
            has_usual_diagnostics=False,
            baseline="smoothed + past mean miss",
        )

    def _notes(self, sample: SampledRows) -> Iterator[str]:
        clock, (firsts, lasts) = self.layout.clock, self.histories.observed
        season = f"a season of {clock.steps(clock.season)}" if clock.season > 1 else "no season"
        yield f"{quoted(self.layout.time.name)} has {season}"
        cells = int((lasts - firsts + 1).clip(0).sum())
        if gaps := cells - int((~np.isnan(self.histories.values)).sum()):
            yield f"{counted(gaps, 'missing time is a gap', 'missing times are gaps')}, not 0"


def _columns(table: Table, study: Study, roles: ForecastRoles) -> tuple[Dataset, SeriesLayout]:
    """The file's own rows as a dataset, which checks and describes its columns."""
    _, series = series_of(table, study.series)
    fixed, left_out = roles.others(table, study, series)
    used = tuple(column.name for column in (roles.time, *roles.known, *fixed))
    labels = tuple(c.name for c in roles.series if c in fixed and c.kind != "text")
    plain = replace(
        study,
        task="regression",
        features=used,
        drop=(),
        categorical=(*study.categorical, *labels),
        found=(),
    )
    of_file = build_dataset(table, plain)
    rows = np.flatnonzero(~np.isnan(roles.time.values))
    if len(roles.time.distinct) < 2:
        raise InputError(f"All rows have the same {quoted(roles.time.name)}.", "time")
    time, *others = of_file.features
    if time.levels is not None:
        raise InputError(f"{quoted(time.name)} is the time, and no category.", "categorical")
    assert of_file.target_format is not None
    layout = SeriesLayout(
        target=of_file.target_format,
        time=time,
        series=study.series,
        known=tuple(others[: len(roles.known)]),
        fixed=tuple(others[len(roles.known) :]),
        clock=find_clock(roles.time, rows, series[rows]),
    )
    of_file = replace(
        of_file,
        left_out=tuple(left_out.items()),
        reading=tuple(note for note in of_file.reading if "days since 1970" not in note),
        warnings=tuple(_still_true(of_file.warnings, table, time.name)),
    )
    return of_file, layout


def _still_true(warnings: Sequence[Notice], table: Table, time: str) -> Iterator[Notice]:
    """Rows without a target are gaps or the future, and a trend in time is no leak."""
    yield from table.warnings
    for each in warnings:
        if each.code in _KEPT_WARNINGS_OF_ROWS and quoted(time) not in each.message:
            yield each


def _floor(histories: Histories) -> float:
    """What has never been negative is not forecast to be."""
    return -np.inf if (histories.values < 0).any() else 0.0


def _in_order(key: tuple[str, ...]) -> list[tuple[bool, float, str]]:
    numbers = map(as_number, key)
    return [(n is None, n or 0.0, label) for n, label in zip(numbers, key, strict=True)]
