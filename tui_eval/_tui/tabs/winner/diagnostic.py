"""The view of any diagnostic, drawn from its values, its rows and its chart."""

from dataclasses import replace
from functools import partial
from typing import ClassVar, TypeAlias

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static
from textual.worker import Worker

from tui_eval._core.explanations.figure import Figure
from tui_eval._core.explanations.finding import DiagnosticResult, Finding
from tui_eval._core.results.result import Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.support.text import printable
from tui_eval._report.findings import figures_of, in_units, tables_of
from tui_eval._report.numbers import interval_text, value_text
from tui_eval._report.text_table import TextTable
from tui_eval._tui.explanation import Explanation, explain_components, with_places
from tui_eval._tui.jobs.exploring import diagnose
from tui_eval._tui.jobs.inventory import ComponentInfo
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.session import Session
from tui_eval._tui.tabs.job_views import WORKING, start_fitting
from tui_eval._tui.tabs.views import View
from tui_eval._tui.text import paragraphs, set_titles
from tui_eval._tui.widgets.dot_plot import DotPlot

_Page: TypeAlias = Figure | TextTable | str
_MOST_ROWS = 2000


class DiagnosticView(View):
    TITLE = QUESTION = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "start", "Run this diagnostic", show=False, priority=True),
        Binding("v,down,j", "page(1)", "Next figure, table or notes", show=False),
        Binding("up,k", "page(-1)", show=False),
    ]

    def __init__(self, session: Session, key: str, component: ComponentInfo) -> None:
        """`key` is its name, or its whole spec where the study has two of that name."""
        super().__init__(session)
        self.key, self._component = key, component
        self.title = component.title or component.name.replace("-", " ").capitalize()
        self.title += key.removeprefix(component.name)
        self._plot, self._table, self._notes = Plot(), DotPlot(classes=""), Static()
        self._scroll = VerticalScroll(self._notes)
        self._pages: list[_Page] = []
        self._place = 0
        self._worker: Worker[None] | None = None

    @property
    def found(self) -> DiagnosticResult | None:
        selected = self.state.reported[1].selected if self.state.reported else None
        return selected.diagnostics.get(self.key) if selected else None

    def _finding(self) -> Finding | None:
        finding = self.found.finding if self.found else None
        return in_units(finding, self.result) if finding and self.result else None

    def contents(self) -> ComposeResult:
        """They are mounted when first shown, as a tab of many views would be slow to open."""
        return ()

    def applies(self) -> bool:
        if self.result is None:
            return False
        if (found := self.found) is not None:
            return found.asked or found.is_answer or self.result.task in self._component.tasks
        columns = self.state.ran_data.columns if self.state.ran_data else ()
        if self._component.needs_text and all(column.kind != "words" for column in columns):
            return False
        return self.key == self._component.name and self.result.task in self._component.tasks

    def show_result(self) -> None:
        if self._worker is not None:
            self._worker.cancel()
        self._worker = None
        self._show_finding()

    def enter(self) -> None:
        shown = (w for w in (self._table, self._scroll) if w.is_mounted and w.display)
        self.screen.set_focus(next(shown, self) if self._pages else self)

    def action_start(self) -> None:
        if self.found is None and (self._worker is None or self._worker.is_finished):
            self._worker = start_fitting(
                self, self._run, partial(self._say_if_current, self.result)
            )

    def action_page(self, steps: int) -> None:
        if self._pages:
            self._place = (self._place + steps) % len(self._pages)
            self._show_page()

    def as_text(self) -> str:
        if (finding := self._finding()) is None:
            return ""
        tables = ([t.header, *t.rows] for t in tables_of(finding, _MOST_ROWS))
        lines = ("\t".join(map(printable, row)) for rows in tables for row in rows)
        return "\n".join([printable(finding.summary), *lines]).strip()

    def explain(self) -> list[Explanation]:
        notes = [Explanation(self.title, page) for page in self._pages if isinstance(page, str)]
        return [*notes, *explain_components(self._component)]

    async def _run(self) -> None:
        if (reported := self.state.reported) is None:
            return
        self.say(WORKING)
        diagnosed = await self.session.ask(diagnose, *reported, self.state.fingerprint, self.key)
        if not self.state.reported or self.state.reported[1] is not reported[1]:
            return
        assert diagnosed[1].selected is not None
        if (found := diagnosed[1].selected.diagnostics[self.key]).finding is None:
            # It was only tried, so the study and its report stay as they are.
            self.say(with_places(found.reason or ""))
        else:
            self.state.diagnosed, self.state.report_path = diagnosed, None
            self.state.announce("result")
            self._show_finding()

    def _say_if_current(self, result: Result | None, text: str, *, is_error: bool = False) -> None:
        if result is self.result:
            self.say(f"{text} Press enter to try again.", is_error=is_error)

    @work(exclusive=True)
    async def _show_finding(self) -> None:
        found, finding = self.found, self._finding()
        self._pages, self._place = _pages(finding) if finding else [], 0
        set_titles(self, self._component.summary, "" if found else "enter start · s stop")
        if found is None:
            self.say(
                "Press enter to find out. It may take a while, as it may fit the winner again."
            )
        elif found.finding is None:
            self.say(with_places(found.reason or ""))
        else:
            self.say(found.finding.summary)
        self.set_waiting(not self._pages)
        self._plot.display = self._table.display = self._scroll.display = False
        if self._pages:
            if self._plot.parent is None:
                await self.mount(self._plot, self._table, self._scroll)
            self._show_page()

    def _show_page(self) -> None:
        page, had_focus = self._pages[self._place], self.has_focus_within
        shown: Widget = self._table
        if isinstance(page, str):
            shown = self._scroll
            self._notes.update(paragraphs(page))
        elif isinstance(page, TextTable):
            self._table.show_rows(
                page.header, ("<" * page.names).ljust(len(page.header), ">"), page.rows
            )
        elif page.x.names:
            self._table.show_figure(page)
        else:
            shown = self._plot
            self._plot.show(page)
        for widget in (self._plot, self._table, self._scroll):
            widget.display = widget is shown
        count = len(self._pages)
        following = _noun(self._pages[(self._place + 1) % count])
        keys = f"{self._place + 1} of {count} · v {following}" if count > 1 else ""
        set_titles(self, self._component.summary, keys)
        if had_focus:
            self.enter()


def _pages(finding: Finding) -> list[_Page]:
    """Its figures, its rows, and then its values and notes."""
    tables = tables_of(replace(finding, values={}), _MOST_ROWS)
    values = "\n".join(_value_line(name, each) for name, each in finding.values.items())
    text = "\n\n".join(filter(None, (values, *finding.notes, *(t.footnote for t in tables))))
    return [*figures_of(finding), *tables, *([text] if text else [])]


def _value_line(name: str, estimate: Estimate) -> str:
    aside = interval_text(estimate, " to ") or estimate.note
    return f" {name}: {value_text(estimate)}" + (f" ({aside})" if aside else "")


def _noun(page: _Page) -> str:
    return (
        "notes" if isinstance(page, str) else "table" if isinstance(page, TextTable) else "figure"
    )
