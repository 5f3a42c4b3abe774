from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from tui_eval_builtin.steps.text.sparse_ridge import ridge_slopes
from tui_eval_builtin.steps.text.step import Text
from tui_eval_builtin.steps.text.terms import Terms

import tui_eval
from tests.prose import FILLER, reviews
from tui_eval._data.parsing.words import WordCodes
from tui_eval.api import Columns, Rows

FEW = {"target": "y", "evaluators": "kfold folds=3", "jobs": 1}
LOGISTIC = {"models": "text | logistic c=1", "metrics": "log-loss", **FEW}


def codes_of(texts):
    return WordCodes.of(list(texts)).first(14)[:-1].astype(float)


def rows_of(texts, y, **fields):
    x = codes_of(texts)
    width, count = x.shape[1], len(x)
    columns = Columns(np.zeros(width, int), np.zeros(width, bool), is_text=np.ones(width, bool))
    plain = {"weights": np.ones(count), "origin": np.arange(count), "classes": 0, "seed": 0}
    return Rows(x=x, y=np.asarray(y, float), columns=columns, **plain | fields)


def scores_in_training(rows):
    return Text().fit(rows).training_rows(rows).x[:, 0]


def final(comparison, metric):
    return comparison.to_dict()["selected"]["final"]["metrics"][metric]["value"]


def test_the_tf_idf_is_that_of_scikit_learn_but_for_its_length():
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(FILLER[:12], rng.integers(6, 15))) for _ in range(60)]
    peer = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit(texts[:40])
    asked = [*texts[40:], "", "unseen words"]
    expected = peer.transform(asked)
    own = Terms.of(codes_of(texts[:40]), 10_000).matrix(codes_of(asked))
    own = normalize(own)
    assert own.shape == expected.shape
    np.testing.assert_allclose((own @ own.T).toarray(), (expected @ expected.T).toarray())


def test_each_penalty_gets_the_slopes_of_scikit_learns_weighted_ridge():
    rng = np.random.default_rng(0)
    x = rng.random((40, 60)) * (rng.random((40, 60)) < 0.2)
    y, weights, spreads = rng.normal(size=(40, 2)), rng.random(40) + 0.1, rng.random((60, 2))
    penalties = np.array([0.5, 3, 50])
    found = ridge_slopes(sparse.csr_array(x), y, weights, spreads, penalties, tolerance=1e-10)
    for penalty, slopes in zip(penalties, found, strict=True):
        for own, target, scales in zip(slopes.T, y.T, np.sqrt(spreads).T, strict=True):
            peer = Ridge(penalty).fit(x * scales, target, sample_weight=weights)
            np.testing.assert_allclose(own, peer.coef_ * scales, atol=1e-8)


def test_a_training_row_never_sees_its_own_target_or_its_groups():
    y = np.random.default_rng(0).normal(size=150)
    texts = reviews(150).review
    assert np.corrcoef(scores_in_training(rows_of(texts, y)), y)[0, 1] < 0.25
    thrice = rows_of(texts.repeat(3), y.repeat(3))
    assert np.corrcoef(scores_in_training(thrice), thrice.y)[0, 1] > 0.8
    grouped = replace(thrice, origin=np.arange(150).repeat(3))
    assert np.corrcoef(scores_in_training(grouped), grouped.y)[0, 1] < 0.25


def test_new_rows_get_scores_of_the_size_that_training_rows_got():
    rows = rows_of(reviews().review, reviews().y == "yes")
    step = Text().fit(rows)
    new = step.transform(codes_of(reviews(1000, seed=1).review))
    ratios = new[:, :2].std(axis=0) / step.training_rows(rows).x[:, :2].std(axis=0)
    np.testing.assert_allclose(ratios, 1, atol=0.1)


def test_in_time_order_a_row_is_scored_from_earlier_ones():
    frame = reviews(200)
    y = (frame.y == "yes") * np.where(np.arange(200) < 40, 1.0, -1.0)
    scores = scores_in_training(rows_of(frame.review, y, times=np.arange(200.0)))
    assert not scores[:40].any()
    assert np.corrcoef(scores[40:80], y[40:80])[0, 1] < -0.3


def test_the_heavier_rows_decide_what_a_word_means():
    frame = reviews(200)
    is_heavy = np.arange(200) < 60
    y = np.where(frame.y == "yes", 1, -1) * np.where(is_heavy, 1, -1)
    for weight, sign in ((1, -1), (20, 1)):
        rows = rows_of(frame.review, y, weights=np.where(is_heavy, weight, 1.0), weighted=True)
        good, bad = Text().fit(rows).transform(codes_of(["lovely", "awful"]))[:, 0]
        assert np.sign(good - bad) == sign


@pytest.mark.parametrize("texts", [[""] * 60, [f"w{row}" for row in range(60)], ["same"] * 60])
def test_a_text_with_nothing_to_learn_scores_zero(texts):
    scores = scores_in_training(rows_of(texts, np.arange(60)))
    np.testing.assert_allclose(scores, 0, atol=1e-6)


