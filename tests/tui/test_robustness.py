"""Odd text stays text, no keys crash the app, and it starts light."""

import random
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from rich.cells import cell_len
from textual.worker import WorkerFailed

from tests.flats import flats, write_csv
from tests.tui.driver import NARROW, WIDE, InProcess, opened
from tui_eval import InputError
from tui_eval._tui.app import EvalApp
from tui_eval._tui.dialogs.prompt import Prompt
from tui_eval.testing import app_screen

MARKUP, ESCAPE, WIDE_NAME, LONG = "a[/] [red]b[", "\x1b[2J\x07x", "面積（平米）", "long " * 60
KEYS = [
    *"1122334456rsmevobftaxwc/?0,.=[\\",
    *["up", "down", "enter", "space", "escape"] * 4,
    *("left", "right", "tab", "home", "end", "pagedown", "delete", "backspace", "ctrl+s"),
]


@pytest.fixture
def odd_study():
    columns = flats(24)
    labels = [MARKUP if sold == "yes" else ESCAPE + WIDE_NAME for sold in columns["sold"]]
    odd = {
        ESCAPE: columns["area"],
        WIDE_NAME: columns["age"],
        LONG: columns["town"],
        MARKUP: labels,
    }
    write_csv(Path("[b]odd.csv"), odd)
    return {"data": "[b]odd.csv", "target": MARKUP, "models": ("knn k=1,3 scale=true,false",)}


async def test_odd_names_and_values_show_as_text(odd_study):
    async with opened(WIDE, **odd_study) as user:
        await user.presses("1")
        for shown in (MARKUP, r"\x1b[2J\x07x", WIDE_NAME, "long long", "[b]odd.csv"):
            assert shown in user.screen
        tour = ["?", "escape", "enter", "escape", "right", "down", "enter", "escape", "2", "3", "w"]
        for key in [*tour, "escape", "ctrl+o", "escape", "4", "5", "6"]:
            await user.presses(key)
            lines = user.screen.split("\n")
            assert not {"\x1b", "\x07"} & set(user.screen)
            assert max(map(cell_len, lines)) <= WIDE[0]


@pytest.mark.parametrize("seed", range(2))
async def test_no_sequence_of_keys_crashes_it(odd_study, seed, no_figures):
    rng = random.Random(seed)
    async with opened(**odd_study) as user:
        for step in range(70):
            if step % 30 == 29:
                await user.pilot.resize_terminal(*rng.choice([NARROW, WIDE, (20, 5), (50, 12)]))
            key = rng.choice(KEYS)
            # In a dialog, a slash could name a place to write outside the test's folder.
            if key != "/" or len(user.pilot.app.screen_stack) == 1:
                await user.pilot.press(key)
        assert user.pilot.app.is_running


async def test_a_check_may_end_while_its_dialog_closes():
    async with opened() as user:
        prompt = Prompt("Name")
        await user.pilot.app.push_screen(prompt)
        await user.presses("escape")
        assert await prompt.find_problem("late", is_final=False) is None


@pytest.mark.parametrize("key", ["w", "x"], ids=["in an action", "in a worker"])
async def test_a_crash_report_holds_no_local_variables(key, capsys):
    """It also tells when Textual stops calling the private method that the app overrides."""

    class Crashing(EvalApp):
        async def action_warnings(self):
            diagnosis = "confidential".upper()
            raise KeyError(len(diagnosis))

        def action_export(self):
            self.run_worker(self.action_warnings)

    with pytest.raises((KeyError, WorkerFailed)):
        async with Crashing().run_test() as pilot:
            await pilot.press(key)
            await pilot.pause()
    report = capsys.readouterr().err
    assert "action_warnings" in report
    assert "CONFIDENTIAL" not in report


def test_app_screen_takes_the_arguments_of_run_that_say_where_to_work():
    with mock.patch("tui_eval._tui.session.Child", InProcess):
        try:
            screen = app_screen("demo:diabetes", models="linear", jobs=1, cluster=None)
        except InputError as refusal:
            screen = str(refusal)
    assert "linear wins" in screen


def test_the_first_screen_imports_nothing_heavy():
    script = (
        "import sys, tui_eval._cli.app, tui_eval._tui.launch, tui_eval._tui.tabs.data\n"
        "print(*{'numpy', 'pandas', 'pyarrow', 'scipy', 'sklearn'} & set(sys.modules))"
    )
    found = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert found.stdout.split() == []
