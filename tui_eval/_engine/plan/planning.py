"""Turning a study's words into a plan, and refusing what cannot run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tui_eval._core.dataset import Dataset
from tui_eval._core.errors import InputError, as_input_error, suggest
from tui_eval._core.kinds import Kind
from tui_eval._core.kinds.interval import Interval
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.splits import Resampling, Split
from tui_eval._core.study import Study
from tui_eval._core.text import first_and_rest
from tui_eval._data.dataset.matrix import without_codes
from tui_eval._engine.plan import defaults, score_only
from tui_eval._engine.plan.blends import blend_candidate, blendable
from tui_eval._engine.plan.costs import Costs, costs_among, with_costs
from tui_eval._engine.plan.final_methods import FINAL_METHODS, BiasCorrected, FinalMethod, TestFile
from tui_eval._engine.plan.plan import Candidate, Plan, data_shape
from tui_eval._engine.plan.references import check_references
from tui_eval._engine.plan.size import check_size
from tui_eval._engine.plan.threshold import Threshold
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.spec_syntax import check_grid_size
from tui_eval._host.specs import Configured, build_combiner, build_grid, build_method, build_setting


def make_plan(
    dataset: Dataset,
    study: Study,
    catalogue: Catalogue,
    *,
    splits: Sequence[Split] | None = None,
    test: Dataset | None = None,
) -> Plan:
    """Raises `InputError`, with the field at fault, for anything that can be told in advance."""
    _check_numbers(study)
    dataset = with_usable_features(dataset, study, catalogue)
    evaluators = _methods(study.evaluators or [defaults.EVALUATOR], "evaluator", catalogue)
    if study.score_only:
        score_only.check_nothing_to_fit(study)
        evaluators = score_only.column_evaluators(dataset)
    criteria = _methods(study.criteria, "criterion", catalogue)
    metrics = _metrics(dataset, study, catalogue)
    costs = costs_among(metrics.values())
    with as_input_error("rule"):
        rule = build_method(study.rule or defaults.RULE, "rule", catalogue)
    with as_input_error("search"):
        search = build_method(study.search or defaults.SEARCH, "search", catalogue)
    plan = Plan(
        study=study,
        dataset=dataset,
        candidates=_candidates(dataset, study, catalogue),
        evaluators=evaluators,
        resamplings=_resamplings(evaluators),
        criteria=criteria,
        metrics=metrics,
        intervals={
            key: _interval(metric.instance, dataset, study, catalogue)
            for key, metric in metrics.items()
        },
        select_by=_selector(study.select_by, evaluators | criteria),
        search=search,
        rule=rule,
        threshold=_threshold(dataset, study, costs),
        costs=costs,
        final=Configured("test", TestFile(), {}),
        test=test,
        given_splits=splits,
        plugin_files=catalogue.files,
    )
    if plan.keeps_order and dataset.times is None:
        plan = replace(plan, dataset=replace(dataset, in_file_order=True))
    if test is None:
        plan = replace(plan, final=_final(plan))
    _check_combination(plan)
    _check_race_and_blend(plan)
    check_references(plan)
    check_size(plan)
    return plan


def with_usable_features(dataset: Dataset, study: Study, catalogue: Catalogue) -> Dataset:
    """The dataset, with many-level categories as codes only if a candidate takes those."""
    coded = [feature.name for feature in dataset.features if feature.coded]
    if not coded or any(each.traits.codes for each in _candidates(dataset, study, catalogue)):
        return dataset
    if not (dataset := without_codes(dataset)).features:
        raise InputError(
            f"No column is left to predict from: {first_and_rest(coded)} has too many values for "
            "these models. Put target-encode before them, as in 'target-encode | linear'. A column "
            "named in --features is always used.",
            "features",
        )
    return dataset


def default_models(dataset: Dataset) -> tuple[str, ...]:
    return dataset.suggested_models or defaults.MODELS[dataset.task]


def default_metrics(dataset: Dataset, study: Study, catalogue: Catalogue) -> tuple[str, ...]:
    is_tuned = _threshold(dataset, study).sensitivity is not None
    usual = defaults.METRICS_OF_A_TUNED_THRESHOLD if is_tuned else (defaults.METRIC[dataset.task],)
    if study.cost is not None or (study.threshold is not None and not is_tuned):
        return (catalogue.own(defaults.COST, "metric"), *usual)
    return score_only.column_metrics(dataset) if study.score_only and not is_tuned else usual


def _check_numbers(study: Study) -> None:
    if not 0 < study.confidence < 1:
        raise InputError("The confidence must be between 0 and 1, such as 0.95.", "confidence")
    if study.fit_timeout is not None and not 0 < study.fit_timeout < 1e9:
        raise InputError("The fit timeout must be a number of seconds above 0.", "fit_timeout")


def _candidates(dataset: Dataset, study: Study, catalogue: Catalogue) -> tuple[Candidate, ...]:
    if study.score_only:
        return score_only.column_candidates(dataset)
    shape = data_shape(dataset)
    candidates: list[Candidate] = []
    for grid, spec in enumerate(study.models or default_models(dataset)):
        with as_input_error("models", f'In "{spec}"'):
            if combiner := build_combiner(spec, catalogue):
                candidates.append(blend_candidate(len(candidates), grid, combiner))
                continue
            for family in build_grid(spec, catalogue, shape):
                traits = family.instance.traits()
                if dataset.task not in traits.tasks:
                    raise ValueError(_wrong_task(family.label, dataset))
                candidates.append(Candidate(len(candidates), grid, family, traits))
            check_grid_size(len(candidates))
    return tuple(candidates)


def _wrong_task(name: str, dataset: Dataset) -> str:
    return (
        f'{name} is not for {dataset.task}, which is the task for "{dataset.target}". '
        "Choose another, or set --task."
    )


def _methods(specs: Sequence[str], kind: Kind, catalogue: Catalogue) -> dict[str, Configured[Any]]:
    """Keyed by name; a second of the same name, by its whole spec."""
    methods: dict[str, Configured[Any]] = {}
    for spec in specs:
        with as_input_error("criteria" if kind == "criterion" else f"{kind}s"):
            method = build_method(spec, kind, catalogue)
        if method.name not in methods:
            methods[method.name] = method
        elif all(method.spec != other.spec for other in methods.values()):
            key = " ".join(spec.split())
            methods[method.spec if key in methods else key] = method
    return methods


def _metrics(dataset: Dataset, study: Study, catalogue: Catalogue) -> dict[str, Configured[Metric]]:
    specs = study.metrics or default_metrics(dataset, study, catalogue)
    with as_input_error("threshold"):
        metrics = _methods(with_costs(specs, study, catalogue), "metric", catalogue)
    if dataset.positive is None and costs_among(metrics.values()):
        raise InputError(f'Costs need a target of two classes, unlike "{dataset.target}".', "cost")
    for name, metric in metrics.items():
        if dataset.task not in metric.instance.tasks:
            raise InputError(_wrong_task(f"The metric {name}", dataset), "metrics")
    return metrics


def _resamplings(evaluators: Mapping[str, Configured[Any]]) -> dict[str, Resampling]:
    resamplings = {}
    for key, evaluator in evaluators.items():
        with as_input_error("evaluators", f"The evaluator {key} (from {evaluator.origin})"):
            if (resampling := evaluator.instance.resampling()) is None:
                continue
            if not isinstance(resampling, Resampling) or type(resampling).__eq__ is object.__eq__:
                raise ValueError("resampling() must return a Resampling that is a frozen dataclass")
            hash(resampling)
            resamplings[key] = resampling
    return resamplings


def _interval(
    metric: Metric, dataset: Dataset, study: Study, catalogue: Catalogue
) -> Configured[Interval]:
    default = defaults.PAIRS_INTERVAL if metric.has_pairs() else defaults.RESAMPLED_INTERVAL
    if metric.has_losses(len(dataset.classes)):
        default = defaults.RATE_INTERVAL if metric.rate else defaults.LOSS_INTERVAL
    with as_input_error("interval"):
        return build_method(study.interval or default, "interval", catalogue)


def _selector(name: str | None, methods: Mapping[str, Configured[Any]]) -> str:
    if name is None:
        return next(iter(methods))
    wanted = " ".join(name.casefold().split())
    for key, method in methods.items():
        if wanted in (key.casefold(), method.spec, method.label):
            return key
    raise InputError(
        f'Cannot select by "{name}": it is not in the study. {suggest(name, methods)} '
        "Add others with --evaluator or --criterion.",
        "select_by",
    )


def _threshold(dataset: Dataset, study: Study, costs: Costs | None = None) -> Threshold:
    if study.threshold is None:
        return Threshold(costs.break_even) if costs else Threshold()
    with as_input_error("threshold"):
        if dataset.positive is None:
            raise InputError(
                f'A threshold needs a target of two classes, unlike "{dataset.target}".'
            )
        return Threshold.parse(study.threshold)


def _final(plan: Plan) -> Configured[FinalMethod]:
    if plan.study.score_only:
        return score_only.column_final(plan)
    default = "nested" if _why_no_correction(plan) else "bias-corrected"
    with as_input_error("final"):
        return build_setting(plan.study.final or default, FINAL_METHODS, "final estimate")


def _why_no_correction(plan: Plan, *, asked_for: bool = False) -> str | None:
    """Why the held-out rows could not replay the selection."""
    resampling = plan.resamplings.get(plan.select_by)
    if resampling is None:
        return f"{plan.select_by} holds no rows out"
    if plan.evaluators[plan.select_by].instance.optimistic and not asked_for:
        return f"{plan.select_by} scores training rows too"
    for name in [plan.metric_name] if asked_for else plan.metrics:
        has_losses = plan.metrics[name].instance.has_losses(len(plan.dataset.classes))
        if resampling.overlapping and not has_losses:
            return f"{plan.select_by} keeps only per-row losses, and {name} has none"
    return None


def _check_combination(plan: Plan) -> None:
    selecting = plan.resamplings.get(plan.select_by)
    if plan.test is not None and plan.study.final is not None:
        raise InputError("A test file gives the final estimate. Drop --final or --test.", "final")
    is_corrected = isinstance(plan.final.instance, BiasCorrected)
    if is_corrected and (reason := _why_no_correction(plan, asked_for=True)):
        raise InputError(f"No bias correction is possible: {reason}. Use --final nested.", "final")
    if plan.rule.instance.uses_standard_error and selecting is None:
        raise InputError(
            f"The rule {plan.rule.name} needs a standard error, and {plan.select_by} has none. "
            "Select by an evaluator that holds rows out.",
            "rule",
        )
    if plan.threshold.sensitivity is not None and (selecting is None or selecting.overlapping):
        raise InputError(
            f"A threshold is tuned on held-out predictions, which {plan.select_by} does not keep. "
            "Select by folds or a holdout.",
            "threshold",
        )
    if plan.given_splits is not None and not plan.resamplings:
        raise InputError("A splits file needs an evaluator that resamples.", "splits")


def _check_race_and_blend(plan: Plan) -> None:
    reason, remedy = plan.why_not_pooled(plan.select_by), "Select by folds or a holdout."
    if reason and plan.races:
        raise InputError(f"There can be no {plan.search.name}: {reason}. {remedy}", "search")
    for name in (each.family.name for each in plan.candidates if each.combiner):
        if reason:
            raise InputError(f"There can be no {name}: {reason}. {remedy}", "models")
        if len(blendable(plan.candidates, plan)) < 2:
            kind = " that give probabilities" if plan.dataset.classes else ""
            raise InputError(
                f"{name} needs at least two other candidates{kind}. Add them with --model.",
                "models",
            )
