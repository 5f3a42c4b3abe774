import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit, softmax
from sklearn import metrics

import tui_eval
from tests.flats import command
from tui_eval import InputError


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    signal, noise, *own = rng.normal(size=(5, 120))
    y = signal + noise
    return pd.DataFrame(
        {
            "y": y,
            "a": signal + 0.3 * own[0],
            "b": signal + 0.3 * own[1],
            "far": signal + 2 * own[2],
            "event": np.where(y > 0.5, "yes", "no"),
            "risk": expit(signal - 0.7),
            "points": np.round(10 * (signal + own[0])),
            "called": np.where(signal > 0.5, "YES", "No"),
            "site": np.arange(120) // 10,
        }
    )


def scored(frame, target, *predictions, **options):
    return tui_eval.score(frame, target=target, predictions=predictions, **options).to_dict()


def values(result, metric):
    return [row["estimates"]["test"][metric]["value"] for row in result["candidates"]]


def ends(estimate):
    return [estimate[key] for key in ("value", "low", "high")]


def warnings_of(result):
    return {warning["code"]: warning["message"] for warning in result["warnings"]}


def test_columns_are_candidates_whose_differences_allow_for_every_pair(frame):
    result = scored(frame, "y", "a", "b", "far")
    losses = np.square(frame[["a", "b", "far"]].sub(frame.y, axis=0)).to_numpy().T
    assert values(result, "mse") == pytest.approx(losses.mean(axis=1))
    assert [(row["family"], row["label"]) for row in result["candidates"]][2] == ("column", "far")
    gaps = losses[2] - losses[result["selected"]["index"]]
    margin = stats.t.isf(0.05 / 6, 119) * stats.sem(gaps)
    expected = gaps.mean() + np.array([0, -margin, margin])
    assert ends(result["candidates"][2]["difference"]) == pytest.approx(expected)
    assert [row["tied"] for row in result["candidates"]] == [True, True, False]


@pytest.mark.slow
def test_only_a_winner_with_a_tie_is_corrected_for_the_choice(frame):
    alone, clear, close = (scored(frame, "y", "a", *more) for more in ([], ["far"], ["b"]))
    finals = [result["selected"]["final"] for result in (alone, clear, close)]
    assert [final["method"] for final in finals] == ["test", "bias-corrected", "bias-corrected"]
    assert (
        finals[0]["metrics"] == finals[1]["metrics"] == alone["candidates"][0]["estimates"]["test"]
    )
    assert finals[2]["metrics"]["mse"]["value"] > min(values(close, "mse"))


def test_a_difference_of_areas_has_delongs_interval(frame):
    result = scored(frame, "event", "risk", "points")
    sick = frame.event == "yes"
    points, risk = (
        (np.sign(np.subtract.outer(*(frame[name][rows].to_numpy() for rows in (sick, ~sick)))) + 1)
        / 2
        for name in ("points", "risk")
    )
    gap = points - risk
    margin = stats.norm.isf(0.025) * np.hypot(stats.sem(gap.mean(0)), stats.sem(gap.mean(1)))
    expected = gap.mean() + np.array([0, -margin, margin])
    assert ends(result["candidates"][1]["difference"]) == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("positive", ["yes", "no"])
def test_each_kind_of_column_gets_the_metrics_that_suit_it(frame, positive):
    sick = frame.event == "yes"
    frame = frame.rename(columns={"risk": "p(yes)"})
    frame["points"] *= 1 if positive == "yes" else -1
    risk, points, called = (
        scored(frame, "event", name, positive=positive) for name in ("p(yes)", "points", "called")
    )
    assert [each["metric"] for each in (risk, points, called)] == ["log-loss", "auc", "error"]
    assert values(risk, "log-loss") == pytest.approx([metrics.log_loss(sick, frame["p(yes)"])])
    assert values(risk, "error") == pytest.approx([np.mean((frame["p(yes)"] >= 0.5) != sick)])
    area = metrics.roc_auc_score(frame.event == positive, frame.points)
    assert values(points, "auc") == pytest.approx([area])
    assert points["selected"]["confusion"] is None
    assert values(called, "error") == pytest.approx(
        [np.mean(frame.called.str.lower() != frame.event)]
    )


