"""Telling whether new rows look like those that a model was trained on."""

import contextlib
import math
from collections.abc import Iterator, Sequence

import numpy as np

from tui_eval._core.models.scope import Scope
from tui_eval._core.results.result import Result
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._data.dataset.groups_and_times import read_times
from tui_eval._data.dataset.new_rows import encode_features
from tui_eval._data.dataset.shifts import Clusters, Shift, shifted_columns
from tui_eval._data.parsing.labels import labels_of
from tui_eval._data.structure.date_parts import with_joined_dates
from tui_eval._data.table import Table, quoted
from tui_eval._report.numbers import number, percent
from tui_eval._store.model_file import SavedModel

SHIFTED = "shifted-column"
_MOST_NAMED = 5


def shifts_in(table: Table, model: SavedModel, x: Floats | None = None) -> list[Shift]:
    """`x` is the table laid out for the winner's features, where that is at hand."""
    if (trained := model.result) is None:
        return []
    scope, features = model.winner.scope, model.winner.features
    if x is None or model.question.has_own_rows:
        features = tuple(f for f in model.question.columns_read(features) if table.find(f.name))
        x = encode_features(table, features)[0] if features else np.empty((0, 0))
    time, whom = scope.time.name if scope.time else "", trained.applies_to.column or ""
    apart = {time, whom, *time.split("+"), *whom.split("+")}
    apart |= {known.feature.name for known in scope.subjects}
    names = {feature.name for feature in features} - apart
    summaries = {each.name: each for each in trained.data.columns if each.name in names}
    clusters = _clusters(table, trained, scope)
    return shifted_columns(x, features, summaries, trained.data.rows, clusters)


def shift_warnings(shifts: Sequence[Shift]) -> Iterator[Notice]:
    if not shifts:
        return
    named = [f"{quoted(shift.column)} ({shift_text(shift)})" for shift in shifts[:_MOST_NAMED]]
    more = f"; and {len(shifts) - len(named):,} more" if len(shifts) > len(named) else ""
    yield Notice(
        SHIFTED,
        f"{counted(len(shifts), 'column has', 'columns have')} moved since the training data: "
        f"{'; '.join(named)}{more}. If the file is right, run the study again on rows like these.",
    )


def shift_text(shift: Shift) -> str:
    if shift.is_share:
        return f"{percent(shift.now)} {shift.what}, against {percent(shift.before)} before"
    return f"{shift.what} {number(shift.now, 3)}, against {number(shift.before, 3)} before"


def _clusters(table: Table, trained: Result, scope: Scope) -> Clusters:
    whom = trained.applies_to
    if whom.kind == "times":
        return Clusters(codes=_stretches(table, whom.column))
    column = table.find(whom.column) if whom.column else None
    codes = labels_of(table, column).codes if column else None
    return Clusters(codes=codes, training_size=scope.group_rows)


def _stretches(table: Table, time: str | None) -> Ints:
    """Runs of consecutive times, as many as the root of their number."""
    rows = np.arange(len(table))
    times = rows.astype(np.float64)
    with contextlib.suppress(InputError):
        table = with_joined_dates(table, [time])
        times = read_times(table, table.column(time), rows, allow_gaps=True) if time else times
    distinct, places = np.unique_inverse(times)
    return np.asarray(places * math.ceil(len(distinct) ** 0.5) // len(distinct))
