"""A forecast's rows as the engine takes them."""

from dataclasses import replace

import numpy as np

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.data.naive import naive_name
from tui_eval._core.data.references import PredictionColumn
from tui_eval._core.scores.row_info import MEAN_CHANGE, ROOT_MEAN_SQUARE_CHANGE, RowInfo
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._questions.forecast.features import Describer, StepsAhead
from tui_eval._questions.forecast.reading import Reading, SeriesLayout

SERIES = "series"
"""The key, among a row's `info.columns`, of its place among the histories."""
_LAGS_TRIED = 8


def encoded(
    describer: Describer, layout: SeriesLayout, targets: StepsAhead
) -> tuple[Floats, tuple[Feature, ...], RowInfo]:
    """The features that are made from the past, then the known columns, then the fixed ones."""
    histories, described = describer.histories, describer.describe(targets)
    given = (*layout.known, *layout.fixed)
    taken = {feature.name for feature in given}
    made = (
        Feature(f"{name} (of the series)" if name in taken else name) for name in described.names
    )
    cells = histories.cells(targets.series, targets.origins)
    mean_change, root_mean_square = describer.usual_changes
    info = RowInfo(
        positions=np.arange(len(targets)),
        times=targets.ticks.astype(np.float64),
        origins=targets.origins.astype(np.float64),
        offsets=described.offsets,
        scales=described.scales,
        columns={
            SERIES: targets.series.astype(np.float64),
            MEAN_CHANGE: mean_change[cells],
            ROOT_MEAN_SQUARE_CHANGE: root_mean_square[cells],
        },
    )
    known = histories.known_at(targets.series, targets.ticks)
    return np.hstack([described.x, known, histories.fixed[targets.series]]), (*made, *given), info


def targets_of(info: RowInfo | None) -> StepsAhead:
    assert info is not None and info.times is not None and info.origins is not None
    parts = (info.columns[SERIES], info.origins, info.times - info.origins)
    return StepsAhead(*(part.astype(np.int64) for part in parts))


def as_forecast_rows(
    of_file: Dataset,
    reading: Reading,
    describer: Describer,
    layout: SeriesLayout,
    targets: StepsAhead,
    lags: tuple[int, ...],
) -> Dataset:
    """In place of a dataset of the file's own rows. Each keeps what its target's row had."""
    x, features, info = encoded(describer, layout, targets)
    rows = reading.rows_at(targets.series, targets.ticks)
    given = (replace(column, values=column.values[rows]) for column in of_file.predictions)
    naive = (
        PredictionColumn(naive_name(lag), "labels", _naive(describer, targets, lag))
        for lag in dict.fromkeys(lags or (1, layout.clock.season))
    )
    return replace(
        of_file,
        x=x,
        y=describer.histories.at(targets.series, targets.ticks),
        features=features,
        info=info,
        predictions=(*given, *naive),
        history=None,
        by=tuple(variable.on_rows(rows) for variable in of_file.by),
    )


def _naive(describer: Describer, targets: StepsAhead, lag: int) -> Floats:
    """The latest value up to the origin that is a whole number of lags before the target."""
    histories = describer.histories
    if lag == 1:
        return describer.last_values[histories.cells(targets.series, targets.origins)]
    lag = min(lag, len(histories.values) + 1)
    ticks: Ints = targets.origins - -targets.steps % lag
    values = np.full(len(targets), np.nan)
    for back in range(_LAGS_TRIED):
        earlier = histories.at(targets.series, ticks - back * lag)
        values = np.where(np.isnan(values), earlier, values)
    return values
