"""The Compare tab."""

from dataclasses import replace
from typing import Any, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input, Static

from tui_eval._core.study.study import OPTIONS, Study
from tui_eval._core.support.errors import Cancelled
from tui_eval._core.support.text import printable
from tui_eval._report.names import family_of
from tui_eval._tui.dialogs.dialog import Field
from tui_eval._tui.dialogs.text_page import TextPage
from tui_eval._tui.explanation import Explanation, explain_components
from tui_eval._tui.jobs.plan import study_of_one
from tui_eval._tui.session import JOB_ERRORS, Session
from tui_eval._tui.state import Topic
from tui_eval._tui.tabs.base import Tab
from tui_eval._tui.tabs.compare import captions
from tui_eval._tui.tabs.compare.pickers import add_if_new, choose_method, choose_metric, select_by
from tui_eval._tui.tabs.compare.side_panel import SidePanel
from tui_eval._tui.tabs.compare.table import MARKS, Leaderboard
from tui_eval._tui.tabs.compare.view import Scores, ViewOptions, arrange, with_next_order
from tui_eval._tui.text import paragraphs, plain, set_titles, shorten
from tui_eval._tui.widgets.sentences import Sentences


class CompareTab(Tab):
    """Which is best, and is the gap real?

    Each row is the best model of its kind, scored on rows that it was not fitted on. Space shows
    the others of that kind, and enter shows all the settings of one.

    "Behind" is how much worse than the winner (★) a model may be. Where that range holds 0, it may
    be just as good. The baseline, at the bottom, uses no column: it is the score to beat.

    The winner's score here is a little too good, as it was picked for it. Quote the estimate under
    the table instead. To prefer another model, press p on it: it runs alone, and the report says
    that it was picked by hand.
    """

    WATCHES = frozenset({"rows", "result", "plan"})
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "toggle_family", "Open", tooltip="Show or hide the others of this kind"),
        Binding("m", "metric", "Metric"),
        Binding("e", "method", "Method", tooltip="Score by another method"),
        Binding("v", "plot", "Plot", tooltip="Next plot"),
        Binding("slash", "filter", "Filter", tooltip="Filter, by words or by tied or failed"),
        Binding("o", "order", "Next order", show=False),
        Binding("b", "by_family", "All models in one ranking, or grouped by kind", show=False),
        Binding("d", "differences", "Gaps to the winner, or each score's own range", show=False),
        Binding("f", "select_by_view", "Select the winner by what is on view", show=False),
        Binding("p", "pick", "Pick this model by hand, and run it alone", show=False),
        Binding("u", "unpick", "Undo the pick, and go back to the comparison", show=False),
        Binding("escape", "unfilter", show=False),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._view, self._table, self._side = ViewOptions(), Leaderboard(), SidePanel()
        self._scores: Scores | None = None
        self._viewed_data: str | None = None
        self._filter = Field(placeholder="words of a model, or tied, or failed")
        self._filter.display = False
        self._verdict, self._empty = Sentences(id="compare-verdict"), Static(classes="empty")
        self._about = Static(id="compare-about")
        panels = Horizontal(self._table, self._side)
        self._body = Vertical(panels, self._filter, self._about, self._verdict)

    def compose(self) -> ComposeResult:
        yield from (self._empty, self._body)

    def receive(self, topic: Topic) -> None:
        if topic == "result" and self.state.result is None:
            self._scores = self._table.followed = None
            self._side.forget_run()
        super().receive(topic)

    def redraw(self) -> None:
        state, result, was_shown = self.state, self.state.result, self._body.display
        self._body.display, self._empty.display = result is not None, result is None
        if was_shown != self._body.display:
            self.enter()
        if result is None:
            is_starting = state.phase == "running"
            self._empty.update(paragraphs("Starting…" if is_starting else state.why_no_result()))
            return
        if state.study.data != self._viewed_data:
            self._start_afresh()
        self._scores = scores = Scores.of(result, self._view, self._scores)
        best_first = scores.ranked()
        listing = arrange(best_first, self._view, result.winner)
        was_grouped = self._table.is_grouped
        self._table.show_rows(scores, best_first, listing)
        if self._table.is_grouped != was_grouped:
            self.refresh_bindings()
        is_cramped = self._side.place is not None and not self.screen.has_class("-wide")
        subtitle = captions.subtitle(self._view, listing, scores, briefly=is_cramped)
        set_titles(self._table, captions.title(scores, briefly=is_cramped), subtitle)
        self._verdict.show(captions.verdict(state, scores, best_first))
        self._update_side()

    def enter(self) -> None:
        self.screen.set_focus(self._table if self._body.display else self)

    def explain(self) -> list[Explanation]:
        scores, row, find = self._scores, self._table.current, self.state.inventory.find
        if scores is None or row is None:
            return super().explain()
        components = [
            find(row.family, *OPTIONS["models"].kinds),
            *(find(step.name, "step") for step in row.steps),
            find(scores.metric.name, "metric"),
        ]
        method = find(scores.method, "evaluator", "criterion")
        return [
            *explain_components(*components, method),
            *super().explain(),
            Explanation("Marks", MARKS),
        ]

    def text_to_copy(self) -> str | None:
        return captions.as_tsv(self._scores, self._table.rows) if self._scores else None

    def on_lines_moved(self) -> None:
        self._update_side()

    def on_resize(self) -> None:
        self.call_after_refresh(self._change_view)

    def on_lines_selected(self) -> None:
        if self._scores and (row := self._table.current):
            self.app.push_screen(TextPage("Model", [captions.details(row, self._scores.result)]))

    def on_input_changed(self, event: Input.Changed) -> None:
        self._change_view(filter=event.value)

    def on_input_submitted(self) -> None:
        self._filter.display = bool(self._filter.value)
        self.enter()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("method", "pick", "plot"):
            return not self.state.study.score_only
        return action != "toggle_family" or self._table.is_grouped

    def action_filter(self) -> None:
        self._filter.display = True
        self._filter.focus()

    def action_unfilter(self) -> None:
        self._filter.value = ""
        self.on_input_submitted()

    def action_metric(self) -> None:
        if self._scores:
            choose_metric(self.state, self._scores).open(self._show_metric)

    def action_method(self) -> None:
        if self._scores:
            choose_method(self.state, self._scores).open(self._show_method)

    def action_order(self) -> None:
        if self._scores:
            self._change_view(order=with_next_order(self._view, self._scores.result).order)

    def action_by_family(self) -> None:
        self._change_view(by_family=not self._view.by_family, opened=None)

    def action_toggle_family(self) -> None:
        if row := self._table.current:
            family = family_of(row)
            self._change_view(opened=None if family == self._view.opened else family)

    def on_leaderboard_toggled(self) -> None:
        self.action_toggle_family()

    def action_differences(self) -> None:
        self._change_view(differences=not self._view.differences)

    def action_select_by_view(self) -> None:
        if self._scores:
            select_by(self.session, self._scores)

    @work(exclusive=True)
    async def action_pick(self) -> None:
        state, row = self.state, self._table.current
        if row is None or (compared := state.ran) is None or compared.picked_by_hand:
            return
        if state.inventory.find(row.family, "combiner"):
            self.notify("A blend needs its members. Pick one of them, or another candidate.")
            return
        try:
            alone = await self.session.ask_quick(study_of_one, compared, row.index)
        except (*JOB_ERRORS, Cancelled) as error:
            self.notify(printable(str(error)), severity="error", markup=False)
            return
        state.before_pick = compared
        self._run(alone)

    def action_unpick(self) -> None:
        if (compared := self.state.before_pick) is not None:
            self.state.before_pick = None
            self._run(compared)

    def _run(self, study: Study) -> None:
        self.session.edit(**vars(study))
        self.session.run()

    def action_plot(self) -> None:
        self._side.turn()
        self._change_view()

    def _show_metric(self, name: str) -> None:
        self._change_view(metric=name)
        add_if_new(self.session, name, "metric")

    def _show_method(self, name: str) -> None:
        self._change_view(method=name)
        add_if_new(self.session, name, "evaluator", "criterion")

    def _change_view(self, **changes: Any) -> None:
        self._view = replace(self._view, **changes)
        self.redraw()
        self._update_side(at_once=True)

    def _start_afresh(self) -> None:
        """Resets the view. Fits to generated data are listed in order, beside the true curve."""
        data = self.state.ran_data
        is_generated = bool(data and data.scatter and data.scatter.truth is not None)
        self._viewed_data, self._filter.value = self.state.study.data, ""
        self._view = (
            ViewOptions(order="plan order", by_family=False, differences=False)
            if is_generated
            else ViewOptions()
        )
        self._side.place = 0 if is_generated else None

    def _update_side(self, *, at_once: bool = False) -> None:
        is_live = self.state.phase == "running" and not at_once
        row, data = self._table.current, self.state.ran_data
        if self._scores and row:
            self._side.follow(self._scores, row, data.scatter if data else None, is_live=is_live)
        family = row and self.state.inventory.find(row.family, *OPTIONS["models"].kinds)
        about = shorten(f"{family.name}: {family.summary}", self.size.width - 2) if family else ""
        if about != str(self._about.content):
            self._about.update(plain(about), layout=False)
