"""The app: a header, six tabs, a footer, and the keys that work everywhere."""

import asyncio
import contextlib
import importlib
from collections.abc import Callable, Coroutine, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from rich.traceback import Traceback
from textual.app import ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.events import DescendantFocus, Event, Key
from textual.filter import LineFilter
from textual.screen import Screen
from textual.widgets import Input
from textual.worker import Worker

from tui_eval._core.study.study import Compute, Study
from tui_eval._core.support.errors import Cancelled
from tui_eval._tui import file_actions, run_actions
from tui_eval._tui.ascii_mode import AsciiFilter
from tui_eval._tui.base_app import BaseApp
from tui_eval._tui.child.context import Setup
from tui_eval._tui.commands import palette_commands
from tui_eval._tui.dialogs.dialog import Dialog
from tui_eval._tui.dialogs.text_page import TextPage
from tui_eval._tui.explanation import Explanation, explain_focus, with_places
from tui_eval._tui.session import JOB_ERRORS, Session
from tui_eval._tui.state import State, Topic
from tui_eval._tui.tabs.base import Tab
from tui_eval._tui.type_ahead import TypeAhead
from tui_eval._tui.widgets.footer import Footer
from tui_eval._tui.widgets.header import Headline, TabBar
from tui_eval._tui.widgets.sentences import explain_cut_text
from tui_eval._workflow.command_line import command_line

TABS = ("data", "plan", "compare", "winner", "methods", "predict")
_PALETTE = Binding("ctrl+p", "command_palette", "Commands", show=False, priority=True)
_ASKING = "asking"
"""The workers that wait for the user to answer a dialog."""


