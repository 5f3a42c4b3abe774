"""With real child processes: stopping, resuming, crashing, and leaving nothing behind."""

import asyncio
from pathlib import Path

import psutil

from tests.tui.driver import opened, write_rows
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import Cancelled
from tui_eval._tui.child.context import Setup
from tui_eval._tui.child.process import Child
from tui_eval._tui.child.protocol import Request
from tui_eval._tui.jobs.inventory import take_inventory

PLUGIN = '''
import os, pathlib, time
from dataclasses import dataclass
from tui_eval.api import Family, Model, hookimpl, option

class Zero(Model):
    def predict(self, x):
        return x[:, 0] * 0

@dataclass(frozen=True, kw_only=True)
class Moody(Family):
    """Prints, and then fits, hangs or dies."""

    mood: str = option("fits", help="fits, hangs or dies")

    def fit(self, rows):
        os.write(1, b"noise")
        os.write(2, b"noise")
        if self.mood == "dies":
            os._exit(1)
        if self.mood == "hangs":
            pathlib.Path("hung").write_text(str(os.getpid()))
            time.sleep(600)
        return Zero()

@hookimpl
def tui_eval_register(registry):
    registry.add_family("moody", Moody)
'''


async def until(condition):
    async with asyncio.timeout(120):
        while not condition():
            await asyncio.sleep(0.05)


async def test_stop_a_hung_fit_edit_the_grid_crash_and_run_again(capfd):
    Path("moody.py").write_text(PLUGIN)
    before = set(psutil.Process().children())
    study = write_rows("rows.csv") | {"models": ("linear", "moody mood=hangs")}
    async with opened(child=Child, plugins=["moody.py"], settles=False, **study) as user:
        await until(lambda: Path("hung").exists() and Path("hung").read_text())
        await user.waits_for("s Stop")
        await user.presses("s")
        assert "The run was stopped" in user.reads
        assert not psutil.pid_exists(int(Path("hung").read_text()))

        async with opened() as next_start:
            assert "▸Resume rows.csv, " in next_start.reads

        user.pilot.app.session.edit(models=("linear", "moody mood=dies"))
        await user.presses("r")
        assert "crashed" in user.reads

        await user.presses("2")
        await user.moves_to("moody")
        await user.pilot.press("enter", *"fits", "enter")
        await until(lambda: user.state.study.models[1] == "moody mood=fits")
        await user.presses("r")
        assert user.state.finished.winner.label == "linear"
    assert set(psutil.Process().children()) <= before
    assert "noise" not in "".join(capfd.readouterr())


async def test_a_child_ends_when_its_pipe_closes_as_it_does_when_the_app_is_killed():
    child = Child(Setup(Compute(), (), None))
    assert (await child.ask(Request(take_inventory, ()))).find("ridge", "family")
    child._process.stdin.close()
    assert await asyncio.wait_for(child._process.wait(), 60) != 0
    await child.close()


async def test_a_child_that_is_killed_just_as_it_replies_gets_no_further_job():
    child = Child(Setup(Compute(), (), None))
    await child.ask(Request(take_inventory, ()))
    child._kill()
    assert (await child.ask(Request(take_inventory, ()))).find("ridge", "family")
    await child.close()


async def test_the_offer_to_resume_finishes_the_run_and_then_goes(monkeypatch):
    def cut_off(*args, **options):
        raise Cancelled

    study = write_rows("rows.csv") | {"models": ("ridge alpha=1,2",), "seed": 5}
    with monkeypatch.context() as patch:
        patch.setattr("tui_eval._workflow.remembered.answer", cut_off)
        async with opened(**study) as user:
            assert user.state.phase == "stopped"
    async with opened() as user:
        await user.presses("enter")
        assert (user.state.finished.seed, len(user.state.finished.candidates)) == (5, 2)
    async with opened() as user:
        assert "Resume" not in user.sees