@pytest.mark.slow
def test_a_saved_model_reads_new_words_and_needs_no_trust(tmp_path):
    comparison = tui_eval.run(reviews(), out=tmp_path / "run", **LOGISTIC)
    new = tmp_path / "new.csv"
    new.write_text('review,note\nbane LOVELY dolt,a\n,b\n"So it came: broken, and late.",\n')
    saved = tui_eval.load_winner(tmp_path / "run").predict_proba(new)
    pd.testing.assert_frame_equal(saved, comparison.winner.predict_proba(new))
    good, empty, bad = saved["yes"]
    assert good > 0.8 > empty > 0.2 > bad
    new.write_text('review\nbane, LOVELY; dolt\n"broken, and late."\n')
    good, bad = comparison.winner.predict_proba(new)["yes"]
    assert good > 0.8 > 0.2 > bad


@pytest.mark.slow
def test_chinese_is_read_and_its_heaviest_words_are_listed():
    filler = [chr(0x4E00 + place) * 2 for place in range(40)]
    frame = reviews(good=["很好"], bad=["太差"], filler=filler, space="")
    comparison = tui_eval.run(frame, **LOGISTIC)
    assert final(comparison, "log-loss") < 0.1
    rows = comparison.to_dict()["selected"]["diagnostics"]["words"]["rows"]
    assert {row["words"] for row in rows[:3]} == {"很", "好", "很好"}
    assert rows[0]["towards"] == "yes"


@pytest.mark.slow
def test_importance_shuffles_a_text_as_one_column_and_effects_pass_it_over():
    frame = reviews().assign(x=np.random.default_rng(1).normal(size=200))
    result = tui_eval.run(frame, diagnostics=["importance", "effects"], **LOGISTIC).to_dict()
    found = result["selected"]["diagnostics"]
    review, x = found["importance"]["rows"]
    assert (review["column"], x["column"]) == ("review", "x")
    assert review["low"] > 0.5 > 0.05 > x["value"]
    assert {row["column"] for row in found["effects"]["rows"]} == {"x"}


@pytest.mark.slow
@pytest.mark.parametrize("model", ["ridge alpha=1", "lightgbm size=5"])
def test_a_model_without_the_step_goes_without_the_text(model):
    rng = np.random.default_rng(1)
    frame = reviews().assign(x=rng.normal(size=200), town=rng.choice([*"ABC"], 200))
    frame["y"] = 5 * frame.x + (frame.y == "yes")
    dropped = tui_eval.run(frame, models=model, drop="review", **FEW)
    alone = tui_eval.run(frame, models=model, **FEW)
    assert "free text" in alone.to_dict()["data"]["left_out"]["review"]
    beside = tui_eval.run(frame, models=[model, "text | ridge alpha=1e9"], **FEW)
    expected = dropped.winner.predict(frame)
    for comparison in (alone, beside):
        np.testing.assert_allclose(comparison.winner.predict(frame[["x", "town"]]), expected)


@pytest.mark.slow
def test_three_classes_and_a_skewed_number_are_learnt():
    frame = reviews(300)
    kinds = frame.review.str.lower().str.extract("(lovely|superb)")[0].fillna("bad")
    assert final(tui_eval.run(frame.assign(y=kinds), **LOGISTIC), "log-loss") < 0.2
    price = np.exp((frame.y == "yes") + np.random.default_rng(0).normal(0, 0.05, 300))
    run = tui_eval.run(frame.assign(y=price), models="log-target | text | ridge alpha=1", **FEW)
    assert final(run, "mse") < 0.2 * price.var()


def test_a_spec_that_would_lose_the_text_is_refused():
    with pytest.raises(tui_eval.InputError, match="Put text before it"):
        tui_eval.run(reviews(), models="target-encode | text | logistic", **FEW)
    with pytest.raises(tui_eval.InputError, match=r"review.* is free text"):
        tui_eval.run(reviews(), models="logistic", **FEW)


@pytest.mark.slow
def test_common_telling_words_outweigh_rare_lucky_ones():
    frame, rng = reviews(400), np.random.default_rng(0)
    frame["y"] = (frame.y == "yes") + rng.normal(0, 1, 400)
    result = tui_eval.run(frame, models="text | ridge alpha=1", **FEW).to_dict()
    heaviest = pd.DataFrame(result["selected"]["diagnostics"]["words"]["rows"]).groupby("towards")
    higher, lower = heaviest.words.first()
    assert higher in ("lovely", "superb", "superb !", "!")
    assert lower in ("awful", "broken", "broken .", ".")


@pytest.mark.slow
def test_users_words_stay_text_in_the_report_and_its_tables(tmp_path):
    frame = reviews(good=["=cmd <b>"], bad=["\x1b[31m"])
    comparison = tui_eval.run(frame, diagnostics="words", out=tmp_path, **LOGISTIC)
    assert "\x1b" not in str(comparison)
    assert "cmd &lt;" in (tmp_path / "report.html").read_text()
    assert "'= cmd" in (tmp_path / "table-words.csv").read_text()
