"""The leaderboard: each candidate's estimates and criteria, as a row of the table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tui_eval._core.kinds.criterion import CriterionContext
from tui_eval._core.kinds.metric import require_output
from tui_eval._core.results.result import CandidateResult, StepResult
from tui_eval._core.scores.estimate import Estimate, finite
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import NotApplicable
from tui_eval._engine.plan.plan import Candidate
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.resample_result import ResampleResult


def blank_row(candidate: Candidate) -> CandidateResult:
    family = candidate.family
    return CandidateResult(
        index=candidate.index,
        family=family.name,
        params=family.params,
        label=family.label,
        steps=tuple(StepResult(step.name, step.params) for step in family.steps),
        grid=candidate.grid,
    )


def changed_rows(benchmark: Benchmark) -> list[CandidateResult]:
    """Partial rows for the candidates that have new fits since the last call."""
    changed, benchmark.changed = sorted(benchmark.changed, key=lambda c: c.index), set()
    with benchmark.previewing():
        return score_rows(benchmark, changed) if changed else []


def score_rows(
    benchmark: Benchmark, candidates: Sequence[Candidate], *, intervals: bool = True
) -> list[CandidateResult]:
    plan = benchmark.plan
    estimates = {
        key: {
            metric: estimates_by(benchmark, candidates, key, metric, intervals)
            for metric in plan.metrics
        }
        for key in plan.evaluators
    }
    criteria = {key: _criterion(benchmark, candidates, key) for key in plan.criteria}

    def row_of(candidate: Candidate) -> CandidateResult:
        row, (done, total) = blank_row(candidate), benchmark.progress(candidate)
        if benchmark.has_failed(candidate):
            return replace(row, status="failed", reason=benchmark.failure(candidate))
        if candidate in benchmark.dropped:
            return replace(row, status="dropped", splits_done=done, splits_total=total)
        if members := benchmark.members.get(candidate):
            done, weights = total, tuple((each.index, weight) for each, weight in members.items())
            first, *others = members
            which = f"of {len(members)}" if others else f"= {first.family.label}"
            row = replace(row, members=weights, label=f"{row.label} {which}")
        fit = benchmark.full_fits.get(candidate)
        scores = fit.scores if fit else dict.fromkeys(plan.metrics, np.nan)
        return replace(
            row,
            status="ok" if benchmark.is_complete(candidate, None) and done == total else "running",
            splits_done=done,
            splits_total=total,
            threshold=benchmark.thresholds[candidate],
            estimates={
                key: {metric: found[candidate] for metric, found in by_metric.items()}
                for key, by_metric in estimates.items()
            },
            criteria={key: found[candidate] for key, found in criteria.items()},
            training={metric: finite(score) for metric, score in scores.items()},
            dof=fit.summary.dof if fit else None,
            true_error=fit.true_error if fit else None,
            curve=fit.curve if fit else None,
            extras=fit.extras if fit else {},
        )

    return [row_of(candidate) for candidate in candidates]


def estimates_by(
    benchmark: Benchmark,
    candidates: Sequence[Candidate],
    key: str,
    metric: str,
    intervals: bool = True,
) -> dict[Candidate, Estimate]:
    evaluator, split_set = benchmark.plan.evaluators[key], benchmark.split_sets.get(key)
    found: dict[Candidate, Estimate] = {}
    for batch in benchmark.batches(candidates, split_set):
        if batch[0].combiner and (reason := benchmark.plan.why_not_pooled(key)):
            found |= dict.fromkeys(batch, Estimate(None, note=f"{reason}, as a blend needs"))
            continue
        if split_set is not None and not benchmark.splits_done(batch[0], split_set):
            found |= dict.fromkeys(batch, Estimate(None))
            continue
        try:
            evidence = evidence_of(benchmark, batch, key, metric)
            evidence.gives_intervals = intervals
            with benchmark.notices.guard(evaluator):
                estimates = evidence.finish(evaluator.instance.estimate(evidence), len(batch))
            found.update(zip(batch, estimates, strict=True))
        except NotApplicable as reason:
            found |= dict.fromkeys(batch, Estimate(None, note=str(reason)))
    return found


def evidence_of(
    benchmark: Benchmark, batch: Sequence[Candidate], key: str, metric: str
) -> ResampleResult:
    plan, split_set = benchmark.plan, benchmark.split_sets.get(key)
    classes = len(plan.dataset.classes)
    require_output(batch[0].traits.output, plan.metrics[metric].instance, classes)
    fits = [benchmark.full_fits.get(candidate) for candidate in batch]

    def no_information() -> Floats:
        losses = np.array([f.no_information.get(metric, np.nan) if f else np.nan for f in fits])
        if fits[0] and np.isnan(losses).all():
            raise NotApplicable("the metric has no no-information rate")
        return losses

    def tallied() -> Floats:
        if split_set is None:
            raise NotApplicable("an evaluator with no resampling has no tallies")
        return benchmark.entry(batch, split_set, metric, plan.evaluators[key])

    return ResampleResult(
        metric=plan.metrics[metric].instance,
        confidence=plan.study.confidence,
        classes=classes,
        complete=benchmark.is_complete(batch[0], split_set),
        held_out=None if split_set is None else benchmark.held_out(batch, split_set, metric),
        interval=plan.intervals[metric],
        notices=benchmark.notices,
        training_scores=lambda: np.array([f and f.scores.get(metric) for f in fits], np.float64),
        no_information_losses=no_information,
        tallies=tallied,
        for_next_period=plan.study.interval is None,
    )


def _criterion(
    benchmark: Benchmark, candidates: Sequence[Candidate], key: str
) -> dict[Candidate, Estimate]:
    named = benchmark.plan.criteria[key]
    context = CriterionContext(
        confidence=benchmark.plan.study.confidence, warn=benchmark.notices.warn
    )
    fits = benchmark.full_fits
    peers = [fit.summary for _, fit in benchmark.sound_full_fits()]
    try:
        with benchmark.notices.guard(named):
            criterion = named.instance.prepare(peers)
    except NotApplicable as reason:
        return dict.fromkeys(candidates, Estimate(None, note=str(reason)))

    def score(candidate: Candidate) -> Estimate:
        if candidate not in fits:
            note = "a blend has no single fit to judge" if candidate.combiner else None
            return Estimate(None, note=note)
        try:
            with benchmark.notices.guard(named):
                value = finite(criterion.score(fits[candidate].summary, context))
        except NotApplicable as reason:
            return Estimate(None, note=str(reason))
        return Estimate(value, note="undefined for this fit" if value is None else None)

    return {candidate: score(candidate) for candidate in candidates}
