"""Filling in the defaults of a study, so that it runs the same whatever they later become."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.splitting.resamplings import Periods
from tui_eval._core.splitting.splits import population_of
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.notice import Notice
from tui_eval._engine.plan import defaults, score_only
from tui_eval._engine.plan.defaults.portfolio import Portfolio
from tui_eval._engine.plan.defaults.shape import TableShape
from tui_eval._engine.plan.methods import (
    build_methods,
    resamplings_of,
    selecting_key,
    why_not_pooled,
)
from tui_eval._engine.plan.plan import data_shape
from tui_eval._engine.plan.threshold import threshold_of
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.specs import build_grid

_FEW_ROWS = 1_000
_ENOUGH_ROWS = {"quick": 5_000, "standard": 5_000, "thorough": 10_000}


def spelt_out(
    study: Study, dataset: Dataset, catalogue: Catalogue
) -> tuple[Study, tuple[Notice, ...]]:
    """The study with its models, evaluators, metrics, search and rule named, and any warnings."""
    framed = dataset.framing.metrics if study.cost is None and study.threshold is None else ()
    metrics = study.metrics or tuple(
        catalogue.own(name, "metric") for name in framed or _metrics(study, dataset, catalogue)
    )
    if study.score_only:
        return replace(study, metrics=metrics), ()
    if dataset.framing.evaluator and not study.evaluators:
        name, _, options = dataset.framing.evaluator.partition(" ")
        study = replace(
            study, evaluators=(f"{catalogue.own(name, 'evaluator')} {options}".strip(),)
        )
    if _selects_in_time(study, dataset):
        in_time = catalogue.own(defaults.EVALUATOR_IN_TIME, "evaluator")
        study = replace(study, evaluators=(f"{in_time} periods={Periods.folds}",))
    models = study.models or tuple(map(catalogue.own_spec, dataset.suggested_models))
    named = replace(
        study,
        models=models,
        evaluators=study.evaluators or (catalogue.own(defaults.EVALUATOR, "evaluator"),),
        metrics=metrics,
        search=study.search or catalogue.own(defaults.SEARCH, "search"),
        rule=study.rule or catalogue.own(defaults.RULE, "rule"),
    )
    if models:
        return named, _unused_options(study)
    return _default_run(study, named, dataset, catalogue)


def _selects_in_time(study: Study, dataset: Dataset) -> bool:
    """Whether the rows have a time, and nothing that the user said rules out keeping its order."""
    names_folds = (study.select_by or "").casefold().startswith(defaults.EVALUATOR)
    if dataset.info.times is None or study.evaluators or study.splits or names_folds:
        return False
    if dataset.info.groups is None:
        return True
    # Groups that mostly start together leave none that are both new and later.
    times, starts = np.unique(dataset.info.times), population_of(dataset).times
    assert starts is not None
    return bool(starts[len(starts) // 2] > times[len(times) // 10])


def is_never_negative(dataset: Dataset) -> bool:
    """Whether no target is negative, and 0 means the same to the models as to the target."""
    return not dataset.classes and dataset.info.offsets is None and bool(dataset.y.min() >= 0)


def _default_run(
    study: Study, named: Study, dataset: Dataset, catalogue: Catalogue
) -> tuple[Study, tuple[Notice, ...]]:
    effort = study.effort or defaults.EFFORT
    if not study.evaluators and study.splits is None:
        named = replace(named, evaluators=(_folds(named.evaluators[0], len(dataset), effort),))
    evaluators = build_methods(named.evaluators, "evaluator", catalogue)
    criteria = build_methods(study.criteria, "criterion", catalogue)
    select_by = selecting_key(study.select_by, evaluators | criteria)
    pools = why_not_pooled(select_by, evaluators, resamplings_of(evaluators)) is None
    warnings = _lightgbm_warnings(dataset, catalogue)
    under_costs = named.metrics[0] == catalogue.own(defaults.COST, "metric")
    selecting = resamplings_of(evaluators).get(select_by)
    if dataset.framing.rounds:
        rounds = _runnable(dataset.framing.rounds[effort], has_lightgbm=not warnings)
    else:
        shape = TableShape.of(dataset, in_time_order=selecting is not None and selecting.ordered)
        rounds = Portfolio(shape, effort, not warnings, under_costs).rounds()
    if pools:
        # The blend goes first, so that a run that the time limit cuts short still has it.
        rounds[0].insert(0, defaults.BLEND)
    if pools and dataset.framing.preferred:
        rounds[0].insert(0, dataset.framing.preferred)
        rule = study.rule or catalogue.own(defaults.RULE_OF_A_PREFERENCE, "rule")
        named = replace(named, rule=rule)
    search = catalogue.own(defaults.RACE if pools else defaults.SEARCH, "search")
    named = replace(
        named,
        models=tuple(catalogue.own_spec(spec) for specs in rounds for spec in specs),
        rounds=tuple(map(len, rounds)),
        search=study.search or search,
        effort=None,
        non_negative=is_never_negative(dataset),
    )
    return named, warnings


def _runnable(rounds: Sequence[Sequence[str]], *, has_lightgbm: bool) -> list[list[str]]:
    """A question's own models. Without LightGBM, its stand-in takes a last round."""
    if has_lightgbm:
        return [list(specs) for specs in rounds]
    others = ([spec for spec in specs if defaults.LIGHTGBM not in spec] for specs in rounds)
    return [*filter(None, others), [defaults.LIGHTGBM_STAND_IN]]


