"""The Winner tab. Each view is in a file of its own."""

import re

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import Static

from tui_eval._core.results.result import Result
from tui_eval._core.study.study import OPTIONS
from tui_eval._report import sentences
from tui_eval._report.names import name_in_words
from tui_eval._report.units import in_reading_order
from tui_eval._tui.explanation import Explanation, explain_components
from tui_eval._tui.jobs.inventory import ComponentInfo, Inventory
from tui_eval._tui.tabs.views import View, ViewsTab
from tui_eval._tui.tabs.winner.confusion import ConfusionView
from tui_eval._tui.tabs.winner.diagnostic import DiagnosticView
from tui_eval._tui.tabs.winner.extras import ExtrasView, HeaviestRowsView
from tui_eval._tui.tabs.winner.fitted_curve import FittedCurveView
from tui_eval._tui.tabs.winner.members import MembersView
from tui_eval._tui.tabs.winner.threshold import ThresholdView
from tui_eval._tui.text import paragraphs, plain
from tui_eval._tui.widgets.sentences import Sentences

_FLAGS_FOR_OTHER_ROWS = re.compile(r'For [a-z ]+(".*")?, pass --.*')


class WinnerTab(ViewsTab):
    """How wrong will the winner be on new rows?

    Quote the final estimate, at the top. The score that selected the winner is too good, because
    the best of many noisy scores is partly luck. The baseline uses no column: a model that
    does not beat it has learnt nothing.

    The left and right arrows change the view below. In a view, v goes through its figures, table
    and notes, and enter starts one that has not run. c copies the sentences at the top.
    """

    VIEWS = (
        MembersView,
        ThresholdView,
        ConfusionView,
        FittedCurveView,
        ExtrasView,
        HeaviestRowsView,
    )
    AT_ONCE_WHEN_WIDE = 4
    WATCHES = frozenset({"result", "plan", "inventory"})

    def compose(self) -> ComposeResult:
        yield Static(classes="empty")
        yield Sentences(id="verdict")
        yield from super().compose()

    def redraw(self) -> None:
        result = self.state.finished
        self.set_class(result is None, "-no-result")
        self.query_one(".empty", Static).update(paragraphs(self.state.why_no_result()))
        if result is not None:
            self.query_one("#verdict", Sentences).show(_verdict(result, self.state.outdated))
            self._add_diagnostics(result)
            if result is not self.views[0].result:
                self.current = self._answer_view(result) or self.current
        super().redraw()

    def offered(self) -> list[View]:
        """The question's own views, those with a finding, those yet to run, and the rest."""

        def rank(view: View) -> int:
            if not isinstance(view, DiagnosticView):
                return 0
            selected = view.result.selected if view.result else None
            found = selected.diagnostics.get(view.key) if selected else None
            if found and found.is_answer:
                return -1
            return 1 if found is None else 0 if found.finding else 2

        return sorted(super().offered(), key=rank)

    def text_to_copy(self) -> str | None:
        if self.state.finished is None:
            return None
        of_view = self.current.as_text() if isinstance(self.current, DiagnosticView) else ""
        return f"{_verdict(self.state.finished).plain}\n\n{of_view}".strip()

    def _answer_view(self, result: Result) -> View | None:
        """The question's first view, such as a forecast, on which a new result opens."""
        found = result.selected.diagnostics if result.selected else {}
        views = {view.key: view for view in self.views if isinstance(view, DiagnosticView)}
        return next((views[key] for key, each in found.items() if each.is_answer), None)

    def _add_diagnostics(self, result: Result) -> None:
        """A view for each that is installed, and for each of the study's."""
        inventory = self.state.inventory
        known = {view.key for view in self.views if isinstance(view, DiagnosticView)}
        installed = (component.name for component in inventory.of_kind("diagnostic"))
        for key in dict.fromkeys(
            (*installed, *(result.selected.diagnostics if result.selected else ()))
        ):
            if key not in known and (component := _component(key, inventory, result)):
                self.views.append(view := DiagnosticView(self.session, key, component))
                self.grid.mount(view)

    def explain(self) -> list[Explanation]:
        result, find = self.state.finished, self.state.inventory.find
        if result is None or result.selected is None or result.winner is None:
            return super().explain()
        final = find(result.selected.final.method, "final") if result.selected.final else None
        model = find(result.winner.family, *OPTIONS["models"].kinds)
        return [*super().explain(), *explain_components(final, model)]


def _component(key: str, inventory: Inventory, result: Result) -> ComponentInfo | None:
    """An installed diagnostic, or a stand-in for a finding of the study's question."""
    found = result.selected.diagnostics.get(key) if result.selected else None
    if (installed := inventory.find(key, "diagnostic")) or found is None:
        return installed
    return ComponentInfo(
        kind="diagnostic", name=key, origin="", help=found.question, options=(), title=found.title
    )


def _verdict(result: Result, caution: str = "") -> Text:
    assert result.winner is not None
    expectation = sentences.final_sentence(result) or (
        "No final estimate was asked for. Press 2 to choose one."
    )
    context = (sentences.ties_sentence(result), _baseline(result))
    meaning = (*sentences.in_practice(result), sentences.interval_sentence(result))
    grounds = (
        _FLAGS_FOR_OTHER_ROWS.sub("For other new rows, see Plan (2).", said)
        for said in sentences.grounds(result)
    )
    lines = [
        plain(caution, "yellow"),
        plain(f"★ {name_in_words(result.winner)}", "bold"),
        plain(expectation, "bold"),
        plain(" ".join(filter(None, meaning))),
        plain(" ".join(filter(None, (*sentences.reference_sentences(result), *context)))),
        plain(" ".join(grounds), "dim"),
    ]
    return Text("\n").join(filter(None, lines))


def _baseline(result: Result) -> str:
    method = (
        result.select_by if result.select_by in result.evaluators else next(iter(result.evaluators))
    )
    units = in_reading_order(result)[0]
    estimate = result.baseline.estimate(method, units.metric.name)
    if estimate.value is None:
        return ""
    return f"The {result.baseline_name} has {sentences.score_phrase(units, estimate)}."
