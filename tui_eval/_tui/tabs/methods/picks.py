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
from tui_eval._report.names import Kin, family_of, method_name
from tui_eval._report.numbers import criterion_text
from tui_eval._report.units import Units, units_of_truth
from tui_eval._tui.explanation import Explanation, explain_components
from tui_eval._tui.jobs.exploring import add_every_method
from tui_eval._tui.plots.model_figures import value_axis
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.tabs.compare.grid import grids_of
from tui_eval._tui.tabs.job_views import WORKING, start_fitting
from tui_eval._tui.tabs.views import View
from tui_eval._tui.widgets.table import TableWidget


class PicksView(View):
    """Each line is a method of choosing, with the model that it picks and the score that it gives
    that model. ★ marks the study's winner, and = a model that may be just as good.

    An evaluator, such as kfold, estimates the error on new rows. A criterion, such as aic, adds a
    penalty for complexity to the training error. Its number has a scale of its own, so compare only
    its pick.

    Press a to add every method that applies, and run again. The winner is still chosen as before.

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
        truth = f"true {units_of_truth(result).name}"
        header = ["method", "  its pick", Units.of(result).name, "interval", truth]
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
        agreement += f", and {tied} a model that may be just as good (=)." if tied else "."
        if len(result.picks) == 1:
            name = method_name(result, method := result.select_by)
            only = method if name == method else f"{method} ({name})"
            agreement = f"Only {only} has chosen so far. Press a for the others' picks."
        if known := [row.true_error for row in result.candidates if row.true_error is not None]:
            lowest = units_of_truth(result).exact(min(known))
            agreement += f" The best model's true error is {lowest}."
            agreement += " This is one sample: Contest judges the methods over 200."
        if left_out := self._not_added():
            agreement += f" {counted(len(left_out), 'method')} cannot be used here: ? says why."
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
    cells = list(Units.of(result).texts(estimate))
    if method in result.criteria:
        cells = [criterion_text(estimate), "(own scale)"]
    return [
        method,
        marked_label(result, pick),
        *cells,
        units_of_truth(result).exact(row.true_error),
    ]


def _estimates(result: Result, method: str) -> list[Estimate]:
    return [row.estimate(method, result.metric.name) for row in result.candidates]


def _why_no_pick(result: Result, method: str) -> str | None:
    notes = (estimate.note for estimate in _estimates(result, method) if estimate.note)
    return next(notes, "it can score none of the models") if result.picks[method] is None else None


def _figure(result: Result, method: str) -> Figure:
    places = range(len(result.candidates))
    units, is_evaluator = Units.of(result), method in result.evaluators
    values = [estimate.value for estimate in _estimates(result, method)]
    values = list(map(units.of_value, values)) if is_evaluator else values
    grids = grids_of(result)
    is_one_grid = len(grids) == 1
    names = [row.family if row is grids[row.grid].members[0] else "" for row in result.candidates]
    if is_one_grid:
        kin = Kin(result.candidates)
        names = [kin.name(row).split()[-1] for row in result.candidates]
    series = [Series(method, places, values, joined=is_one_grid)]
    truths = [units.of_value(row.true_error) for row in result.candidates]
    if any(truths) and is_evaluator and result.metric.name == units_of_truth(result).metric.name:
        series.append(Series("true", places, truths, joined=is_one_grid))
    pick = result.picks[method]
    return Figure(
        series=tuple(series),
        x=Axis(names=tuple(names)),
        y=value_axis(units.name if is_evaluator else "", values),
        marks=() if pick is None else (Mark(pick, values[pick], "pick", "◆"),),
    )