@pytest.mark.slow
def test_a_column_for_the_other_class_is_pointed_out(frame):
    frame["safe"] = 1 - frame.risk
    assert '--positive "no"' in warnings_of(scored(frame, "event", "safe"))["reversed-prediction"]
    assert not warnings_of(scored(frame, "event", "safe", positive="no"))


def test_zeros_and_ones_are_labels_where_the_classes_are(frame):
    frame = frame.assign(event=(frame.y > -0.5) * 1, called=(frame.a > -0.5) * 1)
    result = scored(frame, "event", "called")
    assert result["data"]["positive"] == "0"
    assert values(result, "error") == pytest.approx([np.mean(frame.called != frame.event)])


@pytest.mark.slow
@pytest.mark.parametrize("names", [["p"], ["prediction"], ["p(u)", "p(v)", "p(w)"]])
def test_more_classes_take_the_columns_that_predict_writes(names):
    rng = np.random.default_rng(0)
    y, classes = np.arange(60) % 3, np.array(["u", "v", "w"])
    shares = softmax(np.eye(3)[y] + rng.normal(size=(60, 3)), axis=1)
    frame = pd.DataFrame(shares, columns=["p(u)", "p(v)", "p(w)"])
    frame = frame.assign(y=classes[y], prediction=classes[shares.argmax(axis=1)])
    result = scored(frame, "y", *names)
    assert values(result, "log-loss") == pytest.approx([metrics.log_loss(y, shares)])
    assert values(result, "auc") == pytest.approx(
        [metrics.roc_auc_score(y, shares, multi_class="ovr")]
    )
    frame.loc[4, "p(u)"] += 0.2
    with pytest.raises(InputError, match=r"row 5.*sum to 1"):
        scored(frame, "y", *names)


@pytest.mark.slow
def test_costs_and_a_tuned_threshold_apply_to_columns(frame):
    sick, called = frame.event == "yes", frame.risk >= 0.2
    result = scored(frame, "event", "risk", cost="miss=4,false-alarm=1")
    assert values(result, "cost") == pytest.approx(
        [np.mean(4 * (sick & ~called) + (called & ~sick))]
    )
    tuned = scored(frame, "event", "points", threshold="sensitivity=1")
    assert tuned["candidates"][0]["threshold"] == frame.points[sick].min()
    assert tuned["selected"]["final"]["metrics"]["sensitivity"]["value"] < 1


def test_a_lone_column_is_corrected_for_its_threshold_and_not_for_a_pick(frame, tmp_path):
    frame.to_csv(path := tmp_path / "rows.csv", index=False)
    options = ("--target", "event", "--prediction", "points", "--threshold", "sensitivity=1")
    said = " ".join(command("score", path, *options, "--metric", "sensitivity").out.split())
    assert "corrected for having tuned the threshold" in said


