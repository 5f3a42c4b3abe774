from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy.stats import hmean
from sklearn import metrics as peer
from tui_eval_builtin import metrics

from tui_eval.api import Predictions

ROWS = 40


def predicted(classes, leading=(), positive=1, seed=0):
    """Probabilities are ratios of small whole numbers, so that many tie."""
    rng = np.random.default_rng(seed)
    if not classes:
        truth = rng.normal(size=ROWS)
        return Predictions(truth=truth, values=truth + rng.normal(size=(*leading, ROWS)))
    truth = rng.permutation(ROWS) % classes
    votes = rng.integers(1, 5, size=(*leading, ROWS, classes)) + np.eye(classes)[truth]
    return Predictions(
        truth=truth,
        values=votes / votes.sum(axis=-1, keepdims=True),
        classes=classes,
        positive=positive if classes == 2 else None,
    )


def on_values(function):
    return lambda p, w: function(p.truth, p.values, sample_weight=w)


def on_labels(function):
    return lambda p, w: function(p.truth, p.values.argmax(axis=1), sample_weight=w)


def by_class(function, column=lambda p, code: p.values.argmax(axis=1) == code):
    def score(p, w):
        codes = range(p.classes) if p.positive is None else [p.positive]
        return np.mean([function(p.truth == c, column(p, c), sample_weight=w) for c in codes])

    return score


def harmonic_mean(*labels, **weights):
    return hmean(peer.recall_score(*labels, average=None, **weights))


REGRESSION = {
    metrics.MeanSquaredError(): on_values(peer.mean_squared_error),
    metrics.RootMeanSquaredError(): on_values(peer.root_mean_squared_error),
    metrics.MeanAbsoluteError(): on_values(peer.mean_absolute_error),
    metrics.RSquared(): on_values(peer.r2_score),
}
CLASSIFICATION = {
    metrics.ErrorRate(): on_labels(peer.zero_one_loss),
    metrics.Accuracy(): on_labels(peer.accuracy_score),
    metrics.BalancedAccuracy(): on_labels(peer.balanced_accuracy_score),
    metrics.Sensitivity(): by_class(peer.recall_score),
    metrics.Specificity(): by_class(partial(peer.recall_score, pos_label=False)),
    metrics.HarmonicMean(): by_class(harmonic_mean),
    metrics.Precision(): by_class(peer.precision_score),
    metrics.F1(): by_class(peer.f1_score),
    metrics.AreaUnderCurve(): by_class(peer.roc_auc_score, lambda p, code: p.values[:, code]),
    metrics.LogLoss(): on_values(peer.log_loss),
    metrics.Brier(): on_values(peer.brier_score_loss),
}
CASES = [(m, 0) for m in REGRESSION] + [(m, classes) for m in CLASSIFICATION for classes in (2, 3)]
every_case = pytest.mark.parametrize(("metric", "classes"), CASES, ids=str)


@pytest.mark.slow
@every_case
@pytest.mark.parametrize("positive", [0, 1])
def test_scores_equal_scikit_learns(metric, classes, positive):
    predictions = predicted(classes, positive=positive)
    weights = np.random.default_rng(1).poisson(1.0, ROWS).astype(float)
    expected = (REGRESSION | CLASSIFICATION)[metric]
    assert metric.score(predictions) == pytest.approx(expected(predictions, None))
    assert metric.scores(predictions, weights) == pytest.approx(expected(predictions, weights))


@pytest.mark.slow
@every_case
@pytest.mark.parametrize("leading", [(3, 4), (3, 1), (1, 4), (1, 1)], ids=str)
def test_a_weighted_block_scores_as_each_model_on_repeated_rows(metric, classes, leading):
    block = predicted(classes, leading)
    counts = np.random.default_rng(2).poisson(1.0, (4, ROWS))
    expected = [
        [
            metric.score(block.at(c).at(s % leading[1]).on_rows(np.repeat(range(ROWS), counts[s])))
            for s in range(4)
        ]
        for c in range(leading[0])
    ]
    np.testing.assert_allclose(metric.scores(block, counts.astype(float)), expected)


@every_case
def test_candidates_are_scored_at_once_without_weights(metric, classes):
    grid = predicted(classes, (3,))
    assert metric.scores(grid) == pytest.approx([metric.score(grid.at(c)) for c in range(3)])


@every_case
@pytest.mark.filterwarnings("error")
def test_no_rows_give_no_score_and_no_warning(metric, classes):
    block = predicted(classes, (2, 1))
    assert np.isnan(metric.scores(block, np.zeros((3, ROWS)))).all()
    assert np.isnan(metric.scores(block.on_rows(slice(0)))).all()


@pytest.mark.parametrize(
    ("metric", "classes"), [case for case in CASES if case[0].has_losses(case[1])], ids=str
)
def test_the_no_information_loss_is_the_score_over_all_pairs(metric, classes):
    grid = predicted(classes, (2,))
    rows = np.arange(ROWS)
    pairs = replace(grid.on_rows(np.repeat(rows, ROWS)), truth=np.tile(grid.truth, ROWS))
    assert metric.no_information_loss(grid) == pytest.approx(metric.to_loss(metric.scores(pairs)))


@pytest.mark.parametrize(
    ("metric", "known"),
    [(metrics.MeanSquaredError(), 1 / 6), (metrics.MeanAbsoluteError(), 1 / 3)],
)
def test_the_no_information_loss_serves_more_rows_than_could_be_paired(metric, known):
    uniform = 1e6 + np.linspace(0, 1, 300_000)
    loss = metric.no_information_loss(Predictions(truth=uniform, values=uniform))
    assert loss == pytest.approx(known, rel=1e-4)


def test_r2_ignores_an_offset_and_is_undefined_for_a_constant_target():
    plain = predicted(0)
    shifted = Predictions(truth=plain.truth + 1e9, values=plain.values + 1e9)
    r2 = metrics.RSquared()
    assert r2.score(shifted) == pytest.approx(r2.score(plain), abs=1e-6)
    assert np.isnan(r2.score(replace(plain, truth=np.full(ROWS, 0.1))))
    assert np.isnan(r2.scores(plain, 3 * np.eye(ROWS))).all()


def test_auc_is_undefined_on_one_class_or_on_missing_scores():
    predictions, auc = predicted(2), metrics.AreaUnderCurve()
    assert np.isnan(auc.score(predictions.on_rows(predictions.truth == 1)))
    assert np.isnan(auc.score(replace(predictions, values=predictions.values * np.nan)))


def test_a_macro_average_skips_a_class_with_no_rows():
    predictions = predicted(3)
    two = predictions.on_rows(predictions.truth < 2)
    expected = peer.recall_score(two.truth, two.labels, labels=[0, 1], average="macro")
    assert metrics.BalancedAccuracy().score(two) == pytest.approx(expected)


@pytest.mark.parametrize("metric", [metrics.Precision(), metrics.F1(), metrics.HarmonicMean()])
def test_never_naming_the_positive_class_scores_zero(metric):
    assert metric.score(replace(predicted(2), threshold=np.array(2.0))) == 0


def test_each_candidate_has_its_own_threshold():
    grid = replace(predicted(2, (2,)), threshold=np.array([0.3, 0.7]))
    expected = [
        peer.f1_score(grid.truth, grid.values[c, :, 1] >= grid.threshold[c]) for c in (0, 1)
    ]
    assert metrics.F1().scores(grid) == pytest.approx(expected)
