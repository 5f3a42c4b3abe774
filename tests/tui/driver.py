"""Driving the app by keys, and reading the tab on view as text."""

import asyncio
import contextlib
import pickle
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from unittest import mock

import numpy as np
from textual.pilot import Pilot
from textual.widgets import Input

from tests.samples import generated
from tui_eval._core.study.study import Compute, Study
from tui_eval._tui import session
from tui_eval._tui.app import EvalApp
from tui_eval._tui.child.context import ChildContext
from tui_eval._tui.tabs.views import ViewsTab

NARROW, WIDE = (80, 24), (140, 40)


class InProcess:
    """Stands in for a child process, which takes seconds to start. Values still travel pickled."""

    def __init__(self, setup):
        self.setup, self._context = setup, ChildContext(setup, print)

    async def ask(self, request, on_event=None):
        self._context.emit = lambda event: on_event and on_event(_sent(event))
        return _sent(request.job(self._context, *_sent(request.args)))

    def stop(self, *, urgently=True):
        """Every job has ended by the time that a key is read."""

    async def close(self):
        pass


def _sent(value):
    return pickle.loads(pickle.dumps(value))


@dataclass
class User:
    pilot: Pilot

    @property
    def state(self):
        return self.pilot.app.state

    @property
    def screen(self):
        strips = self.pilot.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips)

    @property
    def sees(self):
        """The screen, less its header and footer."""
        return "\n".join(self.screen.split("\n")[2:-1])

    @property
    def reads(self):
        """The same with its sentences unwrapped."""
        return " ".join(self.sees.replace("│", " ").split())

    async def presses(self, *keys):
        """A word that is typed into a field is waited for once, at its end."""
        for is_letter, run in groupby(keys, lambda key: len(key) == 1):
            is_typed = is_letter and isinstance(self.pilot.app.focused, Input)
            for together in [list(run)] if is_typed else zip(run):
                await self.pilot.press(*together)
                await self.waits()

    async def enters(self, text):
        """Fills the open dialog's field, and accepts it."""
        self.pilot.app.focused.value = text
        await self.pilot.pause()
        await self.presses("enter")

    async def moves_to(self, text):
        """To that row of the focused list, as the arrow keys would, only sooner."""
        rows = self.pilot.app.focused
        place = next(row for row in range(rows.count) if text in rows.draw(row, 200).plain)
        rows.action_move(place - rows.cursor)
        await self.pilot.pause()

    async def turns_to(self, title):
        """To that view of the tab, as the arrow keys would, only sooner."""
        (tab,) = (tab for tab in self.pilot.app.query(ViewsTab) if tab.display)
        tab.turn_to(next(view for view in tab.offered() if view.title == title))
        await self.waits()

    async def waits_for(self, text):
        """For when work is still under way."""
        async with asyncio.timeout(120):
            while text not in self.screen:
                await asyncio.sleep(0.1)

    async def waits(self):
        await self.pilot.app.settled()
        await self.pilot.pause()


@contextlib.asynccontextmanager
async def opened(size=NARROW, *, child=InProcess, plugins=(), settles=True, **options):
    with mock.patch.object(session, "Child", child):
        app = EvalApp(Study(**options), compute=Compute(jobs=1), plugin_files=plugins)
    async with app.run_test(size=size) as pilot:
        user = User(pilot)
        if settles:
            await user.waits()
        yield user


def write_rows(name, labels=(), header="a,b,y", rows=90, seed=0):
    """A file in the working folder, with a numeric target unless there are labels."""
    data = generated(rows, 2, len(labels), seed, noise=1.5)
    target = np.array(labels)[data.y] if labels else data.y.round(3)
    lines = (f"{a:.3f},{b:.3f},{y}" for (a, b), y in zip(data.x, target, strict=True))
    Path(name).write_text("\n".join([header, *lines]), encoding="utf-8")
    return {"data": name, "target": header.rpartition(",")[2]}
