"""Whole tasks by keyboard."""

import re
import shlex
from pathlib import Path

import pytest

from tests.flats import command, flats, write_csv
from tests.tui.driver import NARROW, WIDE, opened
from tui_eval._core.study.study import Study
from tui_eval._report.result_json import to_document
from tui_eval._store.study_file import read_study

PRICE = {"data": "flats.csv", "target": "price", "features": ("area", "age")}
RIDGE = PRICE | {"models": ("ridge alpha=0.1,10,1000", "knn k=1,3")}
PLUGIN = '''
from dataclasses import dataclass
from typing import Literal
from tui_eval.api import Criterion, hookimpl, option

@dataclass(frozen=True, kw_only=True)
class Thrift(Criterion):
    """Charges for each parameter.

    French: parcimonie.
    """

    price: float = option(1.0, minimum=0, help="Cost of one parameter")
    mood: Literal["calm", "wild"] = option("calm", help="Changes nothing")

    def score(self, fit, context):
        return self.price * fit.dof

@hookimpl
def tui_eval_register(registry):
    registry.add_criterion("acme.thrift", Thrift)
'''


@pytest.fixture(autouse=True)
def flats_here(tmp_path):
    write_csv(tmp_path / "flats.csv", flats())


def cursor_line(user):
    return [line for line in user.sees.splitlines() if "▸" in line][-1]


async def test_from_nothing_to_a_result_that_the_copied_command_repeats():
    async with opened() as user:
        await user.presses("enter", *"fla", "enter")
        assert user.state.study.target == "band"
        assert user.state.phase == "idle"
        await user.moves_to("price")
        await user.presses("t")
        await user.moves_to("area")
        await user.presses("o", "2", "end", "down")
        await user.moves_to("polynomial")
        await user.presses("o", "enter", *"1..4", "enter", "right", "enter")
        await user.moves_to("] loo")
        await user.presses("o", "escape", "c", "r")

        words = shlex.split(user.pilot.app.clipboard)
        assert words[2:] == [
            *("flats.csv", "--target", "price", "--features", "area"),
            *("--model", "polynomial degree=1..4", "--evaluator", "loo"),
        ]
        printed = command(*words[1:], "--json").json
        assert to_document(user.state.finished) == printed
        value = printed["candidates"][1]["estimates"]["loo"]["mse"]["value"]
        await user.moves_to("   2  ")
        assert f" {value**0.5:.1f} " in cursor_line(user)


async def test_a_form_objects_beside_the_field_and_keeps_what_was_typed():
    async with opened(**RIDGE) as user:
        await user.presses("2")
        await user.moves_to("knn")
        await user.presses("enter", *"0,3", "enter")
        lines = user.sees.splitlines()
        place = next(n for n, line in enumerate(lines) if " 0,3" in line)
        assert "k must be at least 1" in lines[place + 1]
        assert user.state.study.models == RIDGE["models"]
        await user.presses("home", "1", "enter")
        assert user.state.study.models[1] == "knn k=10,3"
        assert "plan changed" in user.screen


async def test_an_ensemble_offers_the_options_of_the_base_that_is_typed():
    async with opened(**PRICE, models=("bagging size=3",)) as user:
        await user.presses("2")
        await user.moves_to("bagging")
        await user.presses("enter")
        assert "base.depth" in user.sees
        await user.presses("down", "down", *"knn", "down", "2", "enter")
        assert user.state.study.models == ("bagging size=3 base=knn base.k=2",)


async def test_an_unknown_column_is_corrected_where_it_is_reported():
    async with opened(**RIDGE | {"target": "prize"}) as user:
        assert "[1 Data]" in user.screen
        assert "prize" in cursor_line(user)
        assert 'Did you mean "price"?' in " ".join(
            line[50:-2].strip() for line in user.sees.split("\n")
        )
        await user.presses("enter", *"pri", "enter", "r")
        assert user.state.finished.data.target == "price"


async def test_a_stray_word_is_declared_missing_in_the_app():
    write_csv(Path("flats.csv"), flats() | {"age": ["n.d.", *flats()["age"][1:]]})
    async with opened(**RIDGE) as user:
        assert user.state.error.field == "missing"
        assert 'Press f to read "n.d." as a gap' in user.reads
        await user.presses("w")
        assert 'cannot run Column "age", line 2' in user.reads
        await user.presses("escape", "f", "r")
        assert user.state.finished.data.rows == 40


