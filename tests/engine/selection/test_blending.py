import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

from tests.samples import dataset_of, generated, with_info
from tests.studies import plan_of, result_of, scores
from tui_eval._core.splitting.splits import Split
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import InputError
from tui_eval._engine.final.refit import refit
from tui_eval._engine.run import run
from tui_eval._report.result_json import from_document, to_document
from tui_eval._report.sentences import verdict

MODELS = ("linear", "knn k=5 scale=false", "blend")
PEERS = (LinearRegression(), KNeighborsRegressor(5))


def bent(rows=200, classes=0):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(rows, 4))
    y = x.sum(axis=1) + 1.3 * np.abs(x[:, 0]) + 0.7 * rng.normal(size=rows)
    return dataset_of(x, y > 1 if classes else y, classes)


def greedy(values, truth):
    """The share of the second of two members, by a plain loop."""
    picks, tried = [], []
    for _ in range(20):
        losses = [np.mean((values[[*picks, new]].mean(axis=0) - truth) ** 2) for new in (0, 1)]
        picks.append(int(np.argmin(losses)))
        tried.append(min(losses))
    return np.mean(picks[: np.argmin(np.round(tried, 12)) + 1])


def held_out_by_peers(data, pairs):
    values = np.full((2, len(data)), np.nan)
    for train, test in pairs:
        values[:, test] = [p.fit(data.x[train], data.y[train]).predict(data.x[test]) for p in PEERS]
    return values


@pytest.mark.slow
def test_each_fold_is_scored_with_weights_from_the_other_folds():
    data, fold = bent(), np.arange(200) % 5
    values = held_out_by_peers(data, [(fold != k, fold == k) for k in range(5)])
    share = np.array([greedy(values[:, fold != k], data.y[fold != k]) for k in range(5)])[fold]
    expected = np.mean(((1 - share) * values[0] + share * values[1] - data.y) ** 2)
    splits = [Split(test=np.flatnonzero(fold == k)) for k in range(5)]
    result = result_of(data, *MODELS, splits=splits)
    assert scores(result)[2] == pytest.approx(expected)
    overall = greedy(values, data.y)
    np.testing.assert_allclose(result.candidates[2].members, [(0, 1 - overall), (1, overall)])


@pytest.mark.slow
@pytest.mark.parametrize("search", ["grid", "race"])
def test_in_time_order_weights_come_from_earlier_blocks(search):
    data, block = bent(240), np.arange(240) // 40
    values = held_out_by_peers(data, [(block < k, block == k) for k in range(1, 6)])
    earlier = [(block > 0) & (block < k) for k in range(2, 6)]
    share = np.array([0, 0.5, *(greedy(values[:, rows], data.y[rows]) for rows in earlier)])[block]
    expected = np.nanmean(((1 - share) * values[0] + share * values[1] - data.y) ** 2)
    result = result_of(data, *MODELS, evaluators="time-ordered folds=5", search=search)
    assert scores(result)[2] == pytest.approx(expected)


def test_a_winning_blend_is_refitted_as_the_weighted_mean_of_its_members():
    data, new = bent(), np.random.default_rng(2).normal(size=(9, 4))
    plan = plan_of(data, *MODELS)
    result = run(plan, Compute(jobs=1))
    weights = [weight for _, weight in result.winner.members]
    expected = np.dot(weights, [peer.fit(data.x, data.y).predict(new) for peer in PEERS])
    np.testing.assert_allclose(refit(plan, result.winner).predict(new).values, expected)
    assert "The best single model, linear," in " ".join(verdict(result))
    assert from_document(to_document(result)).winner.members == result.winner.members


def test_a_blend_of_one_loses_to_its_member_though_named_first():
    result = result_of(generated(), "blend", "linear", "spy shift=100")
    assert result.candidates[0].members == ((1, 1.0),)
    assert result.selected.index == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"final": "nested folds=3"},
        {"final": "holdout"},
        {"evaluators": "holdout"},
        {"evaluators": "kfold folds=3 repeats=2", "metrics": ("auc", "brier")},
        {"evaluators": ("kfold", "bootstrap-oob samples=3"), "criteria": "aic"},
        {"threshold": "sensitivity=0.9", "search": "race"},
    ],
)
def test_a_blend_of_classifiers_works_under_each_method(options):
    data = with_info(bent(classes=2), groups=np.arange(200) // 2)
    result = result_of(data, "logistic c=1", "knn k=9", "blend", **options)
    final = result.selected.final.metrics[result.metric.name]
    assert final.low < final.value < final.high
    assert scores(result)[2] == pytest.approx(scores(result)[0], abs=0.1)


@pytest.mark.slow
def test_on_noise_the_final_estimate_pays_for_the_weights():
    estimates, truths = [], []
    for seed in range(40):
        rng = np.random.default_rng(seed)
        plan = plan_of(
            dataset_of(rng.normal(size=(60, 10)), rng.normal(size=60)),
            *("ridge alpha=1,1000", "knn k=1,3,20", "tree depth=1,3", "blend"),
            evaluators="kfold folds=5",
        )
        result = run(plan, Compute(jobs=1))
        estimates.append(result.selected.final.metrics["mse"].value)
        predicted = refit(plan, result.winner).predict(rng.normal(size=(500, 10))).values
        truths.append(1 + np.mean(predicted**2))
    assert 0.92 < np.mean(estimates) / np.mean(truths) < 1.08


@pytest.mark.parametrize(
    ("models", "options", "words"),
    [
        (("linear", "blend"), {}, "at least two other"),
        (MODELS, {"evaluators": "bootstrap-oob"}, "folds or a holdout"),
        (MODELS[:2], {"criteria": "bic", "select_by": "bic", "search": "race"}, "no race"),
    ],
)
def test_what_cannot_blend_or_race_is_refused(models, options, words):
    with pytest.raises(InputError, match=words):
        plan_of(generated(), *models, **options)