def _folds(evaluator: str, rows: int, effort: str) -> str:
    enough = _ENOUGH_ROWS[effort]
    if rows < _FEW_ROWS and effort != "quick":
        return f"{evaluator} folds=10"
    folds = f"{evaluator} folds={min(max(rows // enough, 5), 10)}"
    return f"{folds} enough={enough}" if rows > enough else folds


def _metrics(study: Study, dataset: Dataset, catalogue: Catalogue) -> tuple[str, ...]:
    first = (defaults.METRIC[dataset.task],)
    is_tuned = threshold_of(dataset, study).sensitivity is not None
    plain = defaults.METRICS_OF_A_TUNED_THRESHOLD if is_tuned else first
    if not dataset.classes:
        return plain
    if study.cost is not None or (study.threshold is not None and not is_tuned):
        return (defaults.COST, *plain)
    if study.score_only and not is_tuned:
        return score_only.column_metrics(dataset)
    has_models = study.models or dataset.suggested_models
    if study.score_only or has_models or _needs_a_rate(study, catalogue):
        return plain
    if is_tuned:
        return tuple(dict.fromkeys((*plain, *defaults.METRICS_OF_PROBABILITIES)))
    return defaults.METRICS_OF_PROBABILITIES


def _needs_a_rate(study: Study, catalogue: Catalogue) -> bool:
    """Whether the study names a method that was made for the error rate.

    Those are the intervals for rates, and the bootstrap estimators.
    """
    resamplings = resamplings_of(build_methods(study.evaluators, "evaluator", catalogue))
    interval = build_methods([study.interval] if study.interval else [], "interval", catalogue)
    return any(name in defaults.INTERVALS_OF_RATES for name in interval) or any(
        resampling.overlapping for resampling in resamplings.values()
    )


def _lightgbm_warnings(dataset: Dataset, catalogue: Catalogue) -> tuple[Notice, ...]:
    spec = catalogue.own_spec(defaults.LIGHTGBM)
    try:
        build_grid(spec, catalogue, data_shape(dataset))[0].instance.traits()
    except (ValueError, InputError) as error:
        slower = "The run uses gradient-boosting in its place, which is slower and less accurate."
        return (Notice("no-lightgbm", f"{slower} {error}"),)
    return ()


def _unused_options(study: Study) -> tuple[Notice, ...]:
    flags = {
        "--effort": study.effort is not None,
        "--time-limit": study.time_limit is not None and not study.rounds,
    }
    return tuple(
        Notice("unused-option", f"{flag} had no effect: it is for a run that names no model.")
        for flag, is_unused in flags.items()
        if is_unused
    )
