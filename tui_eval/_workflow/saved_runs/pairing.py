"""Lining up the held-out rows of several runs, and refusing runs that ask different questions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from pathlib import Path

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.framing import Framing
from tui_eval._core.results.result import Result
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.scores.weights import scaled_weights
from tui_eval._core.study.study import OPTIONS
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.text import counted
from tui_eval._data.dataset.groups_and_times import read_groups, read_times
from tui_eval._data.dataset.target import FEWEST_ROWS
from tui_eval._data.readers.formats import read_table
from tui_eval._data.table import loose, quoted
from tui_eval._questions.choice import QUESTIONS
from tui_eval._report.sentences import for_whom
from tui_eval._workflow.saved_runs.saved_run import SavedRun

_OF_THE_QUESTION = (*(name for each in QUESTIONS for name in each.asked_by), "weight")


def paired(runs: Sequence[SavedRun]) -> tuple[Dataset, list[PredictionSet]]:
    """The rows that every run held out, and each run's predictions for them."""
    for run in runs:
        if run.result.is_score_only:
            raise InputError(
                f'"{run.name}" holds scored columns, and no winner. To compare columns, give them '
                'all to "tui-eval score".'
            )
    first, *others = runs
    for other in others:
        _refuse_if(_other_question(first, other), first, other)
    places = [{key: row for row, key in enumerate(run.predictions.keys)} for run in runs]
    keys = reduce(lambda shared, own: [key for key in shared if key in own], places, [*places[0]])
    if len(keys) < FEWEST_ROWS:
        raise InputError(
            f"The runs held out {counted(len(keys), 'row')} in common, which is too few to compare "
            "them. Run them with the same --evaluator and --seed."
        )
    shared = [
        run.predictions.held_out.on_rows(np.array([own[key] for key in keys]))
        for run, own in zip(runs, places, strict=True)
    ]
    for other, own in zip(others, shared[1:], strict=True):
        _refuse_if(_other_rows(shared[0], own) or _other_new_rows(first, other), first, other)
    data = runs[-1].result.data
    dataset = Dataset(
        x=np.empty((len(keys), 0)),
        y=shared[-1].predictions.truth,
        features=(),
        target=data.target,
        classes=data.classes,
        positive=shared[-1].predictions.positive,
        weight_column=data.weight.column if data.weight else None,
        framing=Framing(
            sentence=f"Comparing the winners of {len(runs)} runs that predict "
            f"{quoted(data.target)}, on the {counted(len(keys), 'row')} that all of them held out."
        ),
        info=_info(runs, shared),
    )
    return dataset, shared


def have_the_same_splits(runs: Sequence[SavedRun], shared: Sequence[PredictionSet]) -> bool:
    if any(len(run.predictions.keys) > len(shared[0].folds) for run in runs):
        return False
    if all(run.predictions.has_design for run in runs):
        # Folds are the same, whatever their numbers, where each lies within one of the other run.
        counts = {int(each.folds.max()) + 1 for each in shared}
        return counts == {np.unique([each.folds for each in shared], axis=1).shape[1]}
    return len({_splitting(run.result) for run in runs}) == 1


def _splitting(result: Result) -> object:
    return result.seed, result.evaluators.get(result.select_by), result.splits_scored


def _refuse_if(fault: str | None, first: SavedRun, other: SavedRun) -> None:
    if fault:
        raise InputError(f'"{first.name}" and "{other.name}" cannot be compared: {fault}.')


def _other_question(first: SavedRun, other: SavedRun) -> str | None:
    ours, theirs = first.result.data, other.result.data
    if loose(ours.target) != loose(theirs.target):
        return f"their targets differ, {quoted(ours.target)} and {quoted(theirs.target)}"
    for field in _OF_THE_QUESTION:
        values = [_said(getattr(run.study, field)) for run in (first, other)]
        if loose(values[0]) != loose(values[1]):
            return f"they differ in {OPTIONS[field].flag}, {' and '.join(values)}"
    if (ours.classes, ours.positive) != (theirs.classes, theirs.positive):
        return "their targets differ in their classes, or in which is positive"
    if ours.rows != theirs.rows:
        return (
            f"they have different rows, {ours.rows:,} and {theirs.rows:,}. To see how a winner "
            'does on other rows, use "tui-eval check"'
        )
    return None


def _said(option: object) -> str:
    text = ", ".join(option) if isinstance(option, tuple) else option
    return f"{text:g}" if isinstance(text, float) else str(text or "none")


def _other_rows(first: PredictionSet, other: PredictionSet) -> str | None:
    ours, theirs = first.predictions, other.predictions
    if first.source != other.source:
        return "one was judged on the rows of a test file, and the other on the data's own"
    if differing := np.count_nonzero(~np.isclose(ours.truth, theirs.truth, rtol=1e-9, atol=0)):
        return (
            f"they have different rows, or the rows in another order, as {differing:,} of "
            f"{len(ours.truth):,} differ in their target"
        )
    shares = (each.weighted(np.ones(len(each.truth))) for each in (ours, theirs))
    if not np.allclose(*(each / each.mean() for each in shares)):
        return "their rows have different weights"
    return None


def _other_new_rows(first: SavedRun, other: SavedRun) -> str | None:
    ours, theirs = first.result.applies_to, other.result.applies_to
    is_same = (ours.kind, loose(ours.column or "")) == (theirs.kind, loose(theirs.column or ""))
    if is_same and len({ours.period, theirs.period} - {None}) < 2:
        return None
    one, another = (_whom(run.result) for run in (first, other))
    return (
        f"one gives the error {one}, and the other {another}. Run them with the same --group, "
        "--time and --evaluator"
    )


def _whom(result: Result) -> str:
    whom = result.applies_to
    return "at later times" if whom.kind == "times" and not whom.period else for_whom(result)


def _info(runs: Sequence[SavedRun], shared: Sequence[PredictionSet]) -> RowInfo:
    """The rows' weights, times and independent units, from the last run that kept them."""
    kept = [own for run, own in zip(runs, shared, strict=True) if run.predictions.has_design]
    source, whom = (kept or shared)[-1], runs[-1].result.applies_to
    assert source.predictions.info is not None
    info = replace(source.predictions.info, groups=source.groups)
    if not kept and whom.column:
        info = _from_the_file(runs, info, whom.column, is_time=whom.kind == "times")
    if whom.kind != "times":
        info = replace(info, times=None)
    elif info.times is None:
        info = replace(info, times=info.positions.astype(np.float64))
    return info if info.weights is None else replace(info, weights=scaled_weights(info.weights))


def _from_the_file(runs: Sequence[SavedRun], info: RowInfo, name: str, *, is_time: bool) -> RowInfo:
    for run in runs:
        on_test = run.predictions.held_out.source == "test"
        file = run.study.test if on_test else run.study.data
        if file and (file.startswith("demo:") or Path(file).is_file()):
            table = read_table(file, run.study)
            rows = run.result.data.rows + sum(run.result.data.rows_left_out.values())
            if (column := table.find(name)) and len(table) > info.positions.max():
                if run.result.data.columns and not on_test and len(table) != rows:
                    continue
                if is_time:
                    return replace(info, times=read_times(table, column, info.positions))
                return replace(info, groups=read_groups(table, column, info.positions).codes)
    raise InputError(
        f"These runs did not keep each row's {quoted(name)}, and their data file has moved or "
        "changed. Run one of their studies again."
    )
