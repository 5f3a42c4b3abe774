"""The shell: a header, six tabs, a footer, and the keys that work everywhere."""

from __future__ import annotations

import asyncio
import importlib
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual.app import App, ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.widgets import Footer, Static

from tui_eval._core.study import Compute, Study
from tui_eval._tui.child.bench import Setup
from tui_eval._tui.session import Session
from tui_eval._tui.state import State
from tui_eval._tui.tabs.base import Tab

TABS = ("data", "plan", "compare", "winner", "methods", "predict")


class EvalApp(App[None]):
    CSS_PATH = sorted((Path(__file__).parent / "styles").glob("*.tcss"))
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(str(n), f"show_tab('{name}')", show=False) for n, name in enumerate(TABS, 1)),
        Binding("q", "quit", "Quit"),
    ]

    def __init__(
        self,
        study: Study | None = None,
        *,
        compute: Compute | None = None,
        plugin_files: Sequence[str] = (),
        state_folder: Path | None = None,
    ) -> None:
        super().__init__()
        self.state = State(study or Study())
        setup = Setup(compute or Compute(), tuple(plugin_files), state_folder)
        self.session = Session(self.state, setup, self.run_worker)
        self._tabs: dict[str, Tab] = {}

    def compose(self) -> ComposeResult:
        yield Static("tui-eval\n1 Data 2 Plan 3 Compare 4 Winner 5 Methods 6 Predict")
        yield Container(id="tabs")
        yield Footer()

    def on_mount(self) -> None:
        self.run_worker(self.session.start())

    async def on_unmount(self) -> None:
        await self.session.close()

    async def settled(self) -> None:
        """Returns once no reading, run or other job is under way."""
        while any(not worker.is_finished for worker in self.workers):
            await asyncio.sleep(0.02)

    async def action_show_tab(self, name: str) -> None:
        if name not in self._tabs:
            module = importlib.import_module(f"tui_eval._tui.tabs.{name}")
            self._tabs[name] = getattr(module, f"{name.title()}Tab")(self.session)
            await self.query_one("#tabs").mount(self._tabs[name])
            self.state.subscribe(self._tabs[name].hear)
        for other, tab in self._tabs.items():
            tab.display = other == name
        self._tabs[name].catch_up()
        self._tabs[name].enter()
