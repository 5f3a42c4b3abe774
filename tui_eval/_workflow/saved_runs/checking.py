"""Checking a winner on new rows: does its estimate still hold, and have the columns moved?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any

import numpy as np

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.data.framing import Framing
from tui_eval._core.explanations.finding import DiagnosticResult, Finding
from tui_eval._core.results.result import Result
from tui_eval._core.scores.estimate import Estimate, finite
from tui_eval._core.scores.losses import summarise_losses
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.study.study import Study
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._data.dataset.shifts import FEWEST_ROWS_TO_SHIFT, Shift
from tui_eval._data.dataset.target import FEWEST_ROWS
from tui_eval._data.structure.date_parts import with_joined_dates
from tui_eval._data.table import Table, quoted
from tui_eval._engine.notices import Notices
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.scoring.estimates import estimate_metric
from tui_eval._host.catalogue import Catalogue
from tui_eval._questions.question import NewRows
from tui_eval._report.findings import tables_of
from tui_eval._report.names import short_name
from tui_eval._report.numbers import level
from tui_eval._report.outline import Block
from tui_eval._report.result_json import FORMAT, json_text, to_document
from tui_eval._report.sentences import (
    reading_sentence,
    score_phrase,
    warning_sentence,
    weight_sentence,
)
from tui_eval._report.tables import comparison_table
from tui_eval._report.units import Units
from tui_eval._store.model_file import SavedModel
from tui_eval._workflow import predicting
from tui_eval._workflow.prepare import as_test_set
from tui_eval._workflow.saved_runs.saved_run import expected_scores
from tui_eval._workflow.saved_runs.scoring import (
    ScoredRuns,
    WinnerPredictions,
    metric_specs,
    scored,
    scoring_plan,
)
from tui_eval._workflow.scope import unlike_the_study
from tui_eval._workflow.shifting import SHIFTED, shift_warnings, shifts_in

WORSE = "worse-than-expected"
_FINDING = "check"
_COVERAGE = 0.9
_LEVEL = 0.95
"""The test's own, whatever the study's confidence. Each side errs in 2.5% of samples."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Checked:
    rows: int
    reading: tuple[str, ...]
    shifts: Sequence[Shift]
    warnings: tuple[Notice, ...]
    verdict: tuple[str, ...]
    scored: ScoredRuns | None = None
    """`None` where the new rows have no target, or the metric has no value on them."""

    @property
    def holds(self) -> bool:
        return not any(warning.code in (WORSE, SHIFTED) for warning in self.warnings)

    def outline(self) -> list[Block]:
        opening = [f"Checking the columns of {counted(self.rows, 'new row')}."]
        found: list[Block] = []
        if self.scored:
            result = self.scored.result
            assert result.selected is not None
            finding = result.selected.diagnostics[_FINDING].finding
            assert finding is not None
            opening = [result.data.sentence, weight_sentence(result.data)]
            found = [
                [comparison_table(result, result.candidates)],
                [*tables_of(finding, len(finding.values)), *finding.notes],
            ]
        blocks: list[Block] = [
            [*opening, reading_sentence(self.reading)],
            *found,
            [*map(warning_sentence, self.warnings)],
            [*self.verdict],
        ]
        return [kept for block in blocks if (kept := [part for part in block if part])]

    def document(self) -> dict[str, Any]:
        columns = {
            "format": FORMAT,
            "data": {"rows": self.rows, "reading": list(self.reading)},
            "warnings": [{"code": each.code, "message": each.message} for each in self.warnings],
        }
        shifts = [
            {key: getattr(each, key) for key in ("column", "what", "before", "now")}
            for each in self.shifts
        ]
        return {**(to_document(self.scored.result) if self.scored else columns), "shifted": shifts}

    def files(self) -> dict[str, bytes]:
        own = {"check.json": json_text(self.document()).encode()}
        return own | (self.scored.files() if self.scored else {})


