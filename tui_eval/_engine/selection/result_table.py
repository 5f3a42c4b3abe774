"""The result before any fit, and once a winner is chosen."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tui_eval._core.kinds.evaluator import Evaluator
from tui_eval._core.results.result import MetricSummary, Result, Selected
from tui_eval._engine.plan.baseline import baseline_for
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.applies_to import applies_to
from tui_eval._engine.resampling.subset import RowSubset
from tui_eval._engine.scoring.leaderboard import blank_row
from tui_eval._engine.selection.select import Selection
from tui_eval._engine.selection.selector import Selector
from tui_eval._engine.selection.ties import compared_rows
from tui_eval._host.configured import Configured


def blank_result(plan: Plan, subset: RowSubset) -> Result:
    metrics = {name: named.instance for name, named in plan.metrics.items()}
    return Result(
        task=plan.dataset.task,
        metrics=tuple(
            MetricSummary(
                name=name,
                higher_is_better=metric.higher_is_better,
                is_share=metric.needs == "labels" and (metric.lowest, metric.highest) == (0, 1),
            )
            for name, metric in metrics.items()
        ),
        evaluators={key: _set_options(each).spec for key, each in plan.evaluators.items()},
        criteria={key: criterion.spec for key, criterion in plan.criteria.items()},
        select_by=plan.select_by,
        rule=plan.rule.name,
        confidence=plan.study.confidence,
        seed=plan.study.seed,
        data=plan.dataset.summary(),
        applies_to=applies_to(plan),
        baseline=blank_row(baseline_for(plan, subset.dataset)),
        candidates=tuple(map(blank_row, plan.candidates)),
        warnings=(
            *plan.dataset.warnings,
            *(plan.test.warnings if plan.test else ()),
            *plan.warnings,
        ),
    )


def with_selection(result: Result, selection: Selection) -> Result:
    benchmark, rows = selection.benchmark, selection.rows
    *candidates, baseline = compared_rows(selection)
    split_set = benchmark.split_sets.get(result.select_by)
    return replace(
        result,
        rows_scored=_rows_scored(selection),
        splits_scored=None if split_set is None else len(split_set),
        baseline=baseline,
        candidates=tuple(candidates),
        selected=Selected(index=selection.winner.index, final=None, confusion=None),
        picks={
            method: Selector(benchmark, rows, method).choose()
            for method in (*result.evaluators, *result.criteria)
        },
    )


def _set_options(evaluator: Configured[Evaluator]) -> Configured[Evaluator]:
    """The evaluator without its unset options, so that adding one changes no printed spec."""
    params = evaluator.params.items()
    return replace(
        evaluator, params={k: v for k, v in params if v is not None or k in evaluator.named}
    )


def _rows_scored(selection: Selection) -> int | None:
    split_set = selection.benchmark.split_sets.get(selection.benchmark.plan.select_by)
    if split_set is None:
        return None
    return int(np.count_nonzero(split_set.times_tested(len(split_set))))