@pytest.mark.slow
def test_rows_with_a_gap_are_left_out_of_every_column_and_counted(frame):
    frame.loc[[3, 4], "a"] = frame.loc[[4, 9], "b"] = frame.loc[0, "y"] = np.nan
    result = scored(frame, "y", "a", "b")
    assert result["data"]["rows"] == 116
    assert values(result, "mse") == values(scored(frame.dropna(), "y", "a", "b"), "mse")
    assert "3 rows" in warnings_of(result)["missing-prediction"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "columns"), [("y", ["a", "far"]), ("event", ["risk", "points"])]
)
def test_copies_of_a_row_in_one_group_do_not_narrow_the_difference(frame, target, columns):
    frame["row"] = np.arange(120)
    once = scored(frame, target, *columns)
    often = scored(pd.concat([frame] * 5), target, *columns, group="row")
    found, expected = (ends(result["candidates"][1]["difference"]) for result in (often, once))
    assert found == pytest.approx(expected, abs=0.02 * (expected[2] - expected[1]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("target", "column", "options", "words"),
    [
        ("event", "points", {"metrics": "brier"}, "points.*brier.*no probabilities"),
        ("event", "points", {"metrics": ["auc", "error"]}, "points.*error.*only rank"),
        ("event", "called", {"metrics": "auc"}, "called.*labels"),
        ("y", "called", {}, "called.*number"),
        ("called", "odd", {}, 'row 1.*"maybe" is none of the classes'),
        ("site", "a", {"task": "classification"}, r"p\(CLASS\)"),
        ("y", "y", {}, "is the target"),
        ("y", "empty", {}, "no prediction"),
        ("y", "fra", {}, "far"),
        ("y", "a", {"models": "linear"}, "--model has no use"),
        ("y", [], {}, "--prediction"),
    ],
)
def test_what_cannot_be_scored_is_refused_with_the_cause(frame, target, column, options, words):
    frame = frame.assign(odd="maybe", empty=np.nan)
    with pytest.raises(InputError, match=words):
        tui_eval.score(frame, target=target, predictions=column, **options)


@pytest.mark.slow
def test_a_saved_score_is_shown_and_run_again_but_does_not_predict(frame, tmp_path, no_figures):
    frame.to_csv(data := tmp_path / "d.csv", index=False)
    out, options = tmp_path / "out", ["--prediction", "a", "--prediction", "b", "--group", "site"]
    first = command("score", data, "--target", "y", *options, "--out", out, "--json").json
    assert command("show", out, "--json").json == first
    assert command("run", out / "study.toml", "--json").json == first
    assert command("score", out / "study.toml", "--json").json == first
    assert "fitted no model" in (out / "report.md").read_text()
    assert command("predict", out, data).is_refusal("no model")


@pytest.mark.parametrize("column", ["p(-ve)", "p(+ve)", "p", "prediction"])
def test_classes_that_predict_wrote_behind_an_apostrophe_find_their_columns(frame, column):
    spelt = {True: "'+ve", False: "'-ve"}
    written = pd.DataFrame(
        {
            "event": frame.event.eq("yes").map(spelt),
            "prediction": frame.risk.gt(0.5).map(spelt),
            "p(+ve)": frame.risk,
            "p(-ve)": 1 - frame.risk,
        }
    )
    expected = metrics.roc_auc_score(frame.event == "yes", frame.risk)
    assert values(scored(written, "event", column, metrics="auc"), "auc") == [
        pytest.approx(expected)
    ]


def test_a_prediction_in_another_unit_than_the_target_is_refused(frame):
    def amounts(column, unit):
        return frame[column].abs().round(2).astype(str) + unit

    priced = pd.DataFrame({"y": amounts("y", " €"), "a": amounts("a", " EUR")})
    assert scored(priced, "y", "a")["data"]["rows"] == len(frame)
    with pytest.raises(InputError, match=r'"\$".*"€"'):
        scored(priced.assign(a=amounts("a", " $")), "y", "a")


def test_a_repeated_name_is_not_taken_for_the_class_of_its_number():
    y, shares = np.arange(30) % 3, np.random.default_rng(0).dirichlet([1, 1, 1], 30)
    written = pd.DataFrame(shares[:, [0, 1, 2, 0]], columns=["p(0)", "p(1)", "p(2)", "p(0)"])
    found = values(scored(written.assign(y=y), "y", "p", metrics="log-loss"), "log-loss")
    assert found == [pytest.approx(metrics.log_loss(y, shares))]


def test_labels_in_another_case_are_the_same_and_other_spellings_are_pointed_out(frame):
    in_other_case = scored(frame, "event", "called")
    assert "matched-labels" not in warnings_of(in_other_case)
    frame["called"] = frame.called == "YES"
    as_booleans = scored(frame, "event", "called")
    assert '"False" as "no", "True" as "yes"' in warnings_of(as_booleans)["matched-labels"]
    assert values(as_booleans, "error") == values(in_other_case, "error")
