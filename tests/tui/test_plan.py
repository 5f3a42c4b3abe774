"""The Plan tab: effort first, steps, costs, and a field for every option."""

import shlex
from pathlib import Path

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
        await user.presses("2", "enter")
        await user.enters("quick")
        await user.presses("down", "enter")
        await user.enters("30")
        await user.presses("right")
        await user.moves_to("Cost")
        await user.presses("enter")
        await user.enters("miss=5,false-alarm=1")
        await user.presses("c")
        assert copied(user) == [
            *("--effort", "quick", "--time-limit", "30", "--cost", "miss=5,false-alarm=1")
        ]
        fields = {field for panel in user.pilot.app.query(Settings) for field in panel.fields}
        assert set(OPTIONS) - fields == {"models"}

        await user.presses("left")
        await user.moves_to("] lda")
        await user.presses("o", "p")
        await user.enters("pca")
        await user.enters("1")
        await user.presses("r")
        assert user.state.finished.winner.label == "pca size=1 | lda"
        assert user.state.finished.metric.name == "cost"


def test_a_message_that_names_flags_says_where_the_app_has_them():
    said = with_places("Pass --time-limit 5, or --by COL.")
    assert said.endswith("In the app: By in tab 1; Time limit in tab 2.")
    assert with_places("Nothing to set - here.") == "Nothing to set - here."


async def test_a_default_run_shows_the_rounds_that_it_has():
    async with opened(WIDE, data="flats.csv") as user:
        await user.presses("2")
        assert len(rounds := user.state.plan.study.rounds) > 1
        assert f"Rounds {', '.join(map(str, rounds))}" in user.reads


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
