"""The bootstrap bias and standard error of a column's statistic."""

from collections.abc import Mapping
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from tui_eval._core.explanations.figure import Axis, Figure, Mark, Series
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.support import limits
from tui_eval._core.support.errors import InputError
from tui_eval._report.numbers import level, number, value_text
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.dialogs.number import ask_number
from tui_eval._tui.explanation import Explanation, explain_components
from tui_eval._tui.jobs.data import DataView
from tui_eval._tui.jobs.statistic import Bootstrapped, bootstrap
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.tabs.job_views import WORKING, start_fitting
from tui_eval._tui.tabs.views import View
from tui_eval._tui.widgets.entries import Entries, Entry

_STATISTIC, _COLUMN, _SECOND = "Statistic", "Column", "Second column"


class StatisticView(View):
    """A statistic, such as a column's median, would come out differently on other rows. To see by
    how much, the bootstrap computes it again on many samples, each drawn at random from your rows
    with repeats. The plot is the histogram of those values.

    The bias is their mean, less the value on your rows. The standard error is their standard
    deviation: about how far off your value may be.

    The percentile interval is the middle part of the histogram. The basic interval mirrors that
    around your value. The bca interval corrects for bias and skew, and is the one to quote.

    Rows with an empty cell are left out, and the study's groups are ignored. The second column is
    used only by a statistic of two columns, such as the correlation.

    Source: Efron and Tibshirani (1993), An Introduction to the Bootstrap.

    French: estimation bootstrap du biais et de la variance.
    """

    TITLE = "Statistic"
    QUESTION = "How far off is a statistic of these rows?"
    KEYS = "↑↓ move · enter change"
    _data: DataView | None = None
    _samples = 2000

    def contents(self) -> ComposeResult:
        self._chosen: dict[str, str] = {}
        yield Horizontal(Entries(classes="inputs"), Plot())

    def _options(self, label: str) -> Mapping[str, str]:
        if label == _STATISTIC:
            return {
                component.name: component.summary
                for component in self.state.inventory.of_kind("statistic")
            }
        columns = self.state.data.columns if self.state.data else ()
        return {column.name: column.role for column in columns if column.kind == "number"}

    def _value(self, label: str) -> str:
        options = list(self._options(label))
        if self._chosen.get(label) in options:
            return self._chosen[label]
        return options[min(label == _SECOND, len(options) - 1)]

    def redraw(self) -> None:
        is_possible = bool(self._options(_COLUMN) and self._options(_STATISTIC))
        self.set_waiting(not is_possible)
        if not is_possible:
            self._data = None
            self.say("This needs a column of numbers. Press 1 to open a file or a demo.")
        elif self._data is not self.state.data:
            self._data = self.state.data
            self._show_inputs()
            self.query_one(Plot).show("")
            self.say(
                "The bootstrap tells how much a statistic would change on other rows. "
                "Choose a statistic and a column, then press enter on Compute."
            )

    def _show_inputs(self) -> None:
        entries = [
            Entry(label, self._value(label), partial(self._choose, label))
            for label in (_STATISTIC, _COLUMN, _SECOND)
        ]
        entries.append(Entry("Samples", f"{self._samples:,}", self._ask_samples))
        self.query_one(Entries).show_entries([Entry("Compute", act=self._start), *entries])

    def _choose(self, label: str) -> None:
        def accept(value: str) -> None:
            self._chosen[label] = value
            self._start()

        if self._data is not None:
            Choice(label, self._options(label), self._value(label)).open(accept)

    def _ask_samples(self) -> None:
        def check(value: float) -> None:
            if not (value.is_integer() and 2 <= value <= limits.SPLITS):
                raise InputError(f"Give a whole number from 2 to {limits.SPLITS:,}.")

        def accept(value: float) -> None:
            self._samples = int(value)
            self._start()

        ask_number("Samples", self._samples, check=check, accept=accept)

    def _start(self) -> None:
        if self._data is not None:
            self._show_inputs()
            columns = self._value(_COLUMN), self._value(_SECOND)
            task = partial(self._compute, self._value(_STATISTIC), columns)
            start_fitting(self, task, self.say)

    async def _compute(self, statistic: str, columns: tuple[str, str]) -> None:
        plot, study, data = self.query_one(Plot), self.state.study, self._data
        plot.show("")
        self.say(WORKING)
        found = await self.session.ask(bootstrap, study, statistic, columns, self._samples)
        if data is self._data:
            self.say(_sentences(statistic, found, study.confidence))
            plot.show(_histogram(statistic, found))

    def explain(self) -> list[Explanation]:
        chosen = self._value(_STATISTIC) if self._data else ""
        return [
            *super().explain(),
            *explain_components(self.state.inventory.find(chosen, "statistic")),
        ]


def _sentences(statistic: str, found: Bootstrapped, confidence: float) -> str:
    def ends(estimate: Estimate) -> str:
        # The three often differ only in a digit that one of them alone would not support.
        if estimate.low is None:
            return f"none ({estimate.note})"
        return f"{number(estimate.low)} to {number(estimate.high)}"

    intervals = ", ".join(f"{name} {ends(each)}" for name, each in found.intervals.items())
    return (
        f"The {statistic} of {' and '.join(found.columns)} is "
        f"{value_text(found.intervals['percentile'])}.\n"
        f"On other rows it would vary by about its standard error, "
        f"{number(found.standard_error, 3)}. Its bias is {number(found.bias, 2)}.\n"
        f"{level(confidence)} intervals, by three methods: {intervals}."
    )


def _histogram(statistic: str, found: Bootstrapped) -> Figure:
    edges = [edge for edge in found.bin_edges for _ in range(2)]
    heights = [0, *(count for count in found.bin_counts for _ in range(2)), 0]
    return Figure(
        series=(Series("", edges, heights),),
        x=Axis(statistic),
        y=Axis("samples"),
        marks=(Mark(found.value, 0, "on your rows", "◆"),),
    )
