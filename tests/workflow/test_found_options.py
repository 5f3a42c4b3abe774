"""Who the new rows are, from the command to the saved study and its predictions."""

import json
import tomllib
import warnings

import numpy as np
import pandas as pd
import pytest

import tui_eval
from tests.data.structure.tables import crossed, days, frame, noise, shuffled
from tui_eval._store.migrations.result_1 import with_todays_keys

pytestmark = pytest.mark.slow

WHO = np.repeat(np.arange(40), 6)
VISITS = frame(patient=WHO, x=noise(40, 3)[WHO], y=3 * noise(40, 4)[WHO] + noise(240) / 10)
WALK = frame(day=days(240), y=noise(240).cumsum())
SHOPS = crossed(shop=[*"abc"], day=days(80))
COPIES = shuffled(pd.concat([frame(80)] * 3))


def run(rows, **options):
    return tui_eval.run(rows, **{"target": "y", "models": "knn k=1", "jobs": 1, **options})


def whom(rows, **options):
    applies_to = run(rows, **options).to_dict()["applies_to"]
    return applies_to["kind"], applies_to["column"], applies_to["found"]


def error(comparison):
    return comparison.to_dict()["selected"]["final"]["metrics"]["mse"]["value"]


def unlike(comparison, rows):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        comparison.winner.predict(rows)
    return [str(each.message) for each in caught if "final estimate" in str(each.message)]


@pytest.mark.parametrize(
    ("rows", "options", "expected"),
    [
        (VISITS, {}, ("groups", "patient", True)),
        (VISITS, {"group": "patient"}, ("groups", "patient", False)),
        (VISITS, {"evaluators": "loo"}, ("groups", "patient", True)),
        (VISITS, {"independent": True}, ("rows", None, False)),
        (VISITS, {"categorical": "patient"}, ("rows", None, False)),
        (VISITS[::2], {"test": VISITS[1::2]}, ("rows", None, False)),
        (VISITS[:180], {"test": VISITS[180:]}, ("groups", "patient", True)),
        (VISITS.assign(patient=np.where(WHO, WHO, np.nan)), {}, ("groups", "patient", True)),
        (WALK, {}, ("times", "day", True)),
        (WALK, {"time": "day"}, ("times", "day", False)),
        (WALK, {"evaluators": "kfold"}, ("rows", None, False)),
        (shuffled(WALK), {"evaluators": "time-ordered"}, ("times", "day", True)),
        (WALK[::2], {"test": WALK[1::2]}, ("rows", None, False)),
        (WALK[:180], {"test": WALK[180:]}, ("times", "day", True)),
        (WALK.assign(day=WALK.day.where(WALK.index != 99)), {}, ("times", "day", True)),
    ],
)
def test_what_the_user_says_comes_before_what_is_found(rows, options, expected):
    assert whom(rows, **options) == expected


def test_found_groups_and_copies_keep_a_memoriser_from_looking_perfect():
    for rows in (VISITS, COPIES):
        # A stranger's target is as far from one's own as two draws are: twice the variance.
        assert error(run(rows)) == pytest.approx(2 * rows.y.var(), rel=0.4)
        assert error(run(rows, independent=True)) < rows.y.var() / 10


def test_score_counts_found_groups_in_its_interval():
    rows = VISITS.assign(guess=0.0)
    found, named = (
        tui_eval.score(rows, target="y", predictions="guess", **options).to_dict()["selected"]
        for options in ({}, {"group": "patient"})
    )
    assert found["final"] == named["final"]


