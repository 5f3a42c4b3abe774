"""The diagnostics that predict altered rows: importance and effects."""

from unittest import mock

import numpy as np
import pytest
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier

from tests.diagnosing import column, diagnosed, finding_of
from tests.samples import dataset_of, generated
from tui_eval._core.data.dataset import Feature
from tui_eval._core.models.winner import FittedWinner
from tui_eval._engine.diagnostics import context


def with_a_category(rows=600):
    """y = 3a + 2·[colour is red] + a little noise."""
    rng = np.random.default_rng(0)
    numbers, colours = rng.normal(size=(rows, 2)), np.eye(3)[rng.integers(3, size=rows)]
    features = (Feature("a"), Feature("idle"), Feature("colour", ("blue", "green", "red")))
    y = 3 * numbers[:, 0] + 2 * colours[:, 2] + 0.1 * rng.normal(size=rows)
    return dataset_of(np.hstack([numbers, colours]), y, features=features)


@pytest.mark.parametrize("metric", ["mse", "r2"])
def test_importance_agrees_with_scikit_learn(metric):
    train, test = generated(200), generated(400, seed=1)
    scoring = {"mse": "neg_mean_squared_error", "r2": "r2"}[metric]
    model = LinearRegression().fit(train.x, train.y)
    peer = permutation_importance(
        model, test.x, test.y, scoring=scoring, n_repeats=20, random_state=0
    )
    finding = finding_of(train, "linear", "importance", test=test, metrics=metric)
    assert column(finding, "column") == ["x0", "x1", "x2"]
    assert column(finding, "value") == pytest.approx(peer.importances_mean, rel=0.08)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"evaluators": "loo"},
        {"evaluators": "time-ordered"},
        {"evaluators": "bootstrap-oob samples=5"},
        {"final": "holdout"},
    ],
    ids=str,
)
def test_shuffling_a_column_costs_twice_the_variance_that_it_explains(options):
    a, colour, idle = finding_of(with_a_category(), "linear", "importance", **options).rows
    assert (a["column"], colour["column"]) == ("a", "colour")
    assert a["low"] < 2 * 9 < a["high"] < 2 * a["low"]
    assert colour["low"] < 2 * 4 * (1 / 3) * (2 / 3) < colour["high"]
    assert abs(idle["value"]) < 0.001


@pytest.mark.parametrize("evaluator", ["kfold", "loo"])
def test_a_model_that_memorises_noise_gives_no_column_importance(evaluator):
    noise = np.random.default_rng(0).normal(size=(300, 3))
    data = dataset_of(noise[:, :2], noise[:, 2])
    # On its own training rows each would be about 2.
    finding = finding_of(data, "knn k=1", "importance", evaluators=evaluator)
    assert max(column(finding, "value")) < 0.5


def test_columns_that_hide_each_other_are_named():
    data = generated(200)
    twin = data.x[:, 0] + 0.1 * np.random.default_rng(1).normal(size=200)
    finding = finding_of(
        dataset_of(np.column_stack([data.x, twin]), data.y), "ridge alpha=9", "importance"
    )
    partners = {row["column"]: row["correlated_with"] for row in finding.rows}
    assert partners == {"x0": "x3", "x3": "x0", "x1": None, "x2": None}
    assert finding.notes[-1].endswith(": x0 and x3.")


def test_effects_agree_with_scikit_learns_partial_dependence():
    data = generated(100, classes=2)
    finding = finding_of(data, "knn k=9 scale=false", "effects columns=1")
    assert set(column(finding, "column")) == {"x0"}
    model, grid = KNeighborsClassifier(9).fit(data.x, data.y), column(finding, "at")
    peer = partial_dependence(model, data.x, [0], custom_values={0: grid}, method="brute")
    assert column(finding, "value") == pytest.approx(peer["average"][0])


def test_the_effect_of_a_category_is_given_by_level():
    finding = finding_of(with_a_category(), "linear", "effects column=colour")
    assert column(finding, "at") == ["blue", "green", "red"]
    assert np.diff(column(finding, "value")) == pytest.approx([0, 2], abs=0.03)
    low, _, high = sorted(column(finding, "value"))
    assert finding.summary.endswith(f"most with colour, between {low:.3g} and {high:.3g}.")


def test_an_unknown_column_gets_a_suggestion():
    _, found = diagnosed(with_a_category(), "linear", "effects column=color")
    assert 'Did you mean "colour"?' in found.reason


def test_a_leading_column_is_named_even_where_its_interval_holds_0():
    data = generated(columns=2, noise=0.01)
    # One row carries the first column's importance, which makes it large and unsure.
    x = np.column_stack([np.where(np.arange(60) == 0, 30, data.x[:, 0] / 10), data.x[:, 1]])
    finding = finding_of(dataset_of(x, x.sum(axis=1)), "linear", "importance")
    assert [(row["column"], row["low"] > 0) for row in finding.rows] == [
        ("x0", False),
        ("x1", True),
    ]
    assert finding.summary == "It may rely most on x0, and clearly relies on x1."


@pytest.mark.parametrize("factor", [1e160, 1e-170])
def test_correlated_columns_are_named_at_any_magnitude(factor):
    data = generated(columns=1)
    twins = dataset_of(data.x * [1, factor] + generated(columns=2).x * [0.1, 0], data.y)
    assert "x0 and x1" in finding_of(twins, "linear", "importance").notes[-1]


def test_an_effect_that_is_small_beside_the_prediction_keeps_its_digits():
    x = np.tile([0.0, 1, 2], 10)
    finding = finding_of(dataset_of(x, 1011 + 1.25 * x), "linear", "effects column=x0")
    assert finding.summary.endswith("between 1,011 and 1,013.5.")


def wide(classes):
    """Numbers with gaps, a category, and a column that never varies."""
    rng = np.random.default_rng(0)
    x = np.hstack([rng.normal(size=(40, 100)), np.eye(3)[rng.integers(3, size=40)]])
    y = 3 * x[:, 0] + 2 * x[:, -1] + rng.normal(size=40)
    x[::7, 0], x[:, 1] = np.nan, 5.0
    features = (*(Feature(f"x{i}") for i in range(100)), Feature("colour", ("a", "b", "c")))
    labels = np.argsort(np.argsort(y)) * classes // 40
    return dataset_of(x, labels if classes else y, classes, features=features)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "classes", "metric"),
    [("ridge alpha=10", 0, "mse"), ("logistic c=1", 2, "auc"), ("logistic c=1", 3, "log-loss")],
)
def test_a_wide_linear_model_is_ranked_as_by_whole_rows_without_predicting_them(
    monkeypatch, model, classes, metric
):
    def ranked():
        options = {"metrics": metric, "evaluators": "kfold folds=2"}
        with mock.patch.object(FittedWinner, "predict", autospec=True, side_effect=whole) as spy:
            rows = finding_of(wide(classes), model, "importance rows=80", **options).rows
        return {row["column"]: [row["value"], row["low"], row["high"]] for row in rows}, spy

    whole = FittedWinner.predict
    quick, spy = ranked()
    assert spy.call_count == 2
    assert quick["x1"] == [0, 0, 0]
    monkeypatch.setattr(context, "FEWEST_COLUMNS", 10**6)
    plain, spy = ranked()
    assert spy.call_count > 200
    for name, ends in plain.items():
        assert quick[name] == pytest.approx(ends, abs=1e-9)
