"""Warnings about a finished study, each saying what to do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.study.options import spell
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import first_and_rest, without_exponents
from tui_eval._engine.final.option_warnings import option_warnings
from tui_eval._engine.final.prediction_warnings import prediction_warnings
from tui_eval._engine.plan import defaults
from tui_eval._engine.plan.plan import Candidate
from tui_eval._engine.plan.threshold import Threshold
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.pooling import has_one_class_folds
from tui_eval._engine.scoring.resampled_scores import held_out_scores
from tui_eval._engine.selection.select import Selection
from tui_eval._engine.selection.ties import cannot_beat, is_no_worse


def result_warnings(selection: Selection, result: Result) -> tuple[Notice, ...]:
    """All warnings: those about the data, then about the result, then from plugins."""
    benchmark, winner, baseline = selection.benchmark, selection.winner, selection.baseline
    return (
        *result.warnings,
        *_failed(result.candidates),
        *_not_converged(benchmark),
        *_no_better_than_baseline(benchmark, result, winner, baseline),
        *prediction_warnings(benchmark, result),
        *_memoriser(benchmark),
        *_pooled_auc(benchmark),
        *_grid_edge(winner, result),
        *option_warnings(benchmark.plan),
        *_not_applicable(result),
        *benchmark.notices.collected(),
    )


def _failed(rows: Sequence[CandidateResult]) -> Iterator[Notice]:
    if failed := [row for row in rows if row.status == "failed"]:
        yield Notice(
            "failed-candidates",
            f"{_some([row.label for row in failed])} failed ({failed[0].reason}). "
            "The others were compared as usual. Leave out the settings that cannot be fitted.",
        )


def _not_converged(benchmark: Benchmark) -> Iterator[Notice]:
    if labels := [c.family.label for c, fit in benchmark.sound_full_fits() if not fit.converged]:
        yield Notice(
            "not-converged",
            f"{_some(labels)} did not converge, as happens when classes are separable or "
            "a penalty is weak. Penalise more, and do not interpret the coefficients.",
        )


def _no_better_than_baseline(
    benchmark: Benchmark, result: Result, winner: Candidate, baseline: Candidate
) -> Iterator[Notice]:
    method = next(
        (key for key in (result.select_by, *benchmark.split_sets) if key in benchmark.split_sets),
        None,
    )
    # A moved threshold accepts more errors on purpose, which the baseline does not.
    plan = benchmark.plan
    is_moved = plan.threshold != Threshold() and plan.metric_name != defaults.COST
    if method is None or (is_moved and plan.metric.needs == "labels"):
        return
    is_close = cannot_beat(benchmark, method, winner, baseline)
    if is_close or _final_is_no_better(benchmark, result, method, baseline):
        if shown := result.baseline.difference:
            loses = shown.is_worse(higher_is_better=not result.metric.higher_is_better)
        else:
            loses = is_close and not is_no_worse(benchmark, method, winner, baseline, comparisons=2)
        verdict = "loses to" if loses else "is not clearly better than"
        ranking = "; with a rare class, judge the ranking with --metric auc"
        lacking = "predictions" if result.is_score_only else "features"
        by_labels = result.task == "classification" and benchmark.plan.metric.needs == "labels"
        yield Notice(
            "no-better-than-baseline",
            f"The winner {verdict} the {result.baseline_name}, which uses no column. "
            f"Look for better {lacking} or more rows{ranking if by_labels else ''}.",
        )


def _final_is_no_better(
    benchmark: Benchmark, result: Result, method: str, baseline: Candidate
) -> bool:
    final = result.selected and result.selected.final
    ours = final.metrics[result.metric.name].value if final else None
    theirs = result.baseline.estimate(method, result.metric.name).value
    # Test rows may be harder than those on which the baseline was scored.
    if ours is None or theirs is None or (final and final.method in ("test", "holdout")):
        return False
    if result.winner and ours != result.winner.estimate(method, result.metric.name).value:
        # The final estimate pools the held-out rows, which the evaluator may not.
        theirs = held_out_scores(benchmark, [baseline], benchmark.split_sets[method]).item()
    return ours <= theirs if result.metric.higher_is_better else ours >= theirs


def _memoriser(benchmark: Benchmark) -> Iterator[Notice]:
    plan = benchmark.plan
    evaluator = plan.evaluators.get(plan.select_by)
    if evaluator is None or not evaluator.instance.optimistic:
        return
    memorisers = [
        candidate.family.label
        for candidate, fit in benchmark.sound_full_fits()
        if candidate.traits.memorises or fit.summary.training_error == 0
    ]
    if memorisers or plan.select_by not in plan.resamplings:
        yield Notice(
            "memoriser",
            f"{plan.select_by} scores rows that the models were fitted on, so it favours "
            f"{_some(memorisers) if memorisers else 'the most flexible'} however "
            "wrong on new rows. Select by an evaluator that scores held-out rows only.",
        )


def _pooled_auc(benchmark: Benchmark) -> Iterator[Notice]:
    names = [name for name, m in benchmark.plan.metrics.items() if m.instance.needs == "scores"]
    for key, split_set in benchmark.split_sets.items() if names else ():
        if not split_set.overlapping and has_one_class_folds(split_set):
            yield Notice(
                "pooled-auc",
                f"Most folds of {key} hold one class, so it pools the scores of different fits, "
                f"which biases {' and '.join(names)} down. Use fewer and larger folds, as with "
                "'kfold folds=5'.",
            )


def _grid_edge(winner: Candidate, result: Result) -> Iterator[Notice]:
    def score(row: CandidateResult) -> float | None:
        return row.estimate(result.select_by, result.metric.name).value

    best = score(result.candidates[winner.index])
    own = [row for row in result.candidates if row.grid == winner.grid and row.status != "failed"]
    of_steps = {f"{s.name}.{key}": o for s in winner.family.steps for key, o in s.simpler.items()}
    for name, option in {**of_steps, **winner.family.simpler}.items():
        value = result.candidates[winner.index].options[name]
        tried = {v for row in own if isinstance(v := row.options.get(name), int | float)}
        is_at_limit = value in (option.minimum, option.maximum)
        if len(tried) < 3 or not isinstance(value, int | float) or is_at_limit:
            continue
        # Where another value scores the same, the curve is flat and more of it would not help.
        is_flat = any(row.options.get(name) != value and score(row) == best for row in own)
        if value in (min(tried), max(tried)) and not is_flat:
            side, beyond = ("lowest", "lower") if value == min(tried) else ("highest", "higher")
            yield Notice(
                "grid-edge",
                f"The winner has the {side} {name} tried ({without_exponents(spell(value, 4))}). "
                f"A {beyond} one may be better: try some with --model.",
            )


def _not_applicable(result: Result) -> Iterator[Notice]:
    gaps: dict[tuple[str, str], list[str]] = {}
    for row in result.candidates:
        found = {f"{m} by {key}": e for key, by in row.estimates.items() for m, e in by.items()}
        for what, estimate in (found | dict(row.criteria)).items():
            if estimate.note and estimate.low is None:
                gaps.setdefault((what, estimate.note), []).append(row.label)
    if result.selected and result.selected.final:
        for metric, estimate in result.selected.final.metrics.items():
            if estimate.note and estimate.low is None:
                gaps[f"The final {metric}", estimate.note] = ["the winner"]
    for (what, note), labels in gaps.items():
        yield Notice(
            "not-applicable",
            f"{what} could not be given in full for {_some(labels)}: {note.rstrip('.')}. "
            "Go by the other scores there.",
        )


def _some(labels: list[str]) -> str:
    return without_exponents(first_and_rest(labels))
