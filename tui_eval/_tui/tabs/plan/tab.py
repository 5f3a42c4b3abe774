"""The Plan tab."""

import asyncio
import contextlib
from typing import ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Static

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import Cancelled
from tui_eval._core.support.text import counted
from tui_eval._report.numbers import duration
from tui_eval._tui.explanation import typeset
from tui_eval._tui.jobs.plan import time_plan
from tui_eval._tui.session import JOB_ERRORS, Session
from tui_eval._tui.tabs.base import Tab
from tui_eval._tui.tabs.plan.checklist import ModelChecklist
from tui_eval._tui.tabs.plan.evaluation import EffortSettings, EvaluationSettings
from tui_eval._tui.text import paragraphs, plain
from tui_eval._tui.widgets.entries import Entries
from tui_eval._tui.widgets.sentences import Sentences
from tui_eval._workflow.command_line import command_line

_SECONDS_OF_QUIET = 0.3
_A_FEW_SECONDS = 10
_ON_EFFORT = "If that is too slow, lower the effort or set a time limit."


class PlanTab(Tab):
    """What will run, and how long?

    Choose an effort, and a time limit if you have one. The models are picked to suit the table.

    To choose your own, tick them. Press enter on one to edit its grid, p to put a step before it,
    and del to go back to the automatic choice. A grid is a list such as 1,2,5, a range such as
    1..10, or a series such as log(1e-3,1e3,13) or lin(0,1,11).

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
        self._effort = EffortSettings("How hard to try", session)
        self._models = ModelChecklist(session)
        self._fitting = Vertical(self._effort, self._models)
        self._settings = EvaluationSettings("Evaluation", session)
        self._settings.id = "evaluation"
        self._about = Static(id="plan-about", classes="panel wide-only")
        self._about.border_title = "About"
        self._size_line, self._advice = Static(id="plan-size"), Static(id="plan-advice")
        self._command, self._empty = Sentences(id="plan-command"), Static(classes="empty")
        lists = Horizontal(self._fitting, self._settings)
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
        for panel in (self._effort, self._models, self._settings):
            panel.redraw()
        fits = not state.study.score_only or bool(state.study.models or self._effort.fields)
        self._fitting.display = self._advice.display = fits
        self._settings.set_class(not fits, "alone")
        self._advice.update(plain(state.choices.advice if state.study.models else _ON_EFFORT))
        command = command_line(state.study, self.session.setup.plugin_files)
        self._command.show(plain(f"$ {command}"))
        self._show_size()
        self.on_lines_moved()
        if not was_shown:
            self.enter()
        if state.phase != "running" and not (self._timed and self._timed[0] == state.study):
            self._time()

    def enter(self) -> None:
        field = self.state.error.field if self.state.error else None
        if self.state.choices is None:
            self.screen.set_focus(self)
        elif field in self._settings.fields or not self._fitting.display:
            self.screen.set_focus(self._settings)
        elif field == "models" or (self.state.study.models and field not in self._effort.fields):
            self.screen.set_focus(self._models)
        else:
            self.screen.set_focus(self._effort)

    def on_lines_moved(self) -> None:
        focused = self.screen.focused
        entries = focused if isinstance(focused, Entries) else self._models
        self._about.update(typeset(entries.explain()))

    def on_descendant_focus(self) -> None:
        self.on_lines_moved()

    def _show_size(self) -> None:
        state = self.state
        if state.plan is None:
            fields = ("models", *self._effort.fields, *self._settings.fields)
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
        if self.state.plan is not None and self.state.phase != "running" and not study.score_only:
            # What keeps a plan from being timed will be reported when it runs.
            with contextlib.suppress(*JOB_ERRORS, Cancelled):
                self._timed = study, await self.session.ask(time_plan, study)
                self._show_size()
