"""Setting the winners of saved runs side by side, on the rows that they all held out.

A winner's held-out score flatters it, as it was picked on those rows. So each run's scores move by
that run's own correction: its final estimate, less the score of its held-out predictions.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tui_eval._core.kinds.metric import Metric
from tui_eval._core.kinds.rule import Rule, Standings
from tui_eval._core.results.result import CandidateResult, FinalEstimate, Result
from tui_eval._core.scores.estimate import Estimate, finite
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.support.errors import InputError, RunFailed
from tui_eval._core.support.notice import Notice
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.scoring.differences import inflation_of_folds
from tui_eval._host.catalogue import Catalogue
from tui_eval._report.names import short_name
from tui_eval._report.sentences import score_phrase
from tui_eval._report.units import Units
from tui_eval._workflow.saved_runs.pairing import have_the_same_splits, paired
from tui_eval._workflow.saved_runs.saved_run import SavedRun, expected_scores
from tui_eval._workflow.saved_runs.scoring import (
    ScoredRuns,
    WinnerPredictions,
    metric_specs,
    scored,
    scoring_plan,
)


@dataclass(frozen=True)
class _Corrected(Rule):
    winner: int

    def choose(self, standings: Standings) -> int:
        return self.winner

    def describe(self) -> str:
        return "The run with the best score, after its own correction for having picked a winner,"


def open_runs(directories: Sequence[str]) -> list[SavedRun]:
    if len(directories) < 2:
        raise InputError("Name at least two saved runs to compare.")
    runs = [SavedRun.open(directory) for directory in directories]
    if len({run.folder.resolve() for run in runs}) < len(runs):
        raise InputError("A run is named twice. Name each folder once.")
    return runs


def compare_runs(runs: Sequence[SavedRun], catalogue: Catalogue) -> ScoredRuns:
    """Raises `InputError`, with the cause, for runs that answer different questions."""
    dataset, shared = paired(runs)
    contenders = [
        WinnerPredictions(run.name, own.predictions, own.output)
        for run, own in zip(runs, shared, strict=True)
    ]
    plan = scoring_plan(dataset, contenders, _metrics(runs, catalogue), runs[-1].result, catalogue)
    corrections = [_corrections(run, plan, catalogue) for run in runs]
    scores = [
        plan.metric.score(own.predictions) + correction.get(plan.metric_name, 0)
        for own, correction in zip(shared, corrections, strict=True)
    ]
    losses = np.nan_to_num(
        np.array(scores) * (-1 if plan.metric.higher_is_better else 1), nan=np.inf
    )
    plan = replace(plan, rule=replace(plan.rule, instance=_Corrected(int(losses.argmin()))))
    result = _with_corrections(scored(plan), plan, runs, corrections)
    winners = (f'In "{run.name}" the winner is {_winner(run)}.' for run in runs)
    reason = " ".join([*winners, "Each score allows for its run having picked the best."])
    result = replace(
        result,
        applies_to=replace(runs[-1].result.applies_to, reason=reason),
        warnings=(*result.warnings, *_other_splits(runs, shared)),
    )
    return ScoredRuns(plan, result)


def beside_earlier(earlier: Path, folder: Path, catalogue: Catalogue) -> str:
    """How the run in a folder compares with the one that it replaced, in a sentence or two."""
    try:
        runs = [SavedRun.open(earlier, "the earlier run"), SavedRun.open(folder, "this run")]
        result = compare_runs(runs, catalogue).result
    except (InputError, RunFailed) as error:
        _, refused, cause = str(error).partition("cannot be compared: ")
        return f"This run cannot be compared with them: {cause}" if refused else ""
    assert result.winner is not None
    units, other = Units.of(result), result.candidates[1 - result.winner.index]
    before, now = (row.estimate(result.select_by, result.metric.name) for row in result.candidates)
    verdict = "better than" if other.index == 0 else "worse than"
    verdict = "not clearly different from" if other.tied else f"clearly {verdict}"
    return (
        f"This run is {verdict} the earlier one on the same rows: {score_phrase(units, now)}, "
        f"against {units.texts(before)[0]}."
    )


def _winner(run: SavedRun) -> str:
    assert run.result.winner is not None
    return short_name(run.result.winner)


def _metrics(runs: Sequence[SavedRun], catalogue: Catalogue) -> list[str]:
    """The last run's first. Only those that all the runs have are corrected in all."""
    each = [metric_specs(run.study, run.result, catalogue) for run in reversed(runs)]
    common = [spec for spec in each[0].values() if all(spec in own.values() for own in each)]
    return common or list(dict.fromkeys([*each[0].values(), *each[-1].values()]))


