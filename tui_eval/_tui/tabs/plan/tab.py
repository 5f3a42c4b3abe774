"""The Plan tab."""

from __future__ import annotations

import asyncio
import contextlib
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from tui_eval._core.errors import Cancelled
from tui_eval._core.study import Study
from tui_eval._core.text import counted
from tui_eval._report.numbers import duration
from tui_eval._tui.explanation import typeset
from tui_eval._tui.jobs.plan import time_plan
from tui_eval._tui.session import JOB_ERRORS, Session
from tui_eval._tui.tabs.base import Tab
from tui_eval._tui.tabs.plan.checklist import Checklist
from tui_eval._tui.tabs.plan.evaluation import EvaluationSettings
from tui_eval._tui.text import paragraphs, plain
from tui_eval._tui.widgets.entries import Entries
from tui_eval._workflow.command_line import command_line

_SECONDS_OF_QUIET = 0.3
_A_FEW_SECONDS = 10


class PlanTab(Tab):
    """What will run, and how long?

    Tick the models to compare, and press enter on one to edit its grid. A grid is a list such as
    1,2,5, a range such as 1..10, or a series such as log(1e-3,1e3,13) or lin(0,1,11).

    An evaluator estimates the error on new rows, and a criterion ranks from one fit. The first
    evaluator and the first metric select the winner. The command at the bottom repeats the same
    study without the app.
    """

    WATCHES = frozenset({"inventory", "study", "data", "plan", "result"})
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "app.copy_command", "Copy command"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._models = Checklist(session, "models")
        self._settings = EvaluationSettings("Evaluation", session)
        self._about = Static(id="plan-about", classes="panel wide-only")
        self._about.border_title = "About"
        self._size_line, self._advice = Static(id="plan-size"), Static(id="plan-advice")
        self._command, self._empty = Static(id="plan-command"), Static(classes="empty")
        lists = Horizontal(self._models, self._settings)
        self._form = Vertical(lists, self._about, self._size_line, self._advice, self._command)
        self._timed: tuple[Study, float] | None = None

    def compose(self) -> ComposeResult:
        yield from (self._empty, self._form)

    def redraw(self) -> None:
        state, was_shown = self.state, self._form.display
        self._form.display, self._empty.display = state.choices is not None, state.choices is None
        if state.choices is None:
            self._empty.update(
                paragraphs("Reading…" if state.is_reading else state.why_no_result())
            )
            return
        self._models.redraw()
        self._settings.redraw()
        self._advice.update(plain(state.choices.advice))
        command = command_line(state.study, self.session.setup.plugin_files)
        self._command.update(plain(f"$ {command}"))
        self._show_size()
        self.on_lines_moved()
        if not was_shown:
            self.enter()
        if state.phase != "running" and not (self._timed and self._timed[0] == state.study):
            self._time()

    def enter(self) -> None:
        error = self.state.error
        if self.state.choices is None:
            self.screen.set_focus(self)
        else:
            is_at_fault = error is not None and error.field != "models"
            self.screen.set_focus(self._settings if is_at_fault else self._models)

    def on_lines_moved(self) -> None:
        focused = self.screen.focused
        entries = focused if isinstance(focused, Entries) else self._models
        self._about.update(typeset(entries.explain()))

    def on_descendant_focus(self) -> None:
        self.on_lines_moved()

    def _show_size(self) -> None:
        state = self.state
        if state.plan is None:
            is_placed = state.error and state.error.field in ("models", *self._settings.fields)
            problem = "Correct what is marked, then press r." if is_placed else str(state.error)
            self._size_line.update(plain(f"✗ {problem}", "red"))
            return
        parts = [
            counted(sum(state.plan.candidates), "candidate"),
            counted(state.plan.fits, "fit"),
        ]
        if self._timed and self._timed[0] == state.study:
            seconds = self._timed[1]
            parts.append(
                f"about {duration(seconds)}" if seconds > _A_FEW_SECONDS else "a few seconds"
            )
        self._size_line.update(Text.assemble((" · ".join(parts) + ".", "bold"), " Press r to run."))

    @work(exclusive=True)
    async def _time(self) -> None:
        await asyncio.sleep(_SECONDS_OF_QUIET)
        study = self.state.study
        if self.state.plan is not None and self.state.phase != "running":
            # What keeps a plan from being timed will be reported when it runs.
            with contextlib.suppress(*JOB_ERRORS, Cancelled):
                self._timed = study, await self.session.ask(time_plan, study)
                self._show_size()
