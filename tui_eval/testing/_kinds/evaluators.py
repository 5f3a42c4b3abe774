"""The checks of an evaluator."""

import contextlib
from collections.abc import Sequence
from functools import partial

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.kinds.evaluator import Evaluator, Fit, has_tally
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.splitting.splits import Population, Resampling, Split, population_of
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.errors import InputError, NotApplicable
from tui_eval._core.support.seeds import fingerprint
from tui_eval._engine.resampling.given_splits import checked
from tui_eval._host.specs import build_method
from tui_eval.testing import _every_kind
from tui_eval.testing._check import (
    Fault,
    Skip,
    Subject,
    check,
    during,
    require_agreement,
    require_type,
)
from tui_eval.testing._kinds.metrics import example_predictions
from tui_eval.testing._samples import Sample, generate, in_groups, with_columns_for
from tui_eval.testing._sampling_weights import (
    copies,
    require_heed,
    weighted,
    weights_check,
)
from tui_eval.testing._settings import methods
from tui_eval.testing._studies import GRIDS, in_studies, last_evaluator, study_samples, table

_SHAPES = (
    "measure returns one float, and summarise an Estimate. tally, and the values and each bound "
    "of Estimates, hold one number per candidate. Raise NotApplicable for a metric that it "
    "cannot serve."
)
_RANDOM_CLASSES = 20
# Guessing among so many classes errs 95% of the time, far above this even on few test rows.
_LEAST_HONEST_ERROR = 0.75


def exercise(subject: Subject) -> dict[str, Floats]:
    return in_studies(
        subject, lambda spec, dataset: last_evaluator(table(subject, dataset, evaluators=[spec]))
    )


def _population(subject: Subject, dataset: Dataset) -> Population:
    return population_of(with_columns_for((each.instance for each in methods(subject)), dataset))


@check(
    "leakage",
    "its splits keep test rows, and their groups, out of training",
    fix="Split the units, from 0 to population.unit_count, and turn them into rows with "
    "population.rows_of. Give only Split(test=...), and the training part is all other rows.",
    blocking=True,
)
def splits_are_sound(subject: Subject) -> None:
    grouped = in_groups(generate(rows=90), np.arange(90) % 30)
    resamplings = {each.label: each.instance.resampling() for each in methods(subject)}
    if not any(resamplings.values()):
        raise Skip("it draws no splits")
    for label, resampling in resamplings.items():
        for sample in (*study_samples(), Sample("rows in groups", grouped)) if resampling else ():
            population = _population(subject, sample.dataset)
            with during(f"{label}, on {sample.title}"):
                require_type(resampling, Resampling, "resampling")
                splits = resampling.draw(population, np.random.default_rng(0))
                require_type(splits, Sequence, "draw")
                for split in splits:
                    require_type(split, Split, "draw, for one split,")
                checked(splits, population)


@check(
    "resampling",
    "its resampling follows from its options and the seed",
    fix="Make the Resampling a frozen dataclass, draw only from the rng that draw is given, "
    "and have count return the number of splits.",
    blocking=True,
)
def resampling_is_a_value(subject: Subject) -> None:
    population = _population(subject, generate(rows=90))
    drawing = [each for each in methods(subject) if each.instance.resampling() is not None]
    if not drawing:
        raise Skip("it draws no splits")
    for evaluator in drawing:
        with during(evaluator.label):
            resampling = evaluator.instance.resampling()
            if len({resampling, evaluator.instance.resampling()}) > 1:
                raise Fault("two calls of resampling() are not equal, so no fit could be shared")
            draws = [resampling.draw(population, np.random.default_rng(0)) for _ in range(2)]
            first, second = ([fingerprint(s.train, s.test) for s in draw] for draw in draws)
            if first != second:
                raise Fault("the same seed drew other splits")
            if (count := resampling.count(population)) != len(first):
                raise Fault(f"count says {count} splits, and draw gives {len(first)}")


@check(
    "alone",
    "a candidate's estimate does not depend on the others",
    fix="Candidates come in batches of any size, along the first axis. Reduce over the last "
    "axis only, as in scores.mean(axis=-1).",
)
def candidates_are_independent(subject: Subject) -> None:
    for evaluator in methods(subject):
        for sample in study_samples():
            models = GRIDS[sample.dataset.task][1:]
            with during(where := f"{evaluator.label}, on {sample.title}"):
                rows = table(subject, sample.dataset, evaluators=[evaluator.spec], models=models)
                among_others = subject.once(exercise)[where][1]
                alone = last_evaluator(rows)[0]
                require_agreement(alone, among_others, f"{models[0]} scores otherwise alone", 1e-5)


@check(
    "optimism",
    "it is not fooled by a model that memorises, or says that it is",
    fix="Score only fit.held_out. If it is meant to score training rows too, set "
    "optimistic = True, so that users are warned and the final estimate allows for it.",
)
def is_honest(subject: Subject) -> None:
    if subject.component.cls.optimistic:
        raise Skip("it declares that it is optimistic")
    dataset = generate(_RANDOM_CLASSES, rows=200, noise=1e6)
    for evaluator in methods(subject):
        try:
            rows = table(
                subject, dataset, evaluators=[evaluator.spec], models=["knn k=1"], metrics=["error"]
            )
        except InputError as refusal:
            raise Skip(f"it declined {_RANDOM_CLASSES} classes: {refusal}") from refusal
        if (error := last_evaluator(rows)[0, 0, 0]) < _LEAST_HONEST_ERROR:
            raise Fault(
                f"{evaluator.label} puts the error of one nearest neighbour at {error:.2f}, on "
                f"{_RANDOM_CLASSES} random classes, where it is {1 - 1 / _RANDOM_CLASSES}"
            )


@weights_check("Score with metric.score(predictions), or pass predictions.weights to scores.")
def sampling_weights(subject: Subject) -> None:
    metric, predictions = (
        build_method("tui-eval.mse", "metric", subject.catalogue).instance,
        example_predictions(0, *(each.instance for each in methods(subject))),
    )
    rows = len(predictions.truth)

    def tally(evaluator: Evaluator, every: Predictions, origins: Ints) -> Floats:
        tested = np.flatnonzero(origins < rows // 2)
        return evaluator.tally(Fit(Split(test=tested), every.on_rows(tested), every), metric)

    for each in (each for each in methods(subject) if has_tally(each.instance)):
        with during(each.label), contextlib.suppress(NotApplicable):
            require_heed(
                tally(each.instance, predictions, np.arange(rows)),
                tally(each.instance, weighted(predictions), np.arange(rows)),
                partial(tally, each.instance, predictions.on_rows(copies(rows)), copies(rows)),
            )


CHECKS = (
    _every_kind.options,
    splits_are_sound,
    resampling_is_a_value,
    _every_kind.keeps_input(exercise),
    _every_kind.answers(exercise, _SHAPES),
    _every_kind.repeats(exercise),
    _every_kind.pickles,
    candidates_are_independent,
    is_honest,
    sampling_weights,
)
