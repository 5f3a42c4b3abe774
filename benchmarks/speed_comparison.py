"""One workload here and in scikit-learn: the times, and whether the answers agree."""

import tracemalloc
from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from speed_timing import Arrays, Row, duration, plan_for, table_for, timed, timed_in_turn
from speed_workloads import Folds, Workload

from tui_eval._core.results.result import CandidateResult
from tui_eval._core.splitting.splits import Split
from tui_eval._engine.resampling.set_aside import first_splits

COLUMNS = (
    "Workload",
    "tui-eval",
    "Peak memory",
    "GridSearchCV",
    "Ratio",
    "Expert's route",
    "Scores differ by",
)


def compare(workload: Workload) -> Iterator[Row]:
    data = x, y = workload.data()
    study = (data, workload.model, workload.evaluator)
    plan = plan_for(*study)
    values = [candidate.family.params[workload.option] for candidate in plan.candidates]
    splits = first_splits(plan)
    share = splits[: workload.peer_splits]
    folds, scale_up = _as_indices(share, len(y)), len(splits) / len(share)

    # This run also pays for imports, which neither side is timed on.
    rows = table_for(*study, splits=share).candidates
    scores = np.array([row.estimate(plan.select_by, plan.metric_name).value for row in rows])
    search = _grid_search(workload, data, rows, folds)
    works = (lambda: table_for(*study), lambda: search.fit(x, y))
    ours, peer = timed_in_turn(*works, seconds=workload.seconds)
    peer *= scale_up
    peer_scores = _errors(workload, data, search, folds)
    gap = np.abs(scores - peer_scores) / (1 if plan.dataset.classes else peer_scores)

    expert = ""
    if workload.expert:
        name, route = workload.expert
        every_fold = _as_indices(splits, len(y))
        seconds = timed(lambda: route(x, y, values, every_fold))
        expert = f"{name}: {duration(seconds)}, {seconds / ours:.2g}× ours"

    tracemalloc.start()
    # A slow study fits its splits one by one, so a few of them reach its peak.
    table_for(*study, splits=share if ours > 5 else None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    scaled = f" (from {len(share)} of {len(splits):,} splits)" if scale_up > 1 else ""
    cells = [
        workload.title,
        duration(ours),
        f"{peak / 1e6:.0f} MB",
        duration(peer) + scaled,
        f"{peer / ours:,.{(peer < 20 * ours) + (peer < 2 * ours)}f}×",
        expert,
        f"{gap.max():.1g} (at most {workload.tolerance:g})",
    ]
    met = bool(peer / ours >= (workload.target or 0) and gap.max() <= workload.tolerance)
    yield Row(cells, met, f"at least {workload.target}×" if workload.target else "")


def _as_indices(splits: list[Split], rows: int) -> Folds:
    return [(np.repeat(np.arange(rows), s.counts(rows)), s.held_out(rows)) for s in splits]


def _grid_search(
    workload: Workload, data: Arrays, rows: Sequence[CandidateResult], folds: Folds
) -> GridSearchCV:
    pipeline = make_pipeline(*workload.steps)
    step = pipeline.steps[-1][0]
    names = [(workload.option, f"{step}__{workload.parameter}"), workload.step_option]
    return GridSearchCV(
        pipeline,
        [{theirs: [row.options[ours]] for ours, theirs in filter(None, names)} for row in rows],
        scoring="accuracy" if data[1].dtype.kind == "i" else "neg_mean_squared_error",
        cv=folds,
        refit=False,
        error_score="raise",
    )


def _errors(workload: Workload, data: Arrays, search: GridSearchCV, folds: Folds) -> np.ndarray:
    """Each candidate's error in a fitted search, as the evaluator defines it."""
    if workload.iterative:
        step = search.estimator.steps[-1][0]
        search.set_params(**{f"estimator__{step}__tol": 1e-12}).fit(*data)
    by_split = [search.cv_results_[f"split{split}_test_score"] for split in range(len(folds))]
    pooled = None if "bootstrap" in workload.evaluator else [len(test) for _, test in folds]
    return (search.scoring == "accuracy") - np.average(by_split, axis=0, weights=pooled)
