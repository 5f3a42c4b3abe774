import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

import tui_eval
from tests.flats import command

pytestmark = pytest.mark.slow
COMPAT = Path(__file__).parents[2] / "compat"
WORSE, SHIFTED = "worse-than-expected", "shifted-column"


def test_the_error_and_the_bias_are_those_of_a_plain_weighted_fit(desk):
    desk.run("run", "--weight", "w")
    old, new = desk.data, desk.write("new.csv", 1)
    fit = LinearRegression().fit(old[["a", "b"]], old["y"], old["w"])
    misses = fit.predict(new[["a", "b"]]) - new["y"]
    selected = desk.json("check", "run", "new.csv", "--strict", "--out", "checked")["selected"]
    values = selected["diagnostics"]["check"]["values"]
    mse = selected["final"]["metrics"]["mse"]["value"]
    assert mse == pytest.approx(np.average(misses**2, weights=new["w"]))
    assert values["bias"]["value"] == pytest.approx(np.average(misses, weights=new["w"]))
    assert 0.8 < values["coverage"]["value"] < 0.98
    assert Path("checked/report.html").exists()


@pytest.mark.parametrize("options", [(), ("--group", "subject"), ("--time", "day")])
def test_each_warning_comes_for_its_own_cause_alone(desk, options):
    desk.run("run", *options)
    desk.write("same.csv", 1)
    desk.write("noisy.csv", 1, noise=3)
    desk.write("moved.csv", 1, shift=1.5).drop(columns="y").to_csv("moved.csv", index=False)
    for name, expected in (("same", set()), ("noisy", {WORSE}), ("moved", {SHIFTED})):
        assert desk.codes("check", "run", f"{name}.csv") & {WORSE, SHIFTED} == expected
        status = command("check", "run", f"{name}.csv", "--strict").status
        assert status == (3 if expected else 0)
    assert [each["column"] for each in desk.json("check", "run", "moved.csv")["shifted"]] == ["a"]
    assert f"Warning ({SHIFTED})" in command("predict", "run", "moved.csv").err


def test_a_forecast_is_checked_on_the_times_that_came_after(desk):
    desk.data[["day", "y"]].to_csv("series.csv", index=False)
    later = desk.write("later.csv", 1, rows=25, noise=40)
    options = ("--target", "y", "--horizon", "5", "--model", "ridge alpha=100", "--out", "run")
    assert command("run", "series.csv", *options).status == 0
    assert WORSE in desk.codes("check", "run", "later.csv")
    assert desk.json("check", "run", "later.csv")["data"]["rows"] == len(later)
    assert "later times only" in command("check", "run", "series.csv").err


def test_too_few_rows_are_refused(desk):
    desk.run("run")
    desk.write("few.csv", 1, rows=2)
    done = command("check", "run", "few.csv")
    assert (done.status, "too few" in done.err) == (2, True)


@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_the_winners_of_earlier_releases_hold_on_their_own_rows(desk, release):
    shutil.copytree(COMPAT / release / "whole", "run")
    found = desk.json("check", "run", COMPAT / release / "flats.csv")
    assert found["selected"]["diagnostics"]["check"]["values"]
    assert not {WORSE, SHIFTED} & {warning["code"] for warning in found["warnings"]}


def test_python_gives_what_the_commands_print(desk):
    desk.run("old", features="a")
    desk.run("new")
    checked = tui_eval.check("new", desk.write("noisy.csv", 1, noise=3))
    assert not checked.holds
    assert str(checked).splitlines()[-2] == "The saved estimate no longer holds."
    assert tui_eval.check("new", "noisy.csv").to_dict() == desk.json("check", "new", "noisy.csv")
    assert tui_eval.compare("old", "new").to_dict() == desk.json("compare", "old", "new")


def test_rows_of_one_class_have_no_auc_and_still_get_their_columns_checked(desk):
    desk.run("run", "--metric", "auc", target="sold")
    desk.write("new.csv", 1, shift=3).query("sold == 'no'").to_csv("new.csv", index=False)
    done = command("check", "run", "new.csv")
    assert (done.status, SHIFTED in done.out, "AUC is undefined" in done.out) == (0, True, True)


def test_free_text_that_has_gone_empty_has_moved(tmp_path):
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(["good", "bad", "a", "plot", "was"], 8)) for _ in range(160)]
    rows = pd.DataFrame({"review": texts, "x": rng.normal(size=160), "y": rng.normal(size=160)})
    tui_eval.run(rows[:100], target="y", models="text | ridge alpha=1", jobs=1, out=tmp_path)
    new = rows[100:].drop(columns="y")
    assert tui_eval.check(tmp_path, new).to_dict()["shifted"] == []
    assert tui_eval.check(tmp_path, new.assign(review="")).to_dict()["shifted"] == [
        {"column": "review", "what": "gaps", "before": 0, "now": 1}
    ]
