"""Each evaluator's and criterion's pick, side by side."""

from collections.abc import Mapping
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from tui_eval._core.explanations.figure import Axis, Figure, Mark, Series
from tui_eval._core.results.result import Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.study.study import Study
from tui_eval._core.support.text import counted
from tui_eval._report.names import Kin, family_of
from tui_eval._report.numbers import criterion_text, interval_text, number, value_text
from tui_eval._tui.explanation import Explanation, explain_components
from tui_eval._tui.jobs.exploring import add_every_method
from tui_eval._tui.plots.model_figures import value_axis
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.tabs.compare.grid import grids_of
from tui_eval._tui.tabs.job_views import WORKING, start_fitting
from tui_eval._tui.tabs.views import View
from tui_eval._tui.widgets.table import TableWidget


class PicksView(View):
    """Each line is an evaluator or a criterion, with the candidate that it would choose and what
    it says of that candidate. ★ marks the study's winner, and = a candidate that the data cannot
    tell from it. A criterion's value is on its own scale: compare its pick, not its number.

    On generated data the true error of each pick is known, which shows both how well a method
    chooses and how far its estimate is off.

    Press a to add every method that applies, and run again. Fits are shared, and the winner is
    still chosen as before.

    French: comparaison des méthodes de sélection de modèle.
    """

    TITLE = "Picks"
    QUESTION = "Would another method choose otherwise?"
    KEYS = "a add every method that applies"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("a", "add_every_method", "Add all")]
    _widened: Study | None = None
    _left_out: Mapping[str, str] = {}

    def contents(self) -> ComposeResult:
        yield Horizontal(TableWidget(classes=""), Plot(classes="wide-only"))

    def applies(self) -> bool:
        return not self.state.study.score_only

    def show_result(self) -> None:
        if (result := self.result) is None:
            return
        header = ["method", "  pick", result.metric.name, "interval", "true mse"]
        rows = [_line(result, method) for method in result.picks]
        columns = 5 if self.winner.true_error is not None else 4
        table = self.query_one(TableWidget)
        table.show_rows(header[:columns], "<<>>>"[:columns], [row[:columns] for row in rows])
        self.on_lines_moved()

    def redraw(self) -> None:
        self.set_waiting(self.result is None)
        if self.result is None:
            self.say(self.state.why_no_result())

    @property
    def _method(self) -> str | None:
        return list(self.result.picks)[self.query_one(TableWidget).cursor] if self.result else None

    def on_lines_moved(self) -> None:
        if (result := self.result) is None or (method := self._method) is None:
            return
        reason = _why_no_pick(result, method)
        self.say(f"{method} has no pick: {reason}." if reason else self._agreement(result))
        self.query_one(Plot).show(_figure(result, method))

    def _agreement(self, result: Result) -> str:
        picks = [result.candidates[pick] for pick in result.picks.values() if pick is not None]
        same = sum(pick is self.winner for pick in picks)
        tied = sum(pick.tied for pick in picks) - same
        agreement = f"Of {len(picks)} methods, {same} would pick the winner (★)"
        agreement += f" and {tied} one tied with it (=)." if tied else "."
        if len(result.picks) == 1:
            agreement = "The study has one method. Press a to add all the others that apply."
        if known := [row.true_error for row in result.candidates if row.true_error is not None]:
            agreement += f" The lowest true mse is {number(min(known))}."
        if left_out := self._not_added():
            agreement += f" {counted(len(left_out), 'method')} not added: ? says why."
        return agreement

    def _not_added(self) -> Mapping[str, str]:
        return self._left_out if self._widened == self.state.ran else {}

    def action_add_every_method(self) -> None:
        if self.result is not None:
            start_fitting(self, self._add_every_method, self.say)

    async def _add_every_method(self) -> None:
        self.say(WORKING)
        widened = await self.session.ask(add_every_method, self.state.study)
        study = widened.study
        self.session.edit(
            evaluators=study.evaluators, criteria=study.criteria, metrics=study.metrics
        )
        self._widened, self._left_out = self.state.study, widened.left_out
        self.session.run()

    def explain(self) -> list[Explanation]:
        component = self.state.inventory.find(self._method or "", "evaluator", "criterion")
        reasons = "\n\n".join(f"{name}: {why}" for name, why in self._not_added().items())
        not_added = [Explanation("Not added", reasons)] if reasons else []
        return [*explain_components(component), *not_added, *super().explain()]


def marked_label(result: Result, index: int) -> str:
    row = result.candidates[index]
    label = Kin([each for each in result.candidates if family_of(each) == family_of(row)]).name(row)
    return f"{'★' if row is result.winner else '=' if row.tied else ' '} {label}"


def _line(result: Result, method: str) -> list[str]:
    if (pick := result.picks[method]) is None:
        return [method, f"  none: {_why_no_pick(result, method)}", "", "", ""]
    row = result.candidates[pick]
    estimate = row.estimate(method, result.metric.name)
    cells = [value_text(estimate), interval_text(estimate)]
    if method in result.criteria:
        cells = [criterion_text(estimate), "criterion"]
    return [method, marked_label(result, pick), *cells, number(row.true_error)]


def _estimates(result: Result, method: str) -> list[Estimate]:
    return [row.estimate(method, result.metric.name) for row in result.candidates]


def _why_no_pick(result: Result, method: str) -> str | None:
    notes = (estimate.note for estimate in _estimates(result, method) if estimate.note)
    return next(notes, "it scores no candidate") if result.picks[method] is None else None


def _figure(result: Result, method: str) -> Figure:
    places = range(len(result.candidates))
    values = [estimate.value for estimate in _estimates(result, method)]
    grids = grids_of(result)
    is_one_grid = len(grids) == 1
    names = [row.family if row is grids[row.grid].members[0] else "" for row in result.candidates]
    if is_one_grid:
        kin = Kin(result.candidates)
        names = [kin.name(row).split()[-1] for row in result.candidates]
    series = [Series(method, places, values, joined=is_one_grid)]
    truths = [row.true_error for row in result.candidates]
    if any(truths) and method in result.evaluators and result.metric.name == "mse":
        series.append(Series("true", places, truths, joined=is_one_grid))
    pick = result.picks[method]
    return Figure(
        series=tuple(series),
        x=Axis(names=tuple(names)),
        y=value_axis(result.metric.name if method in result.evaluators else "", values),
        marks=() if pick is None else (Mark(pick, values[pick], "pick", "◆"),),
    )
