from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import softmax

import tui_eval
from tests.diagnosing import column, diagnosed, finding_of
from tests.samples import dataset_of, generated
from tests.studies import result_of
from tui_eval._core.data.dataset import Feature


@cache
def table(seed=0, spread=1):
    """Numbers with gaps, a category with empty cells, a date, and three targets."""
    rng, rows = np.random.default_rng(seed), 150
    frame = pd.DataFrame(
        {
            "area": 70 + 20 * spread * rng.normal(size=rows),
            "age": 30 + 9 * spread * rng.normal(size=rows),
            "town": rng.choice(["Lyon", "Nice", "Pau", None], rows),
            "sold": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(90, size=rows), "D"),
        }
    )
    signal = frame.area / 40 - frame.age / 30 + (frame.town == "Nice") + rng.normal(size=rows)
    frame.loc[::7, "age"] = np.nan
    frame.loc[: 3 * (spread > 1) - 1, "area"] = np.nan
    return frame.assign(
        price=np.exp(signal / 3),
        sells=np.where(signal > 1.5, "fast", "slow"),
        band=pd.qcut(signal, 3, labels=["a", "b", "c"]).astype(str),
    )


def term_by_hand(row, new):
    """As the notes tell a reader to work it out."""
    name, _, level = row["term"].partition("=")
    if name == "(intercept)":
        return 1.0
    if name.endswith(" is missing"):
        return new[name.removesuffix(" is missing")].isna()
    if name.endswith(" of sold"):
        return new.sold.dt.strftime("%a" if name.startswith("weekday") else "%b") == level
    if level:
        return new[name].fillna("(empty)") == level
    values = (new.sold - pd.Timestamp(0)).dt.days if name == "sold" else new[name]
    return values.fillna(row["if_missing"]).clip(row.get("clip_from"), row.get("clip_to"))


def sums_by_hand(found, new, label=None):
    own = (row for row in found["rows"] if row.get("class") == label)
    return sum(row["value"] * term_by_hand(row, new) for row in own).to_numpy()


def fitted(target, model):
    options = {"features": ["area", "age", "town", "sold"], "evaluators": "kfold folds=2"}
    comparison = tui_eval.run(table(), target=target, models=model, jobs=1, **options)
    return comparison.to_dict()["selected"]["diagnostics"]["coefficients"], comparison.winner


WITH_INTERVALS = ["linear", "clip | linear", "flag-gaps | linear", "calendar | linear"]
WITH_INTERVALS += ["log-target | linear", "log-target | calendar | flag-gaps | clip | linear"]
WITHOUT = ["ridge alpha=9", "lasso alpha=0.01", "pls size=2", "subset size=2"]
WITHOUT += ["pca size=3 | linear", "select size=3 | linear", "target-encode | linear"]
WITHOUT += ["clip | flag-gaps | pca size=4 | select size=2 | ridge alpha=1"]
WITHOUT += ["target-encode | clip | log-target | ridge alpha=1"]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:There are")
@pytest.mark.parametrize("model", WITH_INTERVALS + WITHOUT)
def test_a_reader_can_predict_a_number_by_hand(model):
    (found, winner), new = fitted("price", model), table(seed=1, spread=3)
    by_hand = sums_by_hand(found, new)
    if "log-target" in model:
        by_hand = found["values"]["factor"]["value"] * np.exp(by_hand)
    assert by_hand == pytest.approx(winner.predict(new).to_numpy())
    assert {row["low"] is not None for row in found["rows"]} == {model in WITH_INTERVALS}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:There are")
@pytest.mark.parametrize("target", ["sells", "band"])
@pytest.mark.parametrize(
    "model",
    [
        "clip | logistic c=inf",
        "lda",
        "lasso alpha=0.01",
        "target-encode | logistic c=1",
        "calibrate | lda",
    ],
)
def test_a_reader_can_work_out_probabilities_by_hand(target, model):
    # The calibration holds only for rows no more extreme than those that it was learnt on.
    new = table(seed=1, spread=0.3 if "calibrate" in model else 3)
    found, winner = fitted(target, model)
    if target == "sells":
        sums = [sums_by_hand(found, new), np.zeros(len(new))]
    else:
        sums = [np.zeros(len(new)), *(sums_by_hand(found, new, label) for label in "bc")]
    by_hand = softmax(sums, axis=0).T
    assert by_hand == pytest.approx(winner.predict_proba(new).to_numpy())


def test_levels_and_gaps_are_set_against_the_first_level():
    found, _ = fitted("price", "ridge alpha=1")
    terms = [row["term"] for row in found["rows"]]
    assert terms == ["(intercept)", "area", "age", "town=(empty)", "town=Nice", "town=Pau", "sold"]
    assert any("town=Lyon" in note for note in found["notes"])


def values_and_ends(finding):
    return np.array([column(finding, key) for key in ("value", "low", "high")], dtype=float).T


