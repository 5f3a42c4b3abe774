from dataclasses import replace

from tui_eval._core.results.result import CandidateResult, StepResult
from tui_eval._report.names import full_name, name_columns, name_in_words, short_name


def candidate(family, *steps, **params):
    options = (f"{name}={value:.4g}" for name, value in params.items())
    return CandidateResult(
        index=0,
        family=family,
        params=params,
        steps=tuple(StepResult(name=step, params={}) for step in steps),
        label=" | ".join([*steps, " ".join([family, *options])]),
    )


def test_among_other_families_a_name_has_no_steps_and_only_a_few_options():
    lasso = candidate("lasso", "calendar", "flag-gaps", "clip", alpha=1e-5)
    assert short_name(lasso) == "lasso alpha=0.00001"
    assert short_name(candidate("lightgbm", size=120, rate=0.05, leaves=16)) == "lightgbm"
    assert name_in_words(lasso).endswith("0.00001, after the steps calendar, flag-gaps and clip")


def test_one_family_has_a_column_for_each_option_that_varies():
    rows = [candidate("svm", "scale", c=c, gamma=g, cap=9) for c in (1, 1e4) for g in (0.1, 2)]
    assert name_columns(rows) == [
        ["model", *["svm"] * 4],
        ["c", "1", "1", "10000", "10000"],
        ["gamma", "0.1", "2", "0.1", "2"],
    ]


def test_in_a_mixed_table_a_name_holds_the_steps_and_options_that_tell_it_from_its_kin():
    rows = [
        candidate("ridge", "clip", alpha=1, fixed=3),
        candidate("ridge", "log-target", "clip", alpha=1, fixed=3),
        candidate("ridge", "clip", alpha=10, fixed=3),
        candidate("knn", k=5),
    ]
    assert name_columns(rows) == [
        ["model", "ridge alpha=1", "ridge + log-target alpha=1", "ridge alpha=10", "knn k=5"]
    ]


def test_a_column_of_predictions_keeps_its_name_as_typed():
    column = CandidateResult(index=0, family="column", params={}, label="run 1e5 | a=b")
    assert full_name(column) == short_name(column) == name_in_words(column) == column.label
    named = [replace(column, label=name, params={"name": name}) for name in ("old", "new")]
    assert name_columns(named) == [["model", "old", "new"]]