class EvalApp(BaseApp):
    TITLE = "tui-eval"
    CSS_PATH: ClassVar = sorted((Path(__file__).parent / "styles").glob("*.tcss"))
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (130, "-wide")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [
        # With priority, keys that were typed ahead reach the new tab and not the old one.
        *(
            Binding(str(key), f"show_tab('{name}')", show=False, priority=True)
            for key, name in enumerate(TABS, 1)
        ),
        Binding("r", "run", "Run"),
        # The footer offers it during a run, but it stops any other job too.
        Binding("s", "stop_run", "Stop"),
        Binding("s", "stop", "Stop", show=False),
        Binding("w", "warnings", "Warnings", show=False),
        Binding("c", "copy", "Copy", show=False),
        # The footer offers it beside a result, but it works anywhere.
        Binding("x", "export_result", "Report", tooltip="Export the run"),
        Binding("x", "export", "Export the run", show=False),
        Binding("ctrl+o", "open", "Open data or a study", show=False),
        Binding("ctrl+s", "save", "Save the study", show=False),
        Binding("question_mark,f1", "explain", "Help"),
        Binding("q,ctrl+c", "quit", "Quit"),
        _PALETTE,
    ]

    def __init__(
        self,
        study: Study | None = None,
        *,
        compute: Compute | None = None,
        plugin_files: Sequence[str] = (),
        trust: bool = False,
        saved_run: str | None = None,
        state_folder: Path | None = None,
        ascii_only: bool = False,
    ) -> None:
        super().__init__()
        self.animation_level = "none"
        self.trust, self._saved_run = trust, saved_run
        self.state = State(study or Study())
        setup = Setup(compute or Compute(), tuple(plugin_files), state_folder)
        self.session = Session(self.state, setup, self._spawn)
        self._ascii = AsciiFilter(enabled=ascii_only)
        self._headline, self._tab_bar = Headline(self.state), TabBar(self.state, TABS)
        self._tab_area = Container(id="tabs")
        self._tabs: dict[str, Tab] = {}
        self._switching = asyncio.Lock()
        self._type_ahead = TypeAhead(self)
        self._has_started = False

    def compose(self) -> ComposeResult:
        yield from (self._headline, self._tab_bar, self._tab_area, Footer(_PALETTE))

    async def on_mount(self) -> None:
        self.state.subscribe(self._receive)
        self.state.is_reading = self.state.study.data is not None
        await self.action_show_tab("data")
        # Starting the children would hold up the first paint.
        self.call_after_refresh(self._start)

    async def on_unmount(self) -> None:
        await self.session.close()

    async def on_event(self, event: Event) -> None:
        if isinstance(event, Key) and not event.is_forwarded and self._type_ahead.holds(event):
            return
        await super().on_event(event)

    async def settled(self) -> None:
        """Returns once no reading, run or other job is under way, and the screen shows it."""
        quiet = 0
        while quiet < 3:
            await asyncio.sleep(0.02)
            busy = any(not w.is_finished and w.group != _ASKING for w in self.workers)
            quiet = 0 if busy or self._type_ahead.is_busy or not self._has_started else quiet + 1

    async def action_show_tab(self, name: str) -> None:
        # Mounting takes a while, and the tab that was asked for last must be the one that stays.
        async with self._switching:
            if name not in self._tabs:
                module = importlib.import_module(f"tui_eval._tui.tabs.{name}")
                tab = getattr(module, f"{name.title()}Tab")(self.session)
                await self._tab_area.mount(tab)
                self.state.subscribe(tab.receive)
                self._tabs[name] = tab
        for other, tab in self._tabs.items():
            tab.display = other == name
        self._tabs[name].catch_up()
        self._tabs[name].enter()
        self._tab_bar.current = name
        self._tab_bar.refresh()

    async def action_run(self) -> None:
        if self.state.study.data is None:
            self.notify_text("Open a file or a demo first.")
            await self.action_show_tab("data")
        else:
            self.session.run()
            await self.action_show_tab("compare")

    def action_stop(self) -> None:
        self.session.stop()

    def action_stop_run(self) -> None:
        self.action_stop()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("command_palette", "show_tab"):
            return not isinstance(self.screen, Dialog)
        if action == "export_result":
            return self.state.reported is not None and self._tab_bar.current in TABS[2:]
        return action != "stop_run" or self.state.phase == "running"

    def action_open(self, source: str | None = None) -> None:
        self._spawn(partial(file_actions.open_source, self, source), _ASKING)

    def action_resume(self, label: str | None = None) -> None:
        self._spawn(partial(file_actions.resume, self, label), _ASKING)

    def action_reopen(self, label: str | None = None) -> None:
        self._spawn(partial(run_actions.reopen, self, label), _ASKING)

    def action_compare_runs(self) -> None:
        self._spawn(partial(run_actions.compare, self), _ASKING)

    def action_check_winner(self) -> None:
        self._spawn(partial(run_actions.check, self), _ASKING)

    def action_start_afresh(self) -> None:
        if data := self.state.study.data:
            self._spawn(partial(file_actions.open_study, self, Study(data=data), runs=False))

    def action_save(self) -> None:
        self._spawn(partial(file_actions.save_study, self), _ASKING)

    def action_export(self) -> None:
        self._spawn(partial(file_actions.export, self), _ASKING)

    def action_export_result(self) -> None:
        self.action_export()

    def action_copy(self) -> None:
        if text := self._tabs[self._tab_bar.current].text_to_copy():
            self.copy_to_clipboard(text)
            self.notify_text("Copied.")
        else:
            self.action_copy_command()

    def action_copy_command(self) -> None:
        self.copy_to_clipboard(command_line(self.state.study, self.session.setup.plugin_files))
        self.notify_text("Copied the command line.")

    def action_explain(self) -> None:
        sections = [*explain_cut_text(self.screen), *explain_focus(self.screen)]
        self.push_screen(TextPage("Help", sections))

    def action_warnings(self) -> None:
        state = self.state
        fault = state.error or (state.failure if state.phase == "failed" else None)
        found = [Explanation("The study cannot run", with_places(str(fault)))] if fault else []
        for each in state.warnings:
            title = each.code.replace("-", " ").capitalize()
            found.append(Explanation(title, with_places(each.message)))
        none = Explanation("None", "Nothing about the data, the run or the plugins needs care.")
        self.push_screen(TextPage("Warnings", found or [none]))

    def action_toggle_ascii(self) -> None:
        self._ascii.enabled = not self._ascii.enabled
        self.refresh_css()
        for widget in self.screen_stack[0].walk_children():
            widget.refresh()

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *([self._ascii] if self._ascii.enabled else [])]

    def get_system_commands(self, screen: Screen[object]) -> Iterator[SystemCommand]:
        return palette_commands(self)

    def on_descendant_focus(self, event: DescendantFocus) -> None:
        # Textual's own fields, such as the palette's, have a blinking cursor. That would keep an
        # idle app writing to the terminal.
        if isinstance(event.widget, Input):
            event.widget.cursor_blink = False

    def _spawn(
        self, work: Callable[[], Coroutine[Any, Any, None]], group: str = ""
    ) -> Worker[None]:
        return self.run_worker(work, group=group)

    def _start(self) -> None:
        self._has_started = True
        self._spawn(self._load_plugins)
        if self._saved_run is not None:
            self._spawn(partial(file_actions.open_saved, self, self._saved_run, self.state.study))
        elif self.state.study.data is not None:
            self._spawn(partial(file_actions.open_study, self, self.state.study))

    async def _load_plugins(self) -> None:
        with contextlib.suppress(Cancelled):
            try:
                await self.session.load_plugins()
            except JOB_ERRORS as error:
                self.notify_error(str(error))

    def _receive(self, topic: Topic) -> None:
        if topic != "rows":
            self._headline.refresh()
        if topic in ("inventory", "data", "result"):
            self._tab_bar.refresh()
        if topic == "result":
            self.refresh_bindings()
        if topic == "result" and self.state.phase == "failed" and self.state.tab_at_fault:
            self.call_later(self.action_show_tab, self.state.tab_at_fault)

    def _fatal_error(self) -> None:
        """Reports a crash without Textual's local variables, which hold users' data."""
        self.panic(Traceback(show_locals=False))