@pytest.mark.parametrize("groups", [None, np.arange(120) // 6], ids=["rows", "groups"])
@pytest.mark.parametrize(
    ("classes", "model", "peer"), [(0, "linear", sm.OLS), (2, "logistic c=inf", sm.Logit)]
)
def test_intervals_agree_with_statsmodels(classes, model, peer, groups):
    plain = generated(120, classes=classes, noise=3)
    data = dataset_of(plain.x * [1, 1e3, 1e-3] + [500, 0, 1], plain.y, classes, groups=groups)
    robust = {"cov_type": "cluster", "cov_kwds": {"groups": groups}, "use_t": True}
    fit = peer(data.y, sm.add_constant(data.x)).fit(disp=0, **({} if groups is None else robust))
    finding = finding_of(data, model, "coefficients", confidence=0.9)
    expected = np.column_stack([fit.params, fit.conf_int(0.1)])
    assert values_and_ends(finding) == pytest.approx(expected, rel=1e-5)
    assert f"excludes 0 for {sum(fit.pvalues[1:] < 0.1)} of 3 terms" in finding.summary
    if classes:
        odds = [finding.rows[1][f"odds_ratio{end}"] for end in ("", "_low", "_high")]
        assert odds == pytest.approx(np.exp(expected[1]), rel=1e-5)


def test_more_classes_agree_with_a_multinomial_logit():
    data = generated(150, classes=3, noise=3)
    fit = sm.MNLogit(data.y, sm.add_constant(data.x)).fit(disp=0)
    expected = np.column_stack([fit.params.T.ravel(), fit.conf_int().reshape(-1, 2)])
    finding = finding_of(data, "logistic c=inf", "coefficients")
    assert values_and_ends(finding) == pytest.approx(expected, rel=1e-5)
    assert column(finding, "class") == ["c1"] * 4 + ["c2"] * 4


def test_a_column_and_its_copy_have_no_interval_and_the_others_keep_theirs():
    plain = generated()
    data = dataset_of(np.column_stack([plain.x, 2 * plain.x[:, 0]]), plain.y)
    doubled, single = (
        values_and_ends(finding_of(d, "linear", "coefficients")) for d in (data, plain)
    )
    assert np.isnan(doubled[[1, 4], 1:]).all()
    assert doubled[2:4] == pytest.approx(single[2:])


@pytest.mark.parametrize("groups", [None, np.arange(120) % 20], ids=["rows", "groups"])
def test_a_term_that_separates_the_classes_has_no_interval_and_the_others_keep_theirs(groups):
    plain = generated(120, classes=2, noise=3)
    flag = (plain.y == 0) & (np.arange(120) < 20)
    data = dataset_of(np.column_stack([plain.x, flag]), plain.y, 2, groups=groups)
    found = values_and_ends(finding_of(data, "logistic c=inf", "coefficients"))
    assert np.isnan(found[:, 1]).tolist() == [False] * 4 + [True]
    if groups is None:
        # In the limit, the flagged rows say nothing of the other terms.
        fit = sm.Logit(plain.y[~flag], sm.add_constant(plain.x[~flag])).fit(disp=0)
        assert found[:4, 1:] == pytest.approx(fit.conf_int(), rel=1e-4)


def curved(strength):
    x = np.linspace(-2, 2, 80)
    return dataset_of(x, x + strength * x**2 + np.random.default_rng(0).normal(size=80))


@pytest.mark.parametrize(("strength", "standing"), [(0.3, "which is tied"), (3, "not tied")])
def test_a_winner_without_any_names_the_best_candidate_that_has_them(strength, standing):
    result = result_of(curved(strength), "polynomial degree=2", "ridge alpha=900,1")
    reason = result.selected.diagnostics["coefficients"].reason
    assert reason.startswith("polynomial degree=2 has no coefficients")
    assert "them is ridge alpha=1, " in reason
    assert standing in reason


def test_under_a_criterion_nothing_is_claimed_about_a_tie():
    options = {"criteria": "aic", "select_by": "aic", "final": "none"}
    result = result_of(curved(3), "polynomial degree=2", "linear", **options)
    assert "aic allows no paired test" in result.selected.diagnostics["coefficients"].reason


@pytest.mark.parametrize(
    ("model", "spec", "reason"),
    [
        ("bagging base=ridge size=2", "coefficients", "add a linear model"),
        ("clip | sklearn:sklearn.preprocessing.Normalizer | linear", "coefficients", "behind skl"),
        ("pca size=2 | clip | linear", "coefficients", "not linear in the columns"),
        ("linear", "coefficients most=3", "'coefficients most=4'"),
    ],
)
def test_what_cannot_be_listed_says_why(model, spec, reason):
    assert reason in diagnosed(generated(), model, spec)[1].reason


def test_an_empty_level_keeps_its_name_where_only_part_of_its_column_is_selected():
    levels = np.eye(3)[np.arange(60) % 3]
    data = dataset_of(levels, generated().y + 9 * levels[:, 0], 0, (Feature("t", ("", "a", "b")),))
    finding = finding_of(data, "select size=1 | linear", "coefficients")
    assert column(finding, "term") == ["(intercept)", "t=(empty)"]


@pytest.mark.parametrize(
    ("classes", "model", "groups"),
    [(0, "linear", None), (0, "linear", np.arange(60) // 3), (2, "logistic c=inf", None)],
)
def test_intervals_follow_a_column_to_any_magnitude(classes, model, groups):
    plain, factors = generated(classes=classes, noise=2), np.array([1e160, 1e-170, 1])
    usual, extreme = (
        finding_of(dataset_of(x, plain.y, classes, groups=groups), model, "coefficients")
        for x in (plain.x, plain.x * factors)
    )
    rescaled = values_and_ends(extreme) * np.append(1, factors)[:, np.newaxis]
    assert rescaled == pytest.approx(values_and_ends(usual))
    assert extreme.summary == usual.summary


@pytest.mark.parametrize("factor", [1e160, 1e-170])
def test_intervals_follow_the_target_to_any_magnitude(factor):
    plain = generated()
    usual, extreme = (
        values_and_ends(finding_of(dataset_of(plain.x, y), "linear", "coefficients", metrics="mae"))
        for y in (plain.y, plain.y * factor)
    )
    assert extreme / factor == pytest.approx(usual)
