import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from tests.flats import command

pytestmark = pytest.mark.slow
COMPAT = Path(__file__).parents[2] / "compat"


def final(desk, folder, metric="mse"):
    return desk.json("show", folder)["selected"]["final"]["metrics"][metric]["value"]


def test_the_difference_is_that_of_plain_refits_and_needs_no_data(desk):
    desk.run("old", "--evaluator", "loo", features="a")
    desk.run("new", "--evaluator", "loo")
    Path("data.csv").unlink()
    y = desk.data["y"]
    old, new = (
        np.square(cross_val_predict(LinearRegression(), desk.data[x], y, cv=LeaveOneOut()) - y)
        for x in (["a"], ["a", "b"])
    )
    found = desk.json("compare", "old", "new", "--out", "both")
    difference = found["candidates"][0]["difference"]
    assert [row["label"] for row in found["candidates"]] == ["old", "new"]
    assert found["selected"]["index"] == 1
    assert difference["value"] == pytest.approx((old - new).mean())
    assert 0 < difference["low"] < difference["value"] - 1.96 * (old - new).sem() * 0.8
    assert found["warnings"] == []
    assert desk.json("show", "both") == found


def test_a_run_that_tried_many_models_keeps_its_own_correction(desk):
    desk.run("one")
    desk.run("many", "--model", "knn k=1..30")
    held_out = pd.read_csv("many/held-out.csv")
    assert final(desk, "many") > np.square(held_out["truth"] - held_out["prediction"]).mean()
    difference = desk.json("compare", "one", "many")["candidates"][1]["difference"]["value"]
    assert difference == pytest.approx(final(desk, "many") - final(desk, "one"))


@pytest.mark.parametrize(
    ("options", "target", "metric"),
    [
        (("--weight", "w"), "y", "mse"),
        (("--group", "subject"), "y", "mse"),
        (("--time", "day"), "y", "mse"),
        (("--metric", "log-loss"), "sold", "log-loss"),
        (("--cost", "miss=5"), "sold", "cost"),
    ],
)
def test_each_run_is_scored_as_it_scored_itself(desk, options, target, metric):
    desk.run("old", *options, features="a", target=target)
    desk.run("new", *options, target=target)
    found = desk.json("compare", "old", "new")
    gap = max(row["difference"]["value"] for row in found["candidates"] if row["difference"])
    assert gap == pytest.approx(abs(final(desk, "old", metric) - final(desk, "new", metric)))
    assert found["applies_to"] == desk.json("show", "new")["applies_to"]


@pytest.mark.parametrize(
    ("options", "named", "cause"),
    [
        ((), {"data": "other.csv"}, "different rows"),
        ((), {"target": "sold"}, "targets differ"),
        (("--weight", "w"), {}, "--weight, none and w"),
        (("--group", "subject"), {}, 'for a new "subject"'),
        (("--test", "other.csv"), {}, "test file"),
    ],
)
def test_runs_that_ask_different_questions_are_refused(desk, options, named, cause):
    desk.write("other.csv", 1)
    desk.run("old")
    desk.run("new", *options, **named)
    done = command("compare", "old", "new")
    assert done.status == 2
    assert cause in done.err


def test_other_splits_are_named_and_no_run_is_overwritten(desk):
    desk.run("old")
    desk.run("new", "--seed", "1")
    assert desk.codes("compare", "old", "new") == {"different-splits"}
    assert "holds a saved run" in command("compare", "old", "new", "--out", "old").err


def test_a_run_that_replaces_another_says_how_they_compare(desk):
    desk.run("run", features="a")
    assert "clearly better than the earlier one" in desk.run("run").err
    assert "cannot be compared with them: their targets" in desk.run("run", target="sold").err


def test_folders_without_their_groups_take_them_from_the_data(desk):
    for name, features in (("old", "a"), ("new", "a,b")):
        desk.run(name, "--group", "subject", features=features)
    expected = desk.json("compare", "old", "new")["candidates"]
    for name in ("old", "new"):
        Path(name, "held-out.npz").unlink()
    assert desk.json("compare", "old", "new")["candidates"] == expected
    Path("data.csv").unlink()
    assert "has moved or changed" in command("compare", "old", "new").err


def test_the_folders_of_earlier_releases_compare(desk):
    for release in ("0.1", "0.2"):
        shutil.copytree(COMPAT / release / "whole", release)
    first, second = desk.json("compare", "0.1", "0.2")["candidates"]
    assert (first["difference"] or second["difference"])["value"] == pytest.approx(0, abs=0.02)
