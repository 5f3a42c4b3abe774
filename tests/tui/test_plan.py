"""The Plan tab: the question first, effort, steps, costs, and a field for every option."""

import shlex
from pathlib import Path

import numpy as np
import pytest

from tests.flats import flats, write_csv
from tests.tui.driver import WIDE, opened
from tui_eval._core.study.study import OPTIONS
from tui_eval._tui.explanation import with_places
from tui_eval._tui.tabs.settings import Settings


@pytest.fixture(autouse=True)
def flats_here(tmp_path, monkeypatch):
    columns = flats(60)
    columns["age"][7] = 9999
    write_csv(tmp_path / "flats.csv", {name: columns[name] for name in ("area", "age", "sold")})
    monkeypatch.setattr("tui_eval._engine.explore.run_time.estimate_seconds", lambda *_, **__: 42.0)


def copied(user):
    return shlex.split(user.pilot.app.clipboard)[5:]


async def test_a_newcomer_sets_the_effort_and_others_set_costs_and_steps():
    async with opened(data="flats.csv") as user:
        assert 'Press r to predict "sold"' in user.reads
        await user.moves_to("!number")
        assert '"age" has 9999.0 on line 9' in user.reads
        await user.presses("2", "right", "enter")
        await user.enters("quick")
        await user.presses("down", "enter")
        await user.enters("30")
        await user.moves_to("Cost")
        await user.presses("enter")
        await user.enters("miss=5,false-alarm=1")
        await user.presses("c")
        assert copied(user) == [
            *("--effort", "quick", "--time-limit", "30", "--cost", "miss=5,false-alarm=1")
        ]
        panels = user.pilot.app.query(Settings)
        homeless = {name for name, o in OPTIONS.items() if not any(p.holds(o) for p in panels)}
        assert homeless == {"models", "group", "time", "independent"}  # "For" asks for these.

        await user.presses("left")
        await user.presses("slash", *"lda", "enter", "o", "p")
        await user.enters("pca")
        await user.enters("1")
        await user.presses("r")
        assert user.state.finished.winner.label == "pca size=1 | lda"
        assert user.state.finished.metric.name == "cost"


def test_a_message_that_names_flags_says_where_the_app_has_them():
    said = with_places("Pass --time-limit 5, or --by COL.")
    assert said.endswith('--by is "Subgroups" in tab 1; --time-limit is "Time limit" in tab 2.')
    assert with_places("Nothing to set - here.") == "Nothing to set - here."


async def test_rare_settings_are_folded_away_and_other_questions_do_not_show():
    async with opened(WIDE, data="flats.csv") as user:
        await user.presses("2")
        assert "For more rows like these" in user.reads
        assert not any(word in user.reads for word in ("Seed", "Weight", "Interval"))
        await user.presses("end", "enter", "right", "end", "enter")
        fields = {field for panel in user.pilot.app.query(Settings) for field in panel.fields}
        assert {"seed", "weight", "interval"} <= fields
        assert not {"horizon", "exposure", "event", "naive", "known"} & fields


async def test_a_group_that_was_found_can_be_declined_and_another_answer_given():
    rng = np.random.default_rng(0)
    patient = np.repeat(np.arange(40), 5)
    level = rng.normal(size=40)[patient]
    columns = {"patient": [f"p{n}" for n in patient], "x": level + rng.normal(size=200) / 9}
    write_csv(Path("visits.csv"), columns | {"y": rng.normal(size=40)[patient] + level})
    async with opened(data="visits.csv") as user:
        await user.presses("2")
        assert 'For rows of a new "patient" (found)' in user.reads
        await user.presses("down", "enter")
        assert "forecast" not in user.reads
        await user.enters("more rows")
        assert "For more rows like these" in user.reads
        assert user.state.plan.study.group is None
        await user.presses("enter")
        await user.enters("new groups")
        await user.enters("patient")
        assert user.state.plan.study.group == "patient"
        assert "(found)" not in user.reads


async def test_a_dated_table_becomes_a_forecast_and_a_faulty_horizon_is_corrected_in_place():
    days = np.datetime64("2024-01-01") + np.arange(120)
    sales = 50 + np.arange(120) % 7 * 3 + np.random.default_rng(0).normal(size=120)
    write_csv(Path("sales.csv"), {"day": days.astype(str), "sales": sales})
    async with opened(data="sales.csv") as user:
        await user.presses("2", "down", "enter")
        await user.enters("forecast")
        await user.enters("500")
        assert user.state.error.field == "horizon"
        assert "Steps ahead 500 ✗" in user.reads
        await user.presses("enter")
        await user.enters("7")
        assert 'For the next 7 steps of "day"' in user.reads
        assert user.state.plan.study.horizon == 7


async def test_a_grid_that_was_edited_is_scored_whole():
    async with opened(data="flats.csv", effort="quick") as user:
        await user.presses("2", "end", "down", "slash", *"logistic", "enter", "enter")
        await user.enters("0.0000001,0.01,1")
        await user.presses("r")
        edited = [row for row in user.state.finished.candidates if row.family == "logistic"]
        assert [row.status for row in edited] == ["ok"] * 3


async def test_every_guess_about_a_messy_file_is_shown_beside_a_warning():
    rows = (f"{day % 28 + 1}.03.2024;{day},5;1.{day * 7 + 100},25" for day in range(40))
    lines = ["Mieten;;", "Datum;Fläche;Miete", *rows, "01.04.2024;3,5;"]
    Path("rents.csv").write_text("\n".join(lines), encoding="cp1252")
    async with opened(data="rents.csv") as user:
        assert "! Left out 1 row" in user.reads
        assert f"Read as: {'; '.join(user.state.data.reading)}." in user.reads


@pytest.mark.parametrize("tab", "12")
@pytest.mark.parametrize("key", ["left", "right", "tab"])
async def test_moving_past_the_last_panel_keeps_the_cursor_in_a_list(tab, key):
    async with opened(data="flats.csv") as user:
        await user.presses(tab)
        for _ in range(3):
            await user.presses(key)
            assert "│▸" in user.sees


async def test_rows_in_time_order_are_not_advised_to_be_shuffled():
    async with opened(data="flats.csv", models=("lda",)) as user:
        await user.presses("2")
        assert "use repeated folds or a bootstrap" in user.reads
        await user.presses("1", "enter")
        await user.enters("time")
        await user.presses("2")
        assert "use repeated folds or a bootstrap" not in user.reads
