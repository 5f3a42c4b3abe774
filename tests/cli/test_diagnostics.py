"""Diagnostics and prediction intervals, from the file to the screen."""

import shutil

import numpy as np
import pandas as pd
import pytest

import tui_eval
from tests.compat.make_runs import new_rows_of
from tests.compat.releases import folder_of
from tests.flats import PRICE, SOLD, command, flats, read_csv, write_csv

pytestmark = pytest.mark.usefixtures("no_figures")


def diagnostics(done):
    assert done.status == 0, done.err
    return done.json["selected"]["diagnostics"]


@pytest.mark.slow
def test_by_takes_any_column_as_the_test_file_spells_it(tmp_path):
    train, test = flats(), flats(40, seed=1) | {"code": ["007", "7.50", "", "007"] * 10}
    write_csv(tmp_path / "train.csv", train | {"code": ["007"] * len(train["id"])})
    arguments = [tmp_path / "train.csv", *PRICE, "--by", "CODE", "--by", "price", "--json"]
    done = command("run", *arguments, "--test", write_csv(tmp_path / "test.csv", test))
    rows = diagnostics(done)["subgroups"]["rows"]
    assert [(row["level"], row["rows"]) for row in rows[:3]] == [
        ("(empty)", 10),
        ("007", 20),
        ("7.50", 10),
    ]
    assert [(row["column"], row["rows"]) for row in rows[3:]] == [("price", 10)] * 4
    done = command("run", *arguments, "--test", write_csv(tmp_path / "bare.csv", flats()))
    assert done.is_refusal('In the test file: There is no column "code"')


def test_scored_columns_get_those_that_need_no_model(flats_csv):
    names = ["calibration", "coefficients", "importance", "effects", "learning-curve"]
    asked = [word for name in names for word in ("--diagnostic", name)]
    arguments = ["--target", "price", "--prediction", "area", "--by", "town", *asked, "--json"]
    found = diagnostics(command("score", flats_csv, *arguments))
    slope = np.polyfit(flats()["area"], flats()["price"], 1)[0]
    assert found["calibration"]["values"]["slope"]["value"] == pytest.approx(slope)
    assert len(found["subgroups"]["rows"]) == 3
    assert all("a column of predictions" in found[name]["reason"] for name in names[1:])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("c", "cost", "warns"), [(0.001, True, True), (0.001, False, False), (1, True, False)]
)
def test_under_costs_a_slope_that_excludes_one_warns(c, cost, warns):
    costs = ["--cost", "miss=2,false-alarm=1"] * cost
    done = command("run", "demo:breast-cancer", "--model", f"logistic c={c}", *costs, "--json")
    assert ("miscalibrated" in [warning["code"] for warning in done.json["warnings"]]) == warns


@pytest.mark.slow
def test_a_blend_gets_them_all_and_names_a_model_with_coefficients(tmp_path):
    rng = np.random.default_rng(0)
    a, b, noise = rng.normal(size=(3, 200))
    path = write_csv(tmp_path / "d.csv", {"a": a, "b": b, "y": 2 * a + 3 * (abs(b) > 1) + noise})
    models = ["--model", "linear", "--model", "tree depth=4", "--model", "blend"]
    asked = [f"--diagnostic={name}" for name in ("importance", "effects", "learning-curve")]
    done = command("run", path, "--target", "y", *models, *asked, "--json")
    found = diagnostics(done)
    assert done.json["selected"]["family"] == "blend"
    assert "them is linear, which" in found.pop("coefficients")["reason"]
    assert [name for name, each in found.items() if not each.get("rows")] == []
    assert [row["column"] for row in found["importance"]["rows"]] == ["a", "b"]


@pytest.mark.slow
def test_coverage_adds_the_same_ends_on_the_command_line_and_in_python(flats_csv, tmp_path):
    command("run", flats_csv, *PRICE, "--out", tmp_path / "run")
    new = write_csv(tmp_path / "new.csv", flats(500, seed=3))
    done = command("predict", tmp_path / "run", new, "--keep", "price", "--coverage", "0.8")
    printed = pd.DataFrame(read_csv(done.out)).astype(float)
    assert list(printed) == ["price", "prediction", "low", "high"]
    assert printed.price.between(printed.low, printed.high).mean() == pytest.approx(0.8, abs=0.1)
    assert "an average over rows" in " ".join(done.err.split())
    with pytest.warns(UserWarning, match="outside the training range"):
        frame = tui_eval.load_winner(tmp_path / "run").predict(new, coverage=0.8)
    pd.testing.assert_frame_equal(frame, printed.drop(columns="price"))


def test_coverage_is_refused_for_classes(flats_csv, tmp_path):
    command("run", flats_csv, *SOLD, "--out", tmp_path / "run")
    done = command("predict", tmp_path / "run", flats_csv, "--coverage", "0.9")
    assert done.is_refusal("for a numeric target")


@pytest.mark.slow
def test_a_model_of_release_0_1_says_how_to_get_intervals(tmp_path):
    run = shutil.copytree(folder_of("0.1"), tmp_path / "0.1") / "odd-levels"
    arguments = ["predict", run, new_rows_of(run), "--coverage", "0.8"]
    assert command(*arguments).is_refusal("tui-eval run DIR/study.toml --out DIR")
    assert command("run", run / "study.toml", "--out", run).status == 0
    assert command(*arguments).out.startswith("prediction,low,high")
