"""Trying a method inside small studies, so that it is given just what a run gives it."""

import contextlib
import io
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.study.study import Compute, Study, Task
from tui_eval._core.support.arrays import Floats
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run
from tui_eval.testing._check import Fault, Subject, during
from tui_eval.testing._samples import Sample, generate, with_columns_for
from tui_eval.testing._settings import methods

GRIDS: dict[Task, tuple[str, str]] = {
    "regression": ("ridge alpha=1,30,900", "ridge alpha=30"),
    "classification": ("logistic c=1,0.1,0.01", "logistic c=0.1"),
}
"""A grid, and its second candidate alone."""
# For each task, one with per-row losses and one without.
_METRICS: dict[Task, tuple[str, ...]] = {
    "regression": ("mse", "r2"),
    "classification": ("error", "auc"),
}


def study_samples() -> list[Sample]:
    return [
        Sample("a numeric target", generate(rows=90, gaps=True)),
        Sample("two classes", generate(classes=2, rows=90)),
    ]


def in_studies(subject: Subject, answer: Callable[[str, Dataset], Floats]) -> dict[str, Floats]:
    """The answer for each spec of the method on each of those samples. One must be finite."""
    answers = {}
    for method in methods(subject):
        for sample in study_samples():
            with during(where := f"{method.label}, on {sample.title}"):
                answers[where] = answer(method.spec, sample.dataset)
    if not any(np.isfinite(each).any() for each in answers.values()):
        raise Fault("It gave no finite answer, for a numeric target or for two classes")
    return answers


def table(subject: Subject, dataset: Dataset, **options: Any) -> Sequence[CandidateResult]:
    """Runs a small study. It selects by the training error, which every candidate has."""
    options = {"models": GRIDS[dataset.task][:1], "metrics": _METRICS[dataset.task], **options}
    evaluators = ("resubstitution", *options.pop("evaluators", ()))
    return result_of(
        subject, dataset, **options, evaluators=evaluators, diagnostics=("none",)
    ).candidates


def result_of(
    subject: Subject, dataset: Dataset, test: Dataset | None = None, **options: Any
) -> Result:
    """Raises `Fault` where a plugin fails."""
    study = Study(**options, final=None if test else "none")
    if subject.component.kind == "evaluator":
        dataset = with_columns_for((each.instance for each in methods(subject)), dataset)
    with contextlib.redirect_stderr(io.StringIO()) as tracebacks:
        result = run(
            make_plan(dataset, study, subject.catalogue, test=test), Compute(jobs=1, debug=True)
        )
    for warning in result.warnings:
        if warning.code == "plugin-failed":
            reason = warning.message.partition(" failed: ")[2].rpartition(". Pass --debug")[0]
            raise Fault(reason) from RuntimeError(f"In the study:\n{tracebacks.getvalue()}")
    return result


def last_evaluator(rows: Sequence[CandidateResult]) -> Floats:
    """(candidates, metrics, 3): the value and both ends, from the evaluator under test."""
    return np.array([numbers(list(row.estimates.values())[-1].values()) for row in rows])


def numbers(estimates: Iterable[Estimate]) -> Floats:
    return np.array([(each.value, each.low, each.high) for each in estimates], dtype=np.float64)
