"""The checks of a diagnostic."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.variable import Variable
from tui_eval._core.explanations.finding import DiagnosticResult, Finding
from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.support.arrays import Floats
from tui_eval._report.findings import columns_of
from tui_eval.testing import _every_kind
from tui_eval.testing._check import Fault, Subject, check, during
from tui_eval.testing._samples import generate, in_groups
from tui_eval.testing._sampling_weights import (
    copies,
    require_heed,
    weighted,
    weights_check,
)
from tui_eval.testing._settings import methods
from tui_eval.testing._studies import result_of

_ROWS = 60
_FINDING = (
    "Return a Finding whose values are Estimates, whose cells are numbers or texts, and whose "
    "chart names columns of its rows. Raise NotApplicable, with the reason, for no answer."
)


def _dataset(classes: int, **awkward: Any) -> Dataset:
    half = Variable("half", np.resize(np.arange(2, dtype=np.float64), _ROWS), ("even", "odd"))
    return replace(generate(classes, rows=_ROWS, **awkward), by=(half,))


def _diagnose(subject: Subject, spec: str, dataset: Dataset, **options: Any) -> DiagnosticResult:
    options = {"evaluators": ("kfold folds=3",), "diagnostics": ("none", spec), **options}
    selected = result_of(subject, dataset, **options).selected
    assert selected is not None
    (found,) = selected.diagnostics.values()
    return found


def _numbers(finding: Finding) -> Iterator[float | None]:
    for estimate in finding.values.values():
        yield from (estimate.value, estimate.low, estimate.high)
    for _, cells in columns_of(finding):
        yield from (cell for cell in cells if not isinstance(cell, str))


def exercise(subject: Subject) -> dict[str, Floats]:
    answers = {}
    for method in methods(subject):
        for title, classes, model in (
            ("a numeric target", 0, "linear"),
            ("two classes", 2, "logistic c=inf"),
        ):
            with during(where := f"{method.label}, on {title}"):
                found = _diagnose(subject, method.spec, _dataset(classes), models=(model,))
            if found.finding is not None:
                answers[where] = np.array(list(_numbers(found.finding)), dtype=np.float64)
    return answers


@check(
    "awkward",
    "it answers, or says why not, for any winner and any rows",
    fix="Allow for gaps, categories, groups, rare classes and predictions that do not vary. Set "
    "tasks and needs, and raise NotApplicable for whatever else it cannot serve.",
)
def copes(subject: Subject) -> None:
    messy, groups = {"gaps": True, "levels": True}, np.arange(_ROWS) // 4
    for title, dataset, model in (
        (
            "gaps, categories and groups",
            in_groups(_dataset(0, **messy), groups),
            "ridge alpha=1",
        ),
        ("predictions that do not vary", _dataset(0), "lasso alpha=1e9"),
        ("probabilities of 0 and 1", _dataset(2, **messy), "knn k=1"),
        ("three classes, one of a single row", _dataset(3, rare_class=True), "lda"),
    ):
        with during(f"With {title}"):
            _diagnose(subject, subject.spec, dataset, models=(model,))


@check(
    "question",
    "its help starts with the question that it answers",
    fix='Start its docstring with one line, such as "Where does it miss?". It heads the finding.',
)
def has_a_question(subject: Subject) -> None:
    if not subject.component.summary:
        raise Fault("it has no docstring")


@weights_check("Weight each mean, rate and quantile by context.held_out.predictions.weights.")
def sampling_weights(subject: Subject) -> None:
    def numbers(dataset: Dataset, test: Dataset) -> Floats:
        model = "logistic c=inf" if dataset.classes else "linear"
        finding = _diagnose(subject, subject.spec, dataset, models=(model,), test=test).finding
        return np.array(list(_numbers(finding)) if finding else [], dtype=np.float64)

    for dataset in (_dataset(0), _dataset(2)):
        # Only the test rows have weights, so that the model stays the same.
        repeated = dataset.take(copies(_ROWS))
        repeated = replace(
            repeated,
            info=RowInfo(positions=np.arange(len(repeated))),
            by=tuple(variable.on_rows(copies(_ROWS)) for variable in dataset.by),
        )
        with during(f"For {dataset.task}"):
            plain, by_weight = numbers(dataset, dataset), numbers(dataset, weighted(dataset))
            require_heed(plain, by_weight, partial(numbers, dataset, repeated))


CHECKS = (
    _every_kind.options,
    _every_kind.keeps_input(exercise),
    _every_kind.answers(exercise, _FINDING),
    _every_kind.repeats(exercise, "np.random.default_rng(context.seed)"),
    copes,
    has_a_question,
    sampling_weights,
)
