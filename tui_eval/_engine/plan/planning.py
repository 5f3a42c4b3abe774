"""Turning a study's options and specs into a plan."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.kinds.interval import Interval
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.splitting.splits import Split
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError, as_input_error
from tui_eval._core.support.text import first_and_rest
from tui_eval._data.dataset.matrix import without_codes
from tui_eval._engine.plan import defaults, score_only
from tui_eval._engine.plan.blends import blend_candidate
from tui_eval._engine.plan.checks import check_conflicts, check_numbers, why_no_correction
from tui_eval._engine.plan.costs import costs_among, with_costs
from tui_eval._engine.plan.final_methods import FINAL_METHODS, FinalMethod, TestFile
from tui_eval._engine.plan.forecast_checks import check_origins
from tui_eval._engine.plan.methods import build_methods, resamplings_of, selecting_key
from tui_eval._engine.plan.plan import Candidate, Plan, data_shape
from tui_eval._engine.plan.references import check_references
from tui_eval._engine.plan.size_limits import check_size
from tui_eval._engine.plan.spelling_out import is_never_negative, spelt_out
from tui_eval._engine.plan.threshold import threshold_of
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.configured import Configured
from tui_eval._host.diagnostic_specs import NONE, plan_diagnostics
from tui_eval._host.spec_syntax import check_grid_size
from tui_eval._host.specs import build_combiner, build_grid, build_method


def make_plan(
    dataset: Dataset,
    study: Study,
    catalogue: Catalogue,
    *,
    splits: Sequence[Split] | None = None,
    test: Dataset | None = None,
) -> Plan:
    """Raises `InputError`, with the field at fault, for anything that can be told in advance."""
    check_numbers(study)
    asked, (study, warnings) = study, spelt_out(study, dataset, catalogue)
    dataset = with_usable_features(dataset, study, catalogue)
    if study.non_negative and is_never_negative(dataset):
        dataset = replace(dataset, non_negative=True)
    evaluators = build_methods(study.evaluators, "evaluator", catalogue)
    if study.score_only:
        score_only.check_nothing_to_fit(study)
        evaluators = score_only.column_evaluators(dataset)
    criteria = build_methods(study.criteria, "criterion", catalogue)
    metrics = _metrics(dataset, study, catalogue)
    costs = costs_among(metrics.values())
    rule = build_method(study.rule or defaults.RULE, "rule", catalogue)
    search = build_method(study.search or defaults.SEARCH, "search", catalogue)
    plan = Plan(
        study=study,
        asked=asked,
        dataset=dataset,
        candidates=_candidates(dataset, study, catalogue),
        evaluators=evaluators,
        resamplings=resamplings_of(evaluators),
        criteria=criteria,
        metrics=metrics,
        intervals={
            key: _interval(metric.instance, dataset, study, catalogue)
            for key, metric in metrics.items()
        },
        select_by=selecting_key(study.select_by, evaluators | criteria),
        search=search,
        rule=rule,
        threshold=threshold_of(dataset, study, costs.break_even if costs else None),
        costs=costs,
        final=Configured("test", TestFile(), {}),
        test=test,
        given_splits=splits,
        plugin_files=catalogue.files,
        warnings=warnings,
        diagnostics=plan_diagnostics(
            (*study.diagnostics, *[NONE] * (not dataset.framing.has_usual_diagnostics)),
            [defaults.BY_DIAGNOSTIC] if study.by else [],
            dataset.task,
            catalogue,
            has_text=any(feature.words for feature in dataset.features),
        ),
    )
    if plan.keeps_order and dataset.info.times is None:
        plan = replace(plan, dataset=replace(dataset, in_file_order=True))
    if test is None:
        plan = replace(plan, final=_final(plan))
    check_origins(plan)
    check_conflicts(plan)
    check_references(plan)
    check_size(plan)
    return plan


def with_usable_features(dataset: Dataset, study: Study, catalogue: Catalogue) -> Dataset:
    """The dataset, with many-level categories and free text only if a candidate takes those."""
    coded = [feature.name for feature in dataset.features if feature.coded]
    texts = [feature.name for feature in dataset.features if feature.words]
    if not coded and not texts:
        return dataset
    study, _ = spelt_out(study, dataset, catalogue)
    traits = [each.traits for each in _candidates(dataset, study, catalogue)]
    if not any(each.text for each in traits) and not (dataset := dataset.without_text()).features:
        raise InputError(
            f"No column is left to predict from: {first_and_rest(texts)} is free text. Put the "
            "step text before these models, as in 'text | linear'.",
            "models",
        )
    if not coded or any(each.codes for each in traits):
        return dataset
    if not (dataset := without_codes(dataset)).features:
        raise InputError(
            f"No column is left to predict from: {first_and_rest(coded)} has too many values for "
            "these models. Put target-encode before them, as in 'target-encode | linear'. A column "
            "named in --features is always used.",
            "features",
        )
    return dataset


def _candidates(dataset: Dataset, study: Study, catalogue: Catalogue) -> tuple[Candidate, ...]:
    if study.score_only:
        return score_only.column_candidates(dataset)
    shape = data_shape(dataset)
    candidates: list[Candidate] = []
    ends_of_rounds = list(accumulate(study.rounds))
    for grid, spec in enumerate(study.models):
        round_ = bisect_right(ends_of_rounds, grid)
        with as_input_error("models", f'In "{spec}"'):
            if combiner := build_combiner(spec, catalogue):
                blend = blend_candidate(len(candidates), grid, combiner)
                candidates.append(replace(blend, round=round_))
                continue
            for family in build_grid(spec, catalogue, shape):
                traits = family.instance.traits()
                if dataset.task not in traits.tasks:
                    raise ValueError(_wrong_task(family.label, dataset))
                candidates.append(Candidate(len(candidates), grid, family, traits, round_))
            check_grid_size(len(candidates))
    return tuple(candidates)


def _wrong_task(name: str, dataset: Dataset) -> str:
    return (
        f'{name} is not for {dataset.task}, which is the task for "{dataset.target}". '
        "Choose another, or set --task."
    )


def _metrics(dataset: Dataset, study: Study, catalogue: Catalogue) -> dict[str, Configured[Metric]]:
    with as_input_error("threshold"):
        metrics = build_methods(with_costs(study.metrics, study, catalogue), "metric", catalogue)
    if dataset.positive is None and costs_among(metrics.values()):
        raise InputError(f'Costs need a target of two classes, unlike "{dataset.target}".', "cost")
    for name, metric in metrics.items():
        if dataset.task not in metric.instance.tasks:
            raise InputError(_wrong_task(f"The metric {name}", dataset), "metrics")
    return metrics


def _interval(
    metric: Metric, dataset: Dataset, study: Study, catalogue: Catalogue
) -> Configured[Interval]:
    default = defaults.PAIRS_INTERVAL if metric.has_pairs() else defaults.RESAMPLED_INTERVAL
    if metric.has_losses(len(dataset.classes)):
        default = defaults.RATE_INTERVAL if metric.rate else defaults.LOSS_INTERVAL
    return build_method(study.interval or catalogue.own(default, "interval"), "interval", catalogue)


def _final(plan: Plan) -> Configured[FinalMethod]:
    if plan.study.score_only:
        return score_only.column_final(plan)
    default = "nested" if why_no_correction(plan) else "bias-corrected"
    return build_method(plan.study.final or default, "final", FINAL_METHODS)
