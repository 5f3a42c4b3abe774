"""A plan's count of fits and its memory, and refusing one that is too large."""

from collections import Counter

from tui_eval._core.splitting.resamplings import Holdout, KFold
from tui_eval._core.splitting.splits import population_of
from tui_eval._core.support import limits
from tui_eval._core.support.errors import InputError, as_input_error
from tui_eval._core.support.resources import available_memory
from tui_eval._engine.plan.final_methods import Nested
from tui_eval._engine.plan.plan import Plan

_WORKING_COPIES = 2


def fits_by_grid(plan: Plan) -> Counter[int]:
    """How many fits each `--model` needs, the nested estimate's included."""
    splits = _split_counts(plan)
    each = plan.fits_all_rows + sum(splits.values())
    if isinstance(plan.final.instance, Nested):
        inner = _split_counts(plan.for_selection_only())
        each += min(plan.final.instance.folds, len(plan.dataset)) * (
            plan.fits_all_rows + sum(inner.values())
        )
    sizes = Counter(each.grid for each in plan.candidates if each.combiner is None)
    return Counter({grid: size * each for grid, size in sizes.items()})


def check_size(plan: Plan) -> None:
    remedy = "Use fewer candidates, folds, repeats or samples."
    splits = _split_counts(plan)
    if (most := max(splits.values(), default=0)) > limits.SPLITS:
        raise InputError(
            f"{most:,} splits are over the limit of {limits.SPLITS:,}. {remedy}", "evaluators"
        )
    if (fits := fits_by_grid(plan).total()) > limits.FITS:
        raise InputError(f"{fits:,} fits are over the limit of {limits.FITS:,}. {remedy}", "models")
    needed, available = _bytes_needed(plan, splits), available_memory()
    if needed > available:
        raise InputError(
            f"This plan needs about {needed / 2**30:,.1f} GB of memory, over the limit of the "
            f"{available / 2**30:,.1f} GB that are free. {remedy}",
            "evaluators",
        )


def _split_counts(plan: Plan) -> dict[str, int]:
    """The number of splits of each distinct resampling, keyed by its first evaluator."""
    population = population_of(plan.dataset)
    counts: dict[str, int] = {}
    for key, resampling in plan.resamplings.items():
        if plan.given_splits is not None and not counts:
            counts[key] = len(plan.given_splits)
        elif all(resampling != plan.resamplings[other] for other in counts):
            with as_input_error("evaluators", key):
                counts[key] = resampling.count(population)
    return counts


def _bytes_needed(plan: Plan, splits: dict[str, int]) -> int:
    """The memory that the run needs. Held-out predictions do not count, as they can go to disk."""
    rows, series = len(plan.dataset), len(plan.candidates) * len(plan.metrics)
    needed = _WORKING_COPIES * plan.dataset.x.nbytes
    for key, count in splits.items():
        resampling = plan.resamplings[key]
        if resampling.overlapping:
            needed += 4 * count * rows + 8 * series * (rows + 3 * count)
        else:
            needed += (
                16 * rows * (resampling.repeats if isinstance(resampling, KFold | Holdout) else 1)
            )
    return needed
