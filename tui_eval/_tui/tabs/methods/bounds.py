"""The Hoeffding and VC calculator."""

from dataclasses import dataclass, replace
from functools import partial

from textual.app import ComposeResult
from textual.containers import Horizontal

from tui_eval._core.explanations.figure import Axis, Figure, Mark, Series
from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.scores.bounds import hoeffding_margin, rows_needed, vc_margin
from tui_eval._report.numbers import level, percent
from tui_eval._report.sentences import confusion_source
from tui_eval._report.units import MISTAKES
from tui_eval._tui.dialogs.number import ask_number
from tui_eval._tui.explanation import Explanation, explain_components
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.tabs.views import View
from tui_eval._tui.widgets.entries import Entries, Entry

_LABELS = {
    "rows": "Rows",
    "margin": "Margin wanted",
    "dimension": "VC dimension",
    "confidence": "Confidence",
}
_ROWS_DRAWN = [10 ** (power / 8) for power in range(8, 57)]


@dataclass(frozen=True)
class _Inputs:
    rows: float = 1000
    margin: float = 0.015
    dimension: float = 3
    confidence: float = 0.95


class BoundsView(View):
    """How far can a measured error rate be from the true one, whatever the data? The margin is the
    most that the two can differ, at the confidence that you set.

    Hoeffding's margin is for one model, tested on rows that it has not seen. The VC margin is for
    the error on the training rows. It holds for every model of a family at once, and so for the one
    that you choose, but it is far wider. Both are worst cases, and much wider than the intervals in
    the other tabs.

    The VC dimension measures how flexible a family is: it is the most points that the family can
    label in every possible way. It starts as your features plus one, which is that of a linear
    classifier. Enter changes the number under the cursor.

    French: inégalité de Hoeffding, borne de Vapnik-Chervonenkis.
    """

    TITLE = "Bounds"
    QUESTION = "How far off can an error rate be, at worst?"
    KEYS = "↑↓ move · enter change"

    def contents(self) -> ComposeResult:
        self._typed: dict[str, float] = {}
        yield Horizontal(Entries(classes="inputs"), Plot())

    @property
    def _inputs(self) -> _Inputs:
        inputs = _Inputs()
        if summary := self.state.data and self.state.data.summary:
            inputs = _Inputs(rows=summary.rows, dimension=len(summary.features) + 1)
        return replace(inputs, **self._typed)

    def redraw(self) -> None:
        inputs = self._inputs
        entries = [
            Entry(label, _text(inputs, field), partial(self._edit, field))
            for field, label in _LABELS.items()
        ]
        self.query_one(Entries).show_entries(entries)
        said, figure = _sentences(inputs), _figure(inputs)
        if self.result and (gaps := _true_gaps(self.result, self.winner)):
            marked = list(zip(gaps.items(), "×△", strict=False))
            where = " and ".join(f"{_rate(gap)} on {rows} ({mark})" for (rows, gap), mark in marked)
            said += f"\nIn truth, the winner's error rate was off by {where}."
            size = self.result.data.rows
            marks = (Mark(size, 100 * gap, glyph=mark) for (_, gap), mark in marked)
            figure = replace(figure, marks=(*figure.marks, *marks))
        self.say(said)
        self.query_one(Plot).show(figure)

    def _edit(self, field: str) -> None:
        def check(value: float) -> None:
            inputs = replace(self._inputs, **{field: value})
            _sentences(inputs)
            _figure(inputs)

        def accept(value: float) -> None:
            self._typed[field] = value
            self.redraw()

        ask_number(_LABELS[field], getattr(self._inputs, field), check=check, accept=accept)

    def explain(self) -> list[Explanation]:
        find = self.state.inventory.find
        components = explain_components(find("hoeffding", "interval"), find("vc", "criterion"))
        return [*super().explain(), *components]


def _text(inputs: _Inputs, field: str) -> str:
    value = getattr(inputs, field)
    return level(value) if field in ("margin", "confidence") else f"{value:.12g}"


def _rate(share: float) -> str:
    return percent(share, 0.001)


def _true_gaps(result: Result, winner: CandidateResult) -> dict[str, float]:
    """How far its measured error rates are from the true one, for generated classes."""
    if winner.true_error is None or not result.data.classes:
        return {}
    measured = {"training rows": winner.training.get(MISTAKES)}
    if result.selected and (confusion := result.selected.confusion):
        (cleared, false_alarms), (missed, found) = confusion.counts
        wrong = false_alarms + missed
        measured[confusion_source(result)] = wrong / (wrong + cleared + found)
    return {rows: abs(e - winner.true_error) for rows, e in measured.items() if e is not None}


def _vc(rows: float, inputs: _Inputs) -> float | None:
    return vc_margin(rows, inputs.dimension, inputs.confidence) if inputs.dimension < rows else None


def _sentences(inputs: _Inputs) -> str:
    rows, margin = f"{inputs.rows:,.0f}", hoeffding_margin(inputs.rows, inputs.confidence)
    vc = "there is no bound unless the rows outnumber the VC dimension."
    if (excess := _vc(inputs.rows, inputs)) is not None:
        vc = f"on {rows} rows, the true error is at most the training error + {_rate(excess)}"
        vc += ", which says nothing, as no error rate is above 100%." if excess >= 1 else "."
    return (
        f"Hoeffding: {rows} test rows give an error rate to ±{_rate(margin)}, "
        f"{level(inputs.confidence)} of the time.\n"
        f"A margin of ±{level(inputs.margin)} needs "
        f"{rows_needed(inputs.margin, inputs.confidence):,} test rows.\nVC: {vc}"
    )


def _figure(inputs: _Inputs) -> Figure:
    def hoeffding(rows: float) -> float:
        return 100 * hoeffding_margin(rows, inputs.confidence)

    def vc(rows: float) -> float | None:
        return (margin := _vc(rows, inputs)) and 100 * margin

    return Figure(
        series=(
            Series("Hoeffding", _ROWS_DRAWN, list(map(hoeffding, _ROWS_DRAWN))),
            Series("VC", _ROWS_DRAWN, list(map(vc, _ROWS_DRAWN))),
        ),
        x=Axis("rows", log=True),
        y=Axis("margin, %", log=True),
        marks=(
            Mark(inputs.rows, hoeffding(inputs.rows), "yours", "◆"),
            Mark(inputs.rows, vc(inputs.rows), glyph="◆"),
        ),
    )