def check_winner(model: SavedModel, study: Study, table: Table, catalogue: Catalogue) -> Checked:
    """`study` is the one that gave the model."""
    saved, winner = model.result, model.winner
    assert saved is not None
    table = with_joined_dates(table, [f.name for f in model.question.columns_read(winner.features)])
    shifts, target = shifts_in(table, model), table.find(winner.target)
    of_columns = _columns_sentence(saved, shifts, len(table))

    def unscored(why: str) -> Checked:
        return Checked(
            rows=len(table),
            reading=table.reading,
            shifts=shifts,
            warnings=predicting.predict_table(model, table).warnings,
            verdict=(why, of_columns),
        )

    if target is None or np.isnan(target.values).all():
        return unscored(f"There are no values of {quoted(winner.target)}, so no error is known.")
    own = _with_truths(model, study, table, catalogue)
    predictions = own.paired(np.s_[:], *_predicted(model, own))
    assert saved.winner is not None
    contender = WinnerPredictions(short_name(saved.winner), predictions, winner.output)
    metrics = list(metric_specs(study, saved, catalogue).values())
    plan = scoring_plan(own, [contender], metrics, saved, catalogue)
    if np.isnan(plan.metric.score(predictions)):
        name = Units.of(saved).name
        return unscored(f"The {name} is undefined on these rows, as where they have one class.")
    result = scored(plan)
    assert result.selected and result.selected.held_out
    verdict, is_worse = _verdict(saved, result, plan)
    warnings = (
        *result.warnings,
        *unlike_the_study(winner.scope, table),
        *shift_warnings(shifts),
        *[Notice(WORSE, f"{verdict} Run the study again, with these rows in it.")] * is_worse,
    )
    finding = _beside_the_estimate(saved, result, model, predictions)
    selected = replace(
        result.selected, diagnostics={_FINDING: finding, **result.selected.diagnostics}
    )
    whom = replace(result.applies_to, kind=saved.applies_to.kind, column=saved.applies_to.column)
    result = replace(
        result, warnings=warnings, selected=selected, applies_to=replace(whom, reason="")
    )
    return Checked(
        rows=len(own),
        reading=table.reading,
        shifts=shifts,
        warnings=warnings,
        verdict=("The saved estimate no longer holds." if is_worse else verdict, of_columns),
        scored=ScoredRuns(plan, result),
    )


def _with_truths(model: SavedModel, study: Study, table: Table, catalogue: Catalogue) -> Dataset:
    """The rows that have a target, read and weighted as those of a test file are."""
    winner, saved = model.winner, model.result
    assert saved is not None
    like = Dataset(
        x=np.empty((0, 0)),
        y=np.empty(0),
        info=RowInfo(positions=np.arange(0)),
        features=winner.features,
        target=winner.target,
        target_format=Feature(winner.target, notation=table.column(winner.target).notation),
        classes=winner.classes,
        positive=winner.positive,
        weight_column=study.weight,
        non_negative=winner.non_negative,
    )
    time = study.time if saved.applies_to.kind == "times" else None
    study = replace(study, predictions=(), series=(), naive=(), time=time)
    rows = as_test_set(table, model.question, study, like, catalogue)
    if len(rows) < FEWEST_ROWS:
        raise InputError(
            f"Only {counted(len(rows), 'row has', 'rows have')} a {quoted(winner.target)}, which "
            "is too few to check the error. Add rows, or remove that column.",
            "data",
        )
    some = f"{len(rows):,} of " if len(rows) < len(table) else ""
    sentence = (
        f"Checking the winner for {quoted(winner.target)} on "
        f"{some}{counted(len(table), 'new row')}."
    )
    warnings = (Notice(n.code, n.message.removeprefix("In the test file: ")) for n in rows.warnings)
    return replace(rows, warnings=tuple(warnings), framing=Framing(sentence=sentence))


def _predicted(model: SavedModel, rows: Dataset) -> tuple[Floats, Floats | None]:
    predictions = predicting.predict_rows(model.winner, NewRows(x=rows.x, info=rows.info))
    return predictions.values, predictions.threshold


