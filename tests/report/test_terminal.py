import re
from dataclasses import replace

import pytest
from rich.cells import cell_len
from sklearn.metrics import recall_score

from tests.flats import flats, studied, write_csv
from tests.samples import generated
from tests.studies import result_of
from tui_eval._core.support.notice import Notice
from tui_eval._report.terminal import result_text, table_text
from tui_eval._report.text_table import TextTable


def words(result):
    return " ".join(result_text(result).split())


@pytest.mark.slow
def test_a_default_run_prints_its_reading_and_every_warning_and_then_the_answer():
    result = result_of(generated(rows=120, classes=2), effort="quick")
    codes = ("leakage", "grid-edge", "outlier", "rare-class", "heavy-tails")
    warned = replace(
        result,
        data=replace(result.data, reading=("separated by commas",)),
        warnings=tuple(Notice(code, f"Mind {code}. " * 7) for code in codes),
    )
    *blocks, warnings, answer = result_text(warned).split("\n\n")
    assert "Read as: separated by commas." in blocks[0]
    assert blocks[1].splitlines()[1].split()[1:4] == ["mistakes", "AUC", "log-loss"]
    for family in {row.family for row in result.candidates}:
        assert sum(family in line for line in blocks[1].splitlines()) == 1
    assert re.findall(r"^Warning \((.*)\): Mind", warnings, re.MULTILINE) == [*codes[1:], "leakage"]
    assert re.match(r"(?s)Winner: .*\nExpect [\d.]+% mistakes .*\nIts AUC is", answer)


@pytest.mark.slow
def test_a_long_table_keeps_the_winner_and_the_best_of_each_family(flats_csv):
    models = ("ridge alpha=log(1e-4,1e2,60)", "knn k=30")
    options = {"target": "price", "features": ("area", "age"), "rule": "one-se"}
    _, result = studied(flats_csv, models=models, **options)
    text = result_text(result)
    assert f"*  {result.winner.label} " in text
    assert "knn k=30" in text
    assert "more candidates not shown" in words(result)
    assert "under the rule one-se" in " ".join(text.split())


@pytest.mark.slow
def test_many_methods_and_long_wide_names_fit_80_columns(tmp_path):
    columns = flats()
    columns["band"] = [f"\x1b[31m{'漢字' * 40}{band}" for band in columns["band"]]
    evaluators = ("kfold", "loo", "holdout", "resubstitution", "kfold folds=3", "kfold folds=4")
    _, result = studied(
        write_csv(tmp_path / "wide.csv", columns),
        target="band",
        features=("area", "age"),
        models=("logistic c=0.1,1",),
        evaluators=evaluators,
        metrics=("error", "balanced-accuracy", "log-loss"),
    )
    text = result_text(result)
    assert max(map(cell_len, text.splitlines())) <= 80
    assert "\x1b" not in text
    headings = " ".join(line for line in text.splitlines() if line.startswith("   model"))
    assert all(name in headings for name in (*evaluators[1:4], "balanced-accuracy", "log-loss"))


def test_a_table_cuts_names_in_the_middle_and_never_cuts_numbers():
    table = TextTable("", ["model", "mse"], [["column " + "x" * 50 + " end", "1,234,567"]])
    row = table_text(table, 40).splitlines()[1]
    assert len(row) == 40
    assert row.startswith("column x")
    assert row.endswith("x end  1,234,567")


def test_columns_with_no_room_follow_below_and_keep_their_intervals():
    header = ["term", *(name for letter in "abc" for name in (letter, "interval"))]
    table = TextTable("", header, [["age", *["1.234", "1.111 to 1.357"] * 3]])
    headings = [line.split() for line in table_text(table, 60).splitlines() if "term" in line]
    assert headings == [header[:5], ["term", "c", "interval"]]


@pytest.mark.slow
def test_the_shares_found_and_wrongly_called_match_scikit_learn(flats_csv):
    _, result = studied(flats_csv, target="sold", features=("area",), models=("logistic c=1",))
    held_out = result.selected.held_out.predictions
    truth, called = held_out.truth == held_out.positive, held_out.labels == held_out.positive
    assert f"finds {recall_score(truth, called):.0%} of" in words(result)
    assert f"wrongly calls {1 - recall_score(~truth, ~called):.0%} of" in words(result)


def test_what_was_asked_for_is_printed_whole_and_displaces_nothing():
    def text(*diagnostics):
        return result_text(result_of(generated(), "linear", diagnostics=diagnostics))

    asked = text("coefficients", "residuals", "calibration")
    assert asked.count("\n") > 24
    assert "(intercept)" in asked and "?" not in asked
    assert set(text("none").splitlines()) <= set(asked.splitlines())


def test_a_lone_candidate_is_not_called_bias_corrected():
    assert "corrected" not in result_text(result_of(generated(), "linear", metrics=("mse", "mae")))


def test_the_next_steps_are_those_not_yet_taken():
    def text(*diagnostics):
        return words(result_of(generated(), "linear", diagnostics=diagnostics))

    assert "--diagnostic importance" in text()
    assert "--diagnostic importance" not in text("importance")


def test_a_spare_column_goes_only_where_it_has_no_room():
    table = TextTable("", ["model", "a", "b", "c"], [["m", *["12345678"] * 3]], spare=("b", "c"))
    headings = [table_text(table, width).splitlines()[0].split()[1:] for width in (35, 34, 24)]
    assert headings == [["a", "b", "c"], ["a", "b"], ["a"]]
