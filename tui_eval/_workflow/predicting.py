"""Applying a winner, saved or in memory, to new rows."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tui_eval._core.models.winner import FittedWinner
from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.scores.prediction_intervals import PredictionIntervals
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.study.study import Study
from tui_eval._core.support.arrays import Bools, Floats, OutputColumn, chunks
from tui_eval._core.support.capture import silenced
from tui_eval._core.support.errors import InputError, RunFailed, describe
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._data.readers.formats import read_table
from tui_eval._data.readers.source import OnProgress, unwatched
from tui_eval._data.structure.date_parts import with_joined_dates
from tui_eval._data.table import Expected, Table, listed
from tui_eval._engine.execution.workers.threads import one_thread
from tui_eval._engine.final.refit import refit
from tui_eval._engine.plan.plan import Plan
from tui_eval._host.catalogue import OWN_ORIGIN
from tui_eval._questions.question import NewRows, Question
from tui_eval._report.numbers import level
from tui_eval._report.spreadsheet import csv_pieces, prediction_columns
from tui_eval._store.files import replacing
from tui_eval._store.model_file import SavedModel, read_model
from tui_eval._store.outputs import refuse_to_overwrite, run_inputs
from tui_eval._store.run_folder import MODEL, finished_file
from tui_eval._workflow.posed_plan import question_in
from tui_eval._workflow.reopening import load_result
from tui_eval._workflow.scope import scope_of, unlike_the_study
from tui_eval._workflow.shifting import shift_warnings, shifts_in

_DETECTED = Study()


@dataclass(frozen=True)
class Predicted:
    columns: list[OutputColumn]
    """Those that were kept, "prediction", and "low" and "high" or one for each class."""
    warnings: tuple[Notice, ...]


def fit_winner(plan: Plan, result: Result) -> SavedModel:
    assert result.winner is not None
    if result.is_score_only:
        raise InputError(f"{result.winner.label} is a column of predictions, not a model.")
    winner = refit(plan, result.winner).without_unused_features()
    winner = replace(winner, scope=scope_of(plan, result.applies_to))
    question, held_out = question_in(plan), result.selected and result.selected.held_out
    if held_out and not winner.classes:
        winner = replace(winner, intervals=question.intervals(held_out.predictions))
    origins, study = _origins(plan, result.winner), plan.study
    return SavedModel(winner, origins, study.missing, study.read_without, question, result)


def _origins(plan: Plan, row: CandidateResult) -> str:
    """The plugins that a model needs for its family, its steps and a blend's members."""
    models = [plan.candidates[index].family for index, _ in row.members or [(row.index, 1.0)]]
    origins = {model.origin for model in models} | {s.origin for m in models for s in m.steps}
    return " and ".join(sorted(origins - {OWN_ORIGIN})) or OWN_ORIGIN


def load_winner(
    directory: str | Path,
    tell: Callable[[str], None] = lambda message: None,
    *,
    trust: bool = False,
) -> SavedModel:
    """Without `trust`, it refuses a model that would run code."""
    path = finished_file(Path(directory).expanduser(), MODEL)
    if not path.exists():
        if load_result(directory).is_score_only:
            raise InputError(f'"{directory}" holds scored columns, and no model to predict with.')
        raise InputError(
            f'The run in "{directory}" is without its model, {MODEL}. Run its study again, to '
            "fit it anew or to see why it cannot be saved."
        )
    model = read_model(path, tell, trust=trust)
    # A damaged result costs a prediction only the check of its columns.
    with contextlib.suppress(InputError):
        model = replace(model, result=load_result(directory))
    return model


def training_files(directory: str) -> list[str]:
    return run_inputs(finished_file(Path(directory).expanduser(), MODEL).parent)


def read_new_rows(
    model: SavedModel, source: str, reading: Study = _DETECTED, on_reading: OnProgress = unwatched
) -> Table:
    expected = Expected(model.question.columns_read(model.winner.features))
    return read_table(source, reading_for(model, reading), expected, on_reading)


def reading_for(model: SavedModel, reading: Study = _DETECTED) -> Study:
    """The user's reading options, with those that the model was fitted under."""
    return replace(
        reading,
        missing=(*model.missing, *reading.missing),
        read_without=(*model.read_without, *reading.read_without),
    )


def predict_table(
    model: SavedModel, table: Table | None, keep: Sequence[str] = (), coverage: float | None = None
) -> Predicted:
    """`coverage` adds an interval for each prediction, such as 0.9 to hold 90% of the truths."""
    winner, question = model.winner, model.question
    if coverage is not None and (reason := why_no_intervals(model)):
        raise InputError(reason, "coverage")
    if table is not None:
        table = with_joined_dates(table, [f.name for f in question.columns_read(winner.features)])
    rows = question.new_rows(table, winner)
    kept = [_kept(table, name, rows) for name in keep]
    predictions = predict_rows(winner, rows)
    notices = list(rows.notices)
    if table is not None:
        notices += unlike_the_study(winner.scope, table)
        notices += shift_warnings(shifts_in(table, model, rows.x))
    if winner.classes:
        columns = prediction_columns(predictions, winner.classes, winner.output)
    else:
        numbers = {"prediction": predictions.values}
        if coverage is not None and winner.intervals is not None:
            ends = question.interval_ends(winner.intervals, predictions, coverage)
            numbers.update(zip(("low", "high"), ends, strict=True))
            notices.insert(len(rows.notices), _approximate(coverage, winner.intervals, question))
        lowest = np.maximum(rows.lowest, 0) if winner.non_negative else rows.lowest
        columns = [(name, np.maximum(own, lowest)) for name, own in numbers.items()]
    keys = dict(rows.keys)
    return Predicted(
        [*rows.keys, *(each for each in kept if each[0] not in keys), *question.answer(columns)],
        (*notices, *_cautions(winner, rows)),
    )


