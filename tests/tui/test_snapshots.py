"""Data, Plan and Compare at both sizes. After a wanted change, pass --snapshot-update."""

from dataclasses import replace

import pytest

from tests.flats import flats, write_csv
from tests.tui.driver import NARROW, WIDE, opened
from tui_eval._core.results.events import Progress, Scored, Started
from tui_eval._core.scores.estimate import Estimate
from tui_eval._tui.run_tracker import RunTracker

TABS = {"1": "data", "2": "plan", "3": "compare"}
MODELS = ("logistic c=0.01,1", "knn k=1,5,500", "tree depth=1..4 min-leaf=1,5,10")
SOLD = {"data": "flats.csv", "target": "sold", "drop": ("price", "band"), "models": MODELS}
STUDIES = {
    "empty": {},
    "no file": {"data": "flast.csv"},
    "bad spec": SOLD | {"models": ("logistic", "knn kk=3")},
    "finished": SOLD,
}
both_sizes = pytest.mark.parametrize("size", [NARROW, WIDE], ids=["80x24", "140x40"])


@pytest.fixture(autouse=True)
def flats_here(tmp_path, monkeypatch):
    write_csv(tmp_path / "flats.csv", flats(60))
    monkeypatch.setattr("tui_eval._engine.explore.run_time.estimate_seconds", lambda *_, **__: 42.0)


@pytest.mark.parametrize("study", STUDIES)
async def test_each_tab_looks_as_it_did(study, snapshot):
    async with opened(**STUDIES[study]) as user:
        for size in (NARROW, WIDE):
            await user.pilot.resize_terminal(*size)
            for key, tab in TABS.items():
                await user.presses(key)
                assert user.screen == snapshot(name=f"{tab} at {size[0]}")


@both_sizes
async def test_a_running_table_looks_as_it_did(size, snapshot):
    async with opened(size, **SOLD) as user:
        result = replace(user.state.result, selected=None, warnings=())
        rows = [replace(row, tied=False, difference=None) for row in result.candidates]
        waiting = [replace(row, status="running", estimates={}, splits_done=0) for row in rows]
        partial = {"kfold": {"error": Estimate(0.2345)}}
        tracker = RunTracker(user.state)
        tracker.receive(Started(replace(result, candidates=tuple(waiting))))
        tracker.receive(Scored((*rows[:5], replace(waiting[5], estimates=partial, splits_done=6))))
        tracker.receive(Progress("Fitting", 82, 187, 0, 3.2, 82 / 187))
        await user.waits_for("6 of 10 splits")
        await user.waits()
        assert user.screen == snapshot(name="running")
        tracker.end("stopped")
        await user.waits()
        assert user.screen == snapshot(name="stopped")


@both_sizes
async def test_the_lesson_looks_as_it_did(size, snapshot):
    async with opened(size, data="demo:square-wave") as user:
        assert "▸★" in user.sees
        # How far the table has scrolled depends on when its rows came.
        await user.presses("home")
        await user.moves_to("★")
        await user.waits()
        assert user.screen == snapshot(name="winner")
        await user.presses("end", "v")
        assert user.screen == snapshot(name="too smooth")


async def test_the_heat_map_and_the_dialogs_look_as_they_did(snapshot):
    async with opened(**SOLD) as user:
        await user.presses("slash", *"tree", "enter", "v")
        assert user.screen == snapshot(name="heat map")
        await user.presses("2", "slash", *"adaboost", "enter", "enter")
        assert user.screen == snapshot(name="form")
        await user.presses("escape", "right", "enter")
        assert user.screen == snapshot(name="evaluators")