async def test_a_third_partys_component_has_a_form_help_and_a_column():
    Path("thrift.py").write_text(PLUGIN)
    Path("broken.py").write_text("import no_such_module")
    async with opened(**PRICE, models=("linear",), plugins=["thrift.py", "broken.py"]) as user:
        await user.presses("w")
        assert "broken.py did not load" in user.reads
        await user.presses("escape", "2", "right")
        await user.moves_to("More…")
        await user.presses("enter")
        await user.moves_to("Criteria")
        await user.presses("enter", "end", "question_mark")
        assert "French: parcimonie." in user.reads
        await user.presses("escape", "enter")
        assert "Changes nothing (calm, wild)" in user.reads
        await user.presses("7", "enter", "escape", "r", "e", *"acme", "enter")
        assert " 21.00" in cursor_line(user)


async def test_the_cursor_stays_on_its_candidate_while_the_view_changes():
    async with opened(**RIDGE) as user:
        assert "2 of 5" in user.sees
        await user.presses("b")
        await user.moves_to("knn k=3")
        for keys in (["o"], ["o"], ["slash", *"knn", "enter"], ["escape"]):
            await user.presses(*keys)
            assert re.search(r"knn +(k=)?3 ", cursor_line(user))
        await user.presses("slash", *"zzz", "enter")
        assert "0 of 5" in user.sees


async def test_another_metric_is_scored_from_the_known_fits_and_can_select():
    async with opened(WIDE, **RIDGE) as user:
        await user.presses("m", *"mae", "enter")
        assert "mae by cross-validation" in user.sees
        assert user.state.finished.metric.name == "mse"
        await user.presses("f")
        assert user.state.finished.metric.name == "mae"
        await user.presses("e", *"bic", "enter")
        assert "bic · lower is better" in user.sees
        assert user.state.progress.fits_reused >= 50


async def test_a_saved_study_opens_again_and_no_other_file_is_overwritten():
    Path("settings.toml").write_text("[tool]")
    async with opened(**RIDGE, seed=3) as user:
        first = user.state.finished
        await user.presses("ctrl+s")
        await user.enters("settings.toml")
        assert Path("settings.toml").read_text() == "[tool]"
        await user.enters("mine.toml")
        # Defaults are spelt out, so that a later release repeats the same study.
        spelt = {"search": "grid", "evaluators": ("kfold",), "metrics": ("mse",), "rule": "best"}
        assert read_study("mine.toml").study == Study(
            **RIDGE | {"data": str(Path("flats.csv").resolve())}, seed=3, independent=True, **spelt
        )
        await user.presses("ctrl+o", *"square", "enter")
        assert user.state.finished.data.rows == 80
        await user.presses("ctrl+o", *"mine", "enter")
        assert user.state.finished == first


async def test_an_export_holds_the_run_on_view_even_if_the_file_has_changed(no_figures):
    expected = command(
        "run",
        "flats.csv",
        *["--target", "price", "--features", "area", "--model", "linear"],
        "--out",
        "cli",
    )
    assert expected.status == 0
    async with opened(**PRICE | {"features": ("area",)}, models=("linear",)) as user:
        write_csv(Path("flats.csv"), flats(seed=1))
        await user.presses("x", "enter")
        exported = command("predict", "flats-run", "flats.csv")
        assert (exported.status, exported.out) == (0, command("predict", "cli", "flats.csv").out)
        before = user.state.finished
        await user.presses("r")
        assert user.state.finished != before


async def test_a_click_on_a_key_of_the_footer_presses_it():
    async with opened() as user:
        place = user.screen.split("\n")[-1].index("Help")
        await user.pilot.click(offset=(place, NARROW[1] - 1))
        await user.waits()
        assert user.pilot.app.screen.query_one(".box").border_title == "Help"


async def test_a_click_on_the_name_of_a_tab_shows_it():
    async with opened() as user:
        await user.pilot.click(offset=(user.screen.split("\n")[1].index("Plan"), 1))
        await user.waits()
        assert "[2 Plan]" in user.screen


async def test_the_palette_switches_to_ascii():
    async with opened(WIDE, data="demo:square-wave") as user:
        await user.presses("ctrl+p", *"ascii")
        await user.waits_for("ASCII mode")
        await user.presses("enter")
        for key in "123456":
            await user.presses(key)
            assert user.screen.isascii(), key