def _corrections(run: SavedRun, plan: Plan, catalogue: Catalogue) -> dict[str, float]:
    """By metric, what its final estimate adds to the score of its held-out predictions."""
    expected, own = expected_scores(run.result), run.predictions.held_out.predictions
    specs, found = metric_specs(run.study, run.result, catalogue), {}
    for name, metric in plan.metrics.items():
        if name in expected and specs.get(name) == metric.spec:
            found[name] = finite((expected[name].value or 0) - metric.instance.score(own)) or 0.0
    return found


def _with_corrections(
    result: Result, plan: Plan, runs: Sequence[SavedRun], corrections: Sequence[Mapping[str, float]]
) -> Result:
    assert result.selected is not None
    best, name, method = result.selected.index, plan.metric_name, result.select_by
    # Models that were fitted on each other's test rows differ by more than columns do.
    finals = (run.result.selected and run.result.selected.final for run in runs)
    on_test_rows = all(final and final.kind.on_test_rows for final in finals)
    inflation = 1.0 if on_test_rows else inflation_of_folds(plan.metric)

    def corrected(row: CandidateResult, own: Mapping[str, float]) -> CandidateResult:
        gap = own.get(name, 0) - corrections[best].get(name, 0)
        difference = row.difference and _moved(row.difference, gap, inflation)
        if row.index < 0:
            return replace(row, difference=difference)
        is_whole = len(runs[row.index].predictions.keys) == len(plan.dataset)
        saved = expected_scores(runs[row.index].result) if is_whole else {}
        estimates = {
            key: saved[key]
            if key in own and key in saved
            else _within(_moved(each, own.get(key, 0)), plan.metrics[key].instance, plan)
            for key, each in row.estimates[method].items()
        }
        higher = plan.metric.higher_is_better
        tied = not (difference and difference.is_worse(higher_is_better=higher))
        return replace(row, estimates={method: estimates}, difference=difference, tied=tied)

    rows = tuple(map(corrected, result.candidates, corrections))
    final = FinalEstimate(method=plan.final.name, metrics=rows[best].estimates[method])
    return replace(
        result,
        candidates=rows,
        baseline=corrected(result.baseline, {}),
        selected=replace(result.selected, final=final),
    )


def _moved(estimate: Estimate, by: float, inflation: float = 1.0) -> Estimate:
    if (value := estimate.value) is None:
        return estimate
    low, high = (
        None if end is None else value + by + (end - value) * inflation
        for end in (estimate.low, estimate.high)
    )
    return replace(estimate, value=value + by, low=low, high=high)


def _within(estimate: Estimate, metric: Metric, plan: Plan) -> Estimate:
    lowest, highest = metric.limits(len(plan.dataset.classes))
    value, low, high = (
        None if part is None else min(max(part, lowest), highest)
        for part in (estimate.value, estimate.low, estimate.high)
    )
    return replace(estimate, value=value, low=low, high=high)


def _other_splits(runs: Sequence[SavedRun], shared: Sequence[PredictionSet]) -> Iterator[Notice]:
    if not have_the_same_splits(runs, shared):
        yield Notice(
            "different-splits",
            "The runs split the rows differently, so some of the difference is the luck of the "
            "splits. For a closer comparison, run them with the same --evaluator and --seed.",
        )
