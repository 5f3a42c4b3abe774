"""The Plan tab."""

import asyncio
import contextlib
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import Cancelled
from tui_eval._core.support.text import counted, without_exponents
from tui_eval._report.numbers import duration
from tui_eval._tui.explanation import typeset
from tui_eval._tui.jobs.plan import time_plan
from tui_eval._tui.session import JOB_ERRORS, Session
from tui_eval._tui.setting_names import QUESTION
from tui_eval._tui.tabs.base import Tab
from tui_eval._tui.tabs.plan.checklist import ModelChecklist
from tui_eval._tui.tabs.plan.evaluation import PlanSettings
from tui_eval._tui.tabs.plan.question import QuestionSettings
from tui_eval._tui.text import paragraphs, plain
from tui_eval._tui.widgets.entries import Entries
from tui_eval._tui.widgets.sentences import Sentences
from tui_eval._workflow.command_line import command_line

_SECONDS_OF_QUIET = 0.3
_A_FEW_SECONDS = 10
_ON_EFFORT = "If that is too slow, lower the effort or set a time limit."


class PlanTab(Tab):
    """What will run, and how long?

    The question comes first: what to predict, and for which new rows. Press enter on either to
    change it. Then choose an effort, and a time limit if you have one.

    The ticked models suit this table, and ×12 says how many settings of each are tried. To choose
    your own, tick them. Press / to find one, enter to edit its settings, p to put a step before it,
    and del to go back to the automatic choice. To try several values, type a list such as 1,2,5, a
    range such as 1..10, or a series such as log(0.001,1000,7) or lin(0,1,11).

    The first method under "Tested by" and the first score under "Scored by" pick the winner. The
    command at the bottom repeats the same study without the app.
    """

    WATCHES = frozenset({"inventory", "study", "data", "plan", "result"})
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "app.copy_command", "Copy", tooltip="Copy the command"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._question = QuestionSettings("The question", session)
        self._models, self._settings = ModelChecklist(session), PlanSettings("Settings", session)
        self._settings.id = "settings"
        self._about = Static(id="plan-about", classes="panel wide-only")
        self._about.border_title = "About"
        self._size_line, self._advice = Static(id="plan-size"), Static(id="plan-advice")
        self._command, self._empty = Sentences(id="plan-command"), Static(classes="empty")
        self._lists = Horizontal(self._models, self._settings)
        lines = (self._size_line, self._advice, self._command)
        self._form = Vertical(self._question, self._lists, self._about, *lines)
        self._timed: tuple[Study, float] | None = None

    def compose(self) -> ComposeResult:
        yield from (self._empty, self._form)

    def redraw(self) -> None:
        state, was_shown = self.state, self._form.display
        # A fault in the question leaves nothing else to show, and is corrected here.
        is_shown = state.choices is not None or state.tab_at_fault == "plan"
        self._form.display, self._empty.display = is_shown, not is_shown
        if not is_shown:
            self._empty.update(
                paragraphs("Reading…" if state.is_reading else state.why_no_result())
            )
            return
        for panel in (self._question, self._models, self._settings):
            panel.redraw()
        fits = not state.study.score_only or bool(state.study.models)
        self._lists.display = state.choices is not None
        self._models.display = fits
        self._advice.display = fits and state.choices is not None
        self._settings.set_class(not fits, "alone")
        advice = state.choices.advice if state.choices and state.study.models else _ON_EFFORT
        self._advice.update(plain(advice))
        shown = replace(state.study, models=tuple(map(without_exponents, state.study.models)))
        self._command.show(plain(f"$ {command_line(shown, self.session.setup.plugin_files)}"))
        self._show_size()
        self.on_lines_moved()
        if not was_shown:
            self.enter()
        if state.phase != "running" and not (self._timed and self._timed[0] == state.study):
            self._time()

    def enter(self) -> None:
        field = self.state.error.field if self.state.error else None
        if not self._form.display:
            self.screen.set_focus(self)
        elif field in self._settings.fields:
            self.screen.set_focus(self._settings)
        elif field == "models" or (self.state.study.models and field not in QUESTION):
            self.screen.set_focus(self._models)
        else:
            self.screen.set_focus(self._question)

    def on_lines_moved(self) -> None:
        focused = self.screen.focused
        entries = focused if isinstance(focused, Entries) else self._models
        self._about.update(typeset(entries.explain()))

    def on_descendant_focus(self) -> None:
        self.on_lines_moved()

    def _show_size(self) -> None:
        state = self.state
        if state.plan is None:
            fields = ("models", *QUESTION, *self._settings.fields)
            is_placed = state.error and state.error.field in fields
            problem = "Correct what is marked, then press r." if is_placed else str(state.error)
            self._size_line.update(plain(f"✗ {problem}", "red"))
            return
        if state.study.score_only:
            columns = counted(sum(state.plan.candidates), "column")
            self._size_line.update(
                Text.assemble((f"{columns} to score.", "bold"), " Press r to run.")
            )
            return
        parts = [
            f"{counted(sum(state.plan.candidates), 'model')} to try",
            f"up to {counted(state.plan.fits, 'fit')}",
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
        if self.state.plan is not None and self.state.phase != "running" and not study.score_only:
            # What keeps a plan from being timed will be reported when it runs.
            with contextlib.suppress(*JOB_ERRORS, Cancelled):
                self._timed = study, await self.session.ask(time_plan, study)
                self._show_size()