def _kept(table: Table | None, name: str, rows: NewRows) -> OutputColumn:
    if table is None:
        raise InputError(
            "--keep copies a column of the file of new rows, and there is none.", "keep"
        )
    cells = np.array([*table.spelled(name), ""], object)
    return table.column(name).name, cells[rows.info.positions]


def why_no_intervals(model: SavedModel) -> str | None:
    winner = model.winner
    if winner.classes:
        return (
            "--coverage is for a numeric target, and this model predicts a class or a risk. Its "
            "probabilities say how sure it is."
        )
    if winner.intervals is None:
        return (
            "This model was saved without the held-out errors that --coverage needs. Save it anew "
            'with "tui-eval run DIR/study.toml --out DIR", where DIR is its folder.'
        )
    return None


def write_predictions(predicted: Predicted, path: str | Path, inputs: Sequence[str]) -> None:
    """`inputs` are the files that the rows and the model came from, which are never replaced."""
    path = Path(path).expanduser()
    refuse_to_overwrite(path, inputs)
    # A run keeps a copy of its study file, but not the name of the original.
    if path.suffix.lower() == ".toml" and path.exists():
        raise InputError(f'"{path}" is named as a study file, and would be lost. Choose another.')
    with replacing(path) as stream:
        pieces = csv_pieces(predicted.columns, for_terminal=stream.isatty())
        stream.writelines(piece.encode() for piece in pieces)


def predict_rows(winner: FittedWinner, rows: NewRows) -> Predictions:
    x = rows.x
    try:
        with one_thread(), silenced():
            parts = [winner.predict(x[part]) for part in chunks(*x.shape)]
    except Exception as error:
        raise RunFailed(f"{winner.label} could not predict: {describe(error)}") from error
    values = np.concatenate([part.values for part in parts])
    _refuse_overflow(winner, rows, values)
    return replace(
        parts[0],
        truth=np.concatenate([part.truth for part in parts]),
        values=rows.info.to_target_units(values),
        info=rows.info,
    )


def _approximate(coverage: float, intervals: PredictionIntervals, question: Question) -> Notice:
    return Notice(
        "approximate-coverage",
        f"About {level(coverage)} of true values should lie between low and high, going by "
        f"{counted(intervals.rows, 'held-out error')}. {question.on_coverage}",
    )


def _what_gaps_become(winner: FittedWinner, gaps: Bools) -> str:
    stay = np.isnan(winner.preprocessing.fills[gaps.any(axis=0)])
    if not stay.any():
        return "The training data's medians fill them."
    if stay.all():
        return "The model treats them as it learnt to treat gaps, so trust those less."
    return "The model treats them as it learnt to, or as the median where training had no gap."


def _refuse_overflow(winner: FittedWinner, rows: NewRows, predicted: Floats) -> None:
    lost = np.flatnonzero(~np.isfinite(predicted).reshape(len(rows.x), -1).all(axis=1))
    if len(lost):
        names = _column_names(winner)[_is_outside(winner, rows)[lost].any(axis=0)].tolist()
        cause = f", which is outside the training range in {listed(names)}" if names else ""
        first, *others = (rows.info.positions[lost] + 1).tolist()
        which = f"row {first:,} and {len(others):,} more" if others else f"row {first:,}"
        raise InputError(
            f"The prediction of {winner.label} overflows for data {which}{cause}. "
            "Correct or remove such rows."
        )


def _column_names(winner: FittedWinner) -> NDArray[np.object_]:
    widths = [feature.width for feature in winner.features]
    return np.repeat(np.array([feature.name for feature in winner.features], object), widths)


def _is_outside(winner: FittedWinner, rows: NewRows) -> Bools:
    """Which cells hold a number of the file's that is outside its training range."""
    scope = winner.scope
    # Later times are what an estimate in time order is for, and too late ones have a warning.
    expected = {*rows.made, scope.time.name if scope.time and scope.period else None}
    is_number = np.repeat(
        [f.levels is None and f.name not in expected for f in winner.features],
        [feature.width for feature in winner.features],
    )
    return np.asarray(((rows.x < winner.lowest) | (rows.x > winner.highest)) & is_number)


def _cautions(winner: FittedWinner, rows: NewRows) -> Iterator[Notice]:
    names, outside, gaps = _column_names(winner), _is_outside(winner, rows), np.isnan(rows.x)
    for code, cells, what, consequence in (
        ("out-of-range", outside, "values outside the training range", "Trust those less."),
        ("missing-value", gaps, "gaps", _what_gaps_become(winner, gaps)),
    ):
        if count := int(cells.any(axis=1).sum()):
            columns = listed(names[cells.any(axis=0)].tolist())
            yield Notice(
                code, f"There are {what} in {counted(count, 'row')}, in {columns}. {consequence}"
            )
    if winner.classes and winner.output != "probabilities":
        yield Notice(
            "no-probabilities",
            f"{winner.label} gives no probabilities, so their columns are empty. "
            "If you need them, select by log-loss or brier.",
        )