@pytest.mark.parametrize(
    ("rows", "spelt_out"),
    [
        (VISITS, {"group": "patient"}),
        (SHOPS, {"time": "day", "series": ["shop"]}),
        (crossed(year=range(2010, 2020), month=range(1, 13)), {"time": "year+month"}),
        (COPIES, {"found": ["copies"]}),
        (frame(), {}),
    ],
)
def test_the_saved_study_spells_out_what_was_found_and_repeats(tmp_path, rows, spelt_out):
    rows.to_csv(tmp_path / "rows.csv", index=False)
    run(tmp_path / "rows.csv", out=tmp_path / "first")
    study = tmp_path / "first" / "study.toml"
    assert tomllib.loads(study.read_text()).items() >= {"independent": True, **spelt_out}.items()
    tui_eval.run(study, out=tmp_path / "second", jobs=1)
    first, second = ((tmp_path / name / "result.json").read_text() for name in ("first", "second"))
    assert first == second
    assert json.loads(first)["data"]["structure"]
    assert len(tui_eval.load_winner(tmp_path / "first").predict(rows)) == len(rows)


def test_the_text_says_for_whom_why_and_how_to_ask_about_others():
    rows = crossed(country=[f"c{i}" for i in range(20)], year=range(2000, 2012))
    text = " ".join(repr(run(rows)).split())
    assert 'for a new "country" (95% interval' in text
    assert (
        'Each "country" has 12 rows, so its rows were kept together. For later times, pass '
        "--time year; for more rows like these, --independent."
    ) in text


def test_predict_warns_of_rows_beyond_the_period_and_of_new_series():
    comparison = run(SHOPS)
    period = comparison.to_dict()["applies_to"]["period"]
    assert unlike(comparison, crossed(shop=["a"], day=days(80 + period)[80:])) == []
    [message] = unlike(comparison, crossed(shop=["a"], day=days(83 + period)[80:]))
    assert message.startswith('3 rows lie further ahead in "day"')
    [message] = unlike(comparison, crossed(shop=["z"], day=days(82)[80:]))
    assert message.startswith('2 rows have a "shop" that the study did not have')


def test_the_next_dates_are_not_out_of_range():
    winner = run(WALK).winner
    with warnings.catch_warnings(action="error"):
        assert len(winner.predict(pd.DataFrame({"x": 0.0, "day": days(243)[240:]}))) == 3


def test_a_result_of_an_earlier_release_is_for_the_group_that_it_left_out():
    document = run(VISITS, group="patient").to_dict()
    expected = document.pop("applies_to")
    assert with_todays_keys(document)["applies_to"] == expected


def test_predict_warns_of_new_subjects_only_where_the_estimate_was_for_known_ones():
    new = VISITS[:6].assign(patient=99)
    assert unlike(run(VISITS), new) == []
    of_known = run(VISITS[::2], test=VISITS[1::2])
    assert unlike(of_known, VISITS[:6]) == []
    assert len(unlike(of_known, new)) == 1


@pytest.mark.parametrize(("rows", "column"), [(VISITS, "patient"), (WALK, "day")])
def test_a_gap_in_a_found_column_stops_neither_a_test_file_nor_a_check(tmp_path, rows, column):
    rows = rows.assign(**{column: rows[column].where(~rows.index.isin([7, 200]))})
    tested = run(rows[:180], test=rows[180:]).to_dict()
    assert tested["applies_to"]["column"] == column
    assert "leakage" not in [warning["code"] for warning in tested["warnings"]]
    run(rows[:180], out=tmp_path)
    assert tui_eval.check(tmp_path, rows[180:]).to_dict()["data"]["rows"] == 60


@pytest.mark.parametrize("rows", [VISITS, COPIES])
def test_independent_undoes_the_groups_that_a_saved_study_found(tmp_path, rows):
    rows.to_csv(tmp_path / "rows.csv", index=False)
    run(tmp_path / "rows.csv", out=tmp_path / "run")
    again = tui_eval.run(tmp_path / "run" / "study.toml", independent=True, jobs=1)
    assert again.to_dict() == run(tmp_path / "rows.csv", independent=True).to_dict()


def test_independent_is_refused_where_a_saved_study_is_built_on_a_found_time(tmp_path):
    WALK.to_csv(tmp_path / "rows.csv", index=False)
    run(tmp_path / "rows.csv", out=tmp_path / "run")
    with pytest.raises(tui_eval.InputError, match=r'"day".*Run the data file with --independent'):
        tui_eval.run(tmp_path / "run" / "study.toml", independent=True, jobs=1)
