"""The checks of a metric."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tui_eval._core.kinds.metric import Metric
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.scores.row_info import MEAN_CHANGE, ROOT_MEAN_SQUARE_CHANGE, RowInfo
from tui_eval._core.support.arrays import Floats, Targets, read_only
from tui_eval.testing import _every_kind
from tui_eval.testing._check import (
    Fault,
    Subject,
    check,
    during,
    require_agreement,
    require_shape,
)
from tui_eval.testing._samples import made_up_columns
from tui_eval.testing._sampling_weights import (
    copies,
    weighted,
    weights_check,
)
from tui_eval.testing._settings import methods

_ROWS = 60
_NOISE = np.array([0.1, 1.0, 5.0])
"""The noise in the predictions of three made-up models, from nearly perfect to poor."""
_SHAPES = (
    "Predictions may have leading axes, over candidates and splits. Index from the end, as in "
    "values[..., code], and reduce with axis=-1. Set tasks to those that it serves."
)


def example_predictions(classes: int, *readers: object) -> Predictions:
    """With the columns that the options of these components name."""
    rng = np.random.default_rng(classes)
    truth: Targets
    if classes:
        truth = np.arange(_ROWS) % classes
        noise = _NOISE[:, None, None] * rng.normal(size=(len(_NOISE), _ROWS, classes))
        odds = np.exp(2 * np.eye(classes)[truth] + noise)
        values = odds / odds.sum(axis=-1, keepdims=True)
    else:
        truth = rng.uniform(20, 30, _ROWS)
        values = truth + _NOISE[:, None] * rng.normal(size=(len(_NOISE), _ROWS))
    positive = 1 if classes == 2 else None
    changes = dict.fromkeys((MEAN_CHANGE, ROOT_MEAN_SQUARE_CHANGE), np.linspace(1, 2, _ROWS))
    info = RowInfo(
        positions=np.arange(_ROWS), columns={**changes, **made_up_columns(readers, _ROWS)}
    )
    return Predictions(
        truth=read_only(truth),
        values=read_only(values),
        classes=classes,
        positive=positive,
        info=info,
    )


def _cases(subject: Subject) -> Iterator[tuple[str, Metric, Predictions]]:
    for metric in methods(subject):
        for classes in (0, 2, 3):
            if ("classification" if classes else "regression") in metric.instance.tasks:
                title = f"{classes} classes" if classes else "a numeric target"
                predictions = example_predictions(classes, metric.instance)
                yield f"{metric.label}, on {title}", metric.instance, predictions


def exercise(subject: Subject) -> dict[str, Floats]:
    answers = {}
    for where, metric, predictions in _cases(subject):
        with during(where):
            answers[where] = require_shape(metric.scores(predictions), _NOISE.shape, "scores")
            require_shape(metric.scores(predictions.at(0)), (), "scores, for one model,")
            resampled = metric.scores(predictions.at(np.s_[:, None]), np.ones((4, _ROWS)))
            require_shape(resampled, (len(_NOISE), 4), "scores, under four sets of weights,")
            if metric.has_losses(predictions.classes):
                require_shape(metric.losses(predictions), (len(_NOISE), _ROWS), "losses")
    return answers


@check(
    "alone",
    "a candidate's score does not depend on the others",
    fix="Reduce over the rows only, as in mean(axis=-1), never over the whole array.",
)
def candidates_are_independent(subject: Subject) -> None:
    for where, metric, predictions in _cases(subject):
        with during(where):
            alone = [metric.score(predictions.at(model)) for model in range(len(_NOISE))]
            require_agreement(alone, metric.scores(predictions), "a model scores otherwise alone")


@check(
    "weights",
    "a row of weight 2 counts as that row twice",
    fix="The bootstrap scores its samples through weights. Use weighted_mean(values, weights) "
    "for each mean, or define losses and leave scores alone.",
)
def weights(subject: Subject) -> None:
    counts = np.resize([2, 0, 1, 3, 1], _ROWS)
    for where, metric, predictions in _cases(subject):
        with during(where):
            require_agreement(
                metric.scores(predictions, read_only(counts.astype(np.float64))),
                metric.scores(predictions.on_rows(np.repeat(np.arange(_ROWS), counts))),
                "weighted and repeated rows differ",
            )


@check(
    "declarations",
    "its direction, range and needs are as it declares",
    fix="Correct higher_is_better, lowest, highest, rate or needs. Losses are lower for better "
    "predictions, whichever way the metric runs, and to_loss undoes from_loss.",
)
def declarations(subject: Subject) -> None:
    for where, metric, predictions in _cases(subject):
        with during(where):
            scores = metric.scores(predictions)
            if (scores[0] > scores[-1]) != metric.higher_is_better:
                raise Fault(f"a good model scores {scores[0]:.3g}, and a poor one {scores[-1]:.3g}")
            lowest, highest = metric.limits(predictions.classes)
            if scores.min() < lowest or scores.max() > highest:
                raise Fault(f"{scores.round(3).tolist()} is not within {lowest} to {highest}")
            if predictions.classes and metric.needs == "labels":
                labels = replace(
                    predictions, values=np.eye(predictions.classes)[predictions.labels]
                )
                require_agreement(metric.scores(labels), scores, "it needs more than labels")
            if metric.has_losses(predictions.classes):
                _require_sound_losses(metric, metric.losses(predictions))


def _require_sound_losses(metric: Metric, losses: Floats) -> None:
    mean = losses.mean(axis=-1)
    if mean[0] > mean[-1]:
        raise Fault("a good model has higher losses than a poor one")
    if metric.rate and not np.isin(losses, (0, 1)).all():
        raise Fault("it declares a rate, but has losses other than 0 and 1")
    require_agreement(metric.to_loss(metric.from_loss(mean)), mean, "to_loss is not the inverse")


@weights_check("Read predictions.weights in ranked_pairs and no_information_loss.")
def sampling_weights(subject: Subject) -> None:
    for where, metric, predictions in _cases(subject):
        with during(where):
            by_weight = _averages(metric, weighted(predictions))
            for name, by_copies in _averages(metric, predictions.on_rows(copies(_ROWS))).items():
                require_agreement(by_weight[name], by_copies, f"{name} differs for repeated rows")


def _averages(metric: Metric, predictions: Predictions) -> dict[str, Floats]:
    found = {"score": np.array(metric.score(predictions.at(1)))}
    if metric.has_pairs():
        right, pairs = metric.ranked_pairs(predictions, np.zeros(len(predictions.truth), np.intp))
        found["ranked_pairs"] = right.sum(axis=-1) / pairs.sum(axis=-1)
    if metric.has_losses(predictions.classes):
        found["no_information_loss"] = np.array(metric.no_information_loss(predictions), float)
    return found


CHECKS = (
    *_every_kind.standard(exercise, _SHAPES),
    candidates_are_independent,
    weights,
    sampling_weights,
    declarations,
)
