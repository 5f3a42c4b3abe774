import json
from pathlib import Path

import pytest

from tests.flats import command, flats, write_csv
from tests.tui.driver import opened
from tui_eval._store.recent import recent_runs
from tui_eval._tui.launch import farewell

pytestmark = pytest.mark.usefixtures("no_figures")
STUDY = {"data": "flats.csv", "target": "price", "models": ("linear",), "independent": True}


@pytest.fixture(autouse=True)
def data(working_folder):
    write_csv(Path("flats.csv"), flats())


async def test_two_finished_runs_are_there_the_next_day_and_compare():
    async with opened(**STUDY, features=("age",)) as user:
        user.pilot.app.session.edit(features=("age", "area"))
        await user.presses("r")
        *said, repeat = farewell(user.pilot.app)
        assert said[0].startswith("Winner: linear")
        assert "--features age,area" in repeat
    async with opened() as user:
        assert user.reads.count("price: an error of") == 2
        await user.moves_to("Compare two runs")
        await user.presses("enter", "enter", "enter")
        await user.waits_for("It is clearly ahead")
        await user.presses("escape", "home", "enter")
        await user.waits_for("linear")
        assert user.state.finished.data.features == ("age", "area")


async def test_a_file_reopens_with_its_settings_until_they_are_dropped():
    async with opened(**STUDY, seed=7):
        pass
    async with opened(data="./flats.csv") as user:
        assert (user.state.study.seed, user.state.phase) == (7, "idle")
        await user.pilot.app.run_action("start_afresh")
        await user.waits()
        assert user.state.study.seed == 0
    async with opened(data="flats.csv", drop=("age",)) as user:
        assert user.state.study.seed == 0


async def test_a_folder_opens_predicts_and_is_checked_without_its_data():
    options = ("--target", "price", "--features", "area", "--model", "ridge alpha=1,10")
    assert command("run", "flats.csv", *options, "--out", "saved").status == 0
    Path("flats.csv").rename("new.csv")
    async with opened() as user:
        assert "saved price: an error of" in user.reads
        await user.presses("enter")
        await user.waits_for("ridge")
        for tab in "45":
            await user.presses(tab)
        await user.presses("6", "enter")
        await user.enters("new.csv")
        assert "Predictions for" in user.reads
        await user.moves_to("Check it on a file")
        await user.presses("enter")
        await user.enters("new.csv")
        await user.waits_for("No column has clearly moved")


async def test_running_a_folder_s_study_reuses_its_fits():
    assert command("run", "flats.csv", "--target", "price", "--model", "knn k=3", "--out", "saved")
    async with opened() as user:
        await user.presses("enter")
        await user.waits_for("knn")
        await user.presses("r")
        assert user.state.progress.fits_reused > 0


async def test_a_recent_run_of_a_later_format_is_passed_over():
    async with opened(**STUDY):
        [run] = recent_runs()
    entry = run.folder / "run.json"
    entry.write_text(json.dumps(json.loads(entry.read_text()) | {"format": 2}))
    assert recent_runs() == []
