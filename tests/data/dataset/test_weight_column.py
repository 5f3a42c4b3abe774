"""`--weight`, from the file to what is printed."""

import numpy as np
import pytest

from tests.flats import command, write_csv

ROWS = 40
LINEAR = ("--target", "y", "--model", "linear", "--evaluator", "loo", "--diagnostic", "none")
SURVEY_WEIGHTS = ["sampling_weight", "SurveyWeight", "pweight", "WTMEC2YR", "perwt", "sample.wt"]


def survey(tmp_path, name="w", file="survey.csv", **changes):
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, ROWS)).round(3)
    columns = {"x": x, name: rng.lognormal(size=ROWS).round(2) + 0.5, "y": x + noise} | changes
    return write_csv(tmp_path / file, columns), columns


def final(result):
    return result["selected"]["final"]["metrics"]["mse"]


def test_multiplying_all_weights_changes_no_byte(tmp_path):
    path, columns = survey(tmp_path)
    larger, _ = survey(tmp_path, file="larger.csv", w=columns["w"] * 3700)
    one, other = (command("run", p, *LINEAR, "--weight", "w", "--json").out for p in (path, larger))
    assert one == other != command("run", path, *LINEAR, "--drop", "w", "--json").out


def test_rows_of_weight_0_are_left_out_and_counted(tmp_path):
    _, columns = survey(tmp_path)
    columns["w"][:4] = 0
    path = write_csv(tmp_path / "all.csv", columns | {"y": ["", *columns["y"][1:]]})
    rest = write_csv(tmp_path / "rest.csv", {name: own[4:] for name, own in columns.items()})
    ours, theirs = (
        command("run", p, *LINEAR, "--weight", "w", "--json").json for p in (path, rest)
    )
    assert final(ours) == final(theirs)
    assert ours["data"]["rows"] == ROWS - 4
    assert ours["data"]["rows_left_out"] == {"no target": 1, "weight 0": 3}


def test_a_class_that_only_rows_of_weight_0_have_is_no_class(tmp_path):
    path, _ = survey(tmp_path, y=["refused", *np.resize(["no", "yes"], ROWS - 1)], w=range(ROWS))
    result = command("run", path, "--target", "y", "--weight", "w", "--model", "lda", "--json").json
    assert result["data"]["classes"] == ["no", "yes"]


@pytest.mark.parametrize(
    ("cell", "words"),
    [(-1, "negative"), ("", "missing"), ("lots", '"lots"'), (999999, "hardly count")],
)
def test_a_bad_weight_is_refused_with_its_line(tmp_path, cell, words):
    path, _ = survey(tmp_path, w=[1.5, 2, cell, *np.full(ROWS - 3, 0.7)])
    assert command("run", path, *LINEAR, "--weight", "w").is_refusal("line 4", words)


def test_weights_that_are_all_0_or_the_target_are_refused(tmp_path):
    path, _ = survey(tmp_path, w=np.zeros(ROWS))
    assert command("run", path, *LINEAR, "--weight", "w").is_refusal("no row counts")
    assert command("run", path, *LINEAR, "--weight", "y").is_refusal("is the target")


def test_a_test_file_is_scored_by_its_own_weights(tmp_path):
    path, train = survey(tmp_path)
    weights = np.resize([0, 1, 5], ROWS)
    test, rows = survey(tmp_path, file="test.csv", w=weights, y=train["y"][::-1])
    line = np.polyfit(train["x"], train["y"], 1, w=np.sqrt(train["w"]))
    expected = np.average((np.polyval(line, rows["x"]) - rows["y"]) ** 2, weights=weights)
    result = command("run", path, *LINEAR, "--weight", "w", "--test", test, "--json").json
    assert final(result)["value"] == pytest.approx(expected)
    bare, _ = survey(tmp_path, name="other", file="bare.csv")
    assert command("run", path, *LINEAR, "--weight", "w", "--test", bare).is_refusal(
        'no column "w"'
    )


def test_score_takes_weights(tmp_path):
    path, rows = survey(tmp_path)
    result = command("score", path, "--target", "y", "--prediction", "x", "--weight", "w", "--json")
    expected = np.average((rows["x"] - rows["y"]) ** 2, weights=rows["w"])
    assert final(result.json)["value"] == pytest.approx(expected)


@pytest.mark.parametrize("name", SURVEY_WEIGHTS)
def test_a_plain_sampling_weight_with_no_role_stops_the_run(tmp_path, name):
    assert command("run", survey(tmp_path, name)[0], *LINEAR).is_refusal(f'--weight "{name}"')


@pytest.mark.parametrize(
    ("name", "options", "features"),
    [
        ("weight", (), ["x", "weight"]),
        ("birth_weight", (), ["x", "birth_weight"]),
        ("pweight", ("--drop", "pweight"), ["x"]),
        ("pweight", ("--features", "x,pweight"), ["x", "pweight"]),
        ("pweight", ("--read-without", "named-roles"), ["x", "pweight"]),
    ],
)
def test_a_bodys_weight_or_a_settled_one_does_not(tmp_path, name, options, features):
    result = command("run", survey(tmp_path, name)[0], *LINEAR, *options, "--json").json
    assert result["data"]["features"] == features


def test_a_surveys_other_weights_are_left_out(tmp_path):
    path, _ = survey(tmp_path, "WTMEC2YR", WTINT2YR=np.linspace(1, 2, ROWS))
    result = command("run", path, *LINEAR, "--weight", "WTMEC2YR", "--json").json
    assert result["data"]["left_out"] == {
        "WTMEC2YR": "weight",
        "WTINT2YR": "also a sampling weight",
    }


def test_what_is_printed_and_saved_says_that_rows_were_weighted(tmp_path, no_figures):
    path, _ = survey(tmp_path, w=np.resize([0, 1, 1, 4], ROWS))
    said = 'Rows are weighted by "w", leaving out 10 of weight 0, and are worth 20 equal ones.'
    printed = command("run", path, *LINEAR, "--weight", "w", "--out", tmp_path / "run").out
    assert said in " ".join(printed.split())
    assert said in " ".join(command("show", tmp_path / "run").out.split())
    assert "effective sample size was 20" in (tmp_path / "run" / "report.md").read_text("utf-8")
    new = write_csv(tmp_path / "new.csv", {"x": [0.5], "note": ["no weight"]})
    assert command("predict", tmp_path / "run", new).status == 0
