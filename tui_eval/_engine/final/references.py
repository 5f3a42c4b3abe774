"""Scoring each reference on the candidates' rows, and comparing it with the winner."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tui_eval._core.data.references import PredictionColumn
from tui_eval._core.kinds.evaluator import CROSS_VALIDATION_INFLATION
from tui_eval._core.results.result import ReferenceResult, Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.splitting.splits import Split
from tui_eval._core.support.errors import NotApplicable
from tui_eval._core.support.notice import Notice
from tui_eval._engine.plan.final_methods import BiasCorrected, SetAside, TestFile
from tui_eval._engine.plan.references import Reference, references_of, why_unsuited
from tui_eval._engine.plan.score_only import EveryRow
from tui_eval._engine.resampling.draw_splits import draw_splits
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.scoring.differences import paired_differences
from tui_eval._engine.scoring.estimates import estimate_metric, pooled
from tui_eval._engine.scoring.resampled_scores import held_out_scores
from tui_eval._engine.scoring.threshold_tuning import tune

_NO_ROWS = Estimate(None, note="it predicts none of these rows")


def with_references(result: Result, benchmark: Benchmark, winner: PredictionSet | None) -> Result:
    """Adds each reference's scores to the result, and its difference from `winner`."""
    scored, warnings = [], list(result.warnings)
    for reference in references_of(benchmark.plan):
        if isinstance(reference, Notice):
            warnings.append(reference)
            continue
        scored.append(_Scorer(reference, benchmark).result(result, winner))
        if reference.lag is not None:
            warnings += _no_better_than_naive(scored[-1], reference.lag, result)
    return replace(result, references=tuple(scored), warnings=tuple(dict.fromkeys(warnings)))


class _Scorer:
    def __init__(self, reference: Reference, benchmark: Benchmark) -> None:
        self._reference, self._benchmark, self._plan = reference, benchmark, benchmark.plan
        dataset, column = benchmark.subset.dataset, reference.on_data
        self._predictions = dataset.paired(np.s_[:], column.values[dataset.info.positions], None)
        self._threshold = self._plan.threshold.fixed_for(column.output)
        sensitivity = self._plan.threshold.sensitivity
        if sensitivity is not None and column.output != "labels":
            known = self._predictions.on_rows(column.known[dataset.info.positions])
            self._threshold = float(tune(known.at(np.newaxis), sensitivity)[0])

    def result(self, result: Result, winner: PredictionSet | None) -> ReferenceResult:
        column = self._reference.on_data
        estimates = {
            key: self._estimates(column, self._rows_of(key)) for key in self._plan.evaluators
        }
        if winner is None:
            final = dict.fromkeys(self._plan.metrics, _NO_ROWS)
            return ReferenceResult(name=column.name, estimates=estimates, final=final)
        if winner.source == "test" and self._reference.on_test:
            column = self._reference.on_test
        known = int(column.known[winner.positions].sum())
        return ReferenceResult(
            name=column.name,
            estimates=estimates,
            final=self._estimates(column, winner),
            difference=self._difference(column, winner, result) if known else None,
            rows=known,
            rows_missing=len(winner.positions) - known,
        )

    def _rows_of(self, evaluator: str) -> PredictionSet:
        """The rows that the evaluator tests, each once, or all rows if it keeps no test parts.

        A reference is never refitted, so testing a row again would add nothing.
        """
        subset, split_set = self._benchmark.subset, self._benchmark.split_sets.get(evaluator)
        if split_set is None or split_set.overlapping:
            split_set = draw_splits(subset, EveryRow())
        elif len(rows := np.unique(split_set.tested_rows)) > split_set.repeats[0].stop:
            split_set = SplitSet(subset.population, [Split(test=rows)], EveryRow(), split_set.seed)
        predictions = self._predictions.on_rows(split_set.tested_rows)
        return split_set.prediction_set(predictions, "labels", subset.dataset.info.positions)

    def _on(self, column: PredictionColumn, rows: PredictionSet) -> PredictionSet:
        """The column's predictions for those of these rows that it has."""
        rows = rows.on_rows(column.known[rows.positions])
        has_threshold = self._threshold is not None and self._plan.dataset.positive is not None
        predictions = replace(
            rows.predictions,
            values=column.values[rows.positions],
            threshold=np.array(self._threshold) if has_threshold else None,
        )
        return replace(rows, predictions=predictions, output=column.output)

    def _estimates(self, column: PredictionColumn, rows: PredictionSet) -> dict[str, Estimate]:
        plan = self._plan
        if not column.known[rows.positions].any():
            return dict.fromkeys(plan.metrics, _NO_ROWS)
        own = self._on(column, rows)
        return {
            name: Estimate(None, note=reason)
            if (reason := why_unsuited(column, metric.instance, plan))
            else estimate_metric(own, name, plan, self._benchmark.notices)
            for name, metric in plan.metrics.items()
        }

    def _difference(
        self, column: PredictionColumn, winner: PredictionSet, result: Result
    ) -> Estimate | None:
        plan, metric = self._plan, self._plan.metric
        on_test_rows = plan.study.score_only or isinstance(plan.final.instance, SetAside | TestFile)
        guard = self._benchmark.notices.guard(plan.metrics[plan.metric_name])
        with contextlib.suppress(NotApplicable), guard:
            (found,) = paired_differences(
                pooled(self._on(column, winner), metric),
                pooled(winner.on_rows(column.known[winner.positions]), metric),
                tail=(1 - plan.study.confidence) / 2,
                inflation=1.0 if on_test_rows else CROSS_VALIDATION_INFLATION,
            )
            correction = _correction(result, winner, self._benchmark)
            value, low, high = (
                None if end is None else end - correction
                for end in (found.value, found.low, found.high)
            )
            return Estimate(value, low, high)
        return None


def _correction(result: Result, winner: PredictionSet, benchmark: Benchmark) -> float:
    """What the bias correction added to the winner's score. The differences must include it."""
    assert result.selected is not None and result.winner is not None
    plan = benchmark.plan
    if result.selected.final is None or not isinstance(plan.final.instance, BiasCorrected):
        return 0.0
    final = result.selected.final.metrics[plan.metric_name].value
    if len(winner.positions) < (result.rows_scored or 0):
        # `winner` holds only the first of several repeats. Its score would add the luck of which
        # rows those are, so the score over all repeats is used.
        if final == result.winner.estimate(plan.select_by, plan.metric_name).value:
            return 0.0  # A lone candidate keeps its evaluator's score, uncorrected.
        chosen = plan.candidates[result.selected.index]
        own = held_out_scores(benchmark, [chosen], benchmark.selecting).item()
    else:
        own = float(pooled(winner, plan.metric).scores()[0])
    return 0.0 if final is None else final - own


def _no_better_than_naive(naive: ReferenceResult, lag: int, result: Result) -> Iterator[Notice]:
    difference, higher = naive.difference, result.metric.higher_is_better
    if (
        difference is None
        or difference.value is None
        or difference.is_worse(higher_is_better=higher)
    ):
        return
    loses = difference.is_worse(higher_is_better=not higher)
    yield Notice(
        "no-better-than-naive",
        f"By {result.metric.name}, the winner {'loses to' if loses else 'cannot be told from'} "
        f"repeating the target of {'the time before' if lag == 1 else f'{lag:,} times earlier'}. "
        "That reference knows earlier values that the models do not. To forecast from them, pass "
        "--horizon. If they come too late to be used, pass a longer lag to --naive.",
    )