def _verdict(saved: Result, result: Result, plan: Plan) -> tuple[str, bool]:
    """A sentence, and whether the error is clearly worse than the saved estimate.

    It is where the two intervals lie apart. Every check of a run meets the same saved estimate, so
    a test of the difference would warn again and again of a run whose estimate was low by luck.
    """
    assert result.selected and result.selected.held_out
    name, units = plan.metric_name, Units.of(result)
    before = expected_scores(saved).get(name, Estimate(None))
    # In time order, the saved interval already allows for one period differing from the next.
    now = estimate_metric(replace(result.selected.held_out, _periods=None), name, plan, Notices())
    higher = plan.metric.higher_is_better
    ends = (before.low, now.high) if higher else (before.high, now.low)
    if before.value is None or now.value is None or ends[0] is None or ends[1] is None:
        lacking = "These rows give" if ends[1] is None else "The run saved"
        return f"{lacking} no interval for the {units.name}, so there is no verdict.", False
    quantiles = (NormalDist().inv_cdf((1 + each) / 2) for each in (_LEVEL, saved.confidence))
    margin = abs(ends[0] - before.value) + abs(ends[1] - now.value)
    margin *= next(quantiles) / next(quantiles)
    is_worse = (now.value - before.value) * (-1 if higher else 1) > margin
    said = (
        f"On these rows the winner has {score_phrase(units, now)}, where the run expected "
        f"{units.texts(before)[0]}."
    )
    if is_worse:
        return f"{said} That is worse than chance explains.", True
    is_no_worse = (now.value >= before.value) == higher
    return f"{said} That is {'no worse' if is_no_worse else 'within chance'}.", False


def _columns_sentence(saved: Result, shifts: Sequence[Shift], rows: int) -> str:
    if not saved.data.columns:
        return "The run kept no summaries of its columns. Run its study again to check those."
    if rows < FEWEST_ROWS_TO_SHIFT:
        return f"It takes {FEWEST_ROWS_TO_SHIFT} rows to tell whether a column has moved."
    moved = counted(len(shifts), "column has", "columns have") if shifts else "No column has"
    return f"{moved} clearly moved since the training data."


def _beside_the_estimate(
    saved: Result, result: Result, model: SavedModel, predictions: Predictions
) -> DiagnosticResult:
    assert result.selected and result.selected.held_out
    expected, found, values = expected_scores(saved), expected_scores(result), {}
    for name in (name for name in found if name in expected):
        units = Units.of(result, name)
        values[f"{units.name} expected"] = units.of_estimate(expected[name])
        values[f"{units.name} on these rows"] = units.of_estimate(found[name])
    notes = []
    for name, each, note in _by_row(model, predictions):
        values[name] = _mean(each, result.selected.held_out, result.confidence)
        notes.append(note)
    return DiagnosticResult(
        title="Beside the saved estimate",
        question="Does the saved winner still hold on these rows?",
        asked=True,
        is_answer=True,
        finding=Finding(values=values, notes=notes),
    )


def _by_row(model: SavedModel, found: Predictions) -> Iterator[tuple[str, Floats, str]]:
    """What is worth averaging over the rows, each with its name and meaning."""
    winner = model.winner
    if winner.positive is not None and winner.output == "probabilities":
        excess = found.values[:, winner.positive] - (found.truth == winner.positive)
        positive = quoted(winner.classes[winner.positive])
        yield "bias", excess, f"Bias is the mean predicted chance of {positive}, less its share."
    if winner.classes:
        return
    yield "bias", found.values - found.truth, "Bias is the mean prediction, less the mean truth."
    if winner.intervals and len(winner.intervals.ratios) * (1 - _COVERAGE) >= 1:
        low, high = model.question.interval_ends(winner.intervals, found, _COVERAGE)
        inside = ((low <= found.truth) & (found.truth <= high)).astype(np.float64)
        share = f"the share of truths in the {level(_COVERAGE)} prediction intervals"
        yield "coverage", inside, f"Coverage is {share}."


def _mean(values: Floats, rows: PredictionSet, confidence: float) -> Estimate:
    from scipy.special import stdtrit

    summary = summarise_losses(values[np.newaxis], rows.groups, weights=rows.predictions.weights)
    mean, quantile = summary.mean[0], stdtrit(summary.units - 1, (1 + confidence) / 2)
    low, high = mean + np.array([-1, 1]) * quantile * summary.standard_error[0]
    if not low < high:
        return Estimate(finite(mean))
    return Estimate(finite(mean), max(float(low), values.min()), min(float(high), values.max()))
