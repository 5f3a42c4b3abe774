"""Views of a fitted model's `Facts.extras`, such as an ensemble's error by members."""

from __future__ import annotations

from typing import TYPE_CHECKING

from textual.app import ComposeResult

from tui_eval._core.explanations.figure import Axis, Figure, Series
from tui_eval._core.support.text import counted
from tui_eval._report.numbers import number
from tui_eval._tui.jobs.winner import HeavyRow, heaviest_rows
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.tabs.job_views import QuickView
from tui_eval._tui.tabs.views import View
from tui_eval._tui.widgets.table import TableWidget, bar

if TYPE_CHECKING:
    from tui_eval._core.support.arrays import Floats

_ROW_WEIGHTS = "row weights"


class ExtrasView(View):
    """What the winner reports of its fit on all rows. Up and down choose the series to draw.

    Bagging gives its out-of-bag error: each row is predicted by the members that did not draw it.
    Once that curve is level, more members change nothing. Boosting gives its training error, which
    keeps falling even while it overfits, and the weight of each member's vote. A plugin's model
    can report anything else, under its own title.

    French: erreur hors sac, poids des votes.
    """

    TITLE = "Details"
    QUESTION = "What does the model report?"
    KEYS = "↑↓ series"

    def contents(self) -> ComposeResult:
        yield TableWidget(classes="above-plot")
        yield Plot()

    def applies(self) -> bool:
        return self.result is not None and bool(self._extras())

    def _extras(self) -> list[tuple[str, Floats]]:
        """The winner's extras, with the series before the single numbers."""
        extras = self.winner.extras.items()
        shown = [(title, v.ravel()) for title, v in extras if title != _ROW_WEIGHTS and v.size]
        return sorted(shown, key=lambda extra: len(extra[1]) == 1)

    def show_result(self) -> None:
        self.say("")
        rows = [
            [title, f"{len(values):,}", number(float(values[0])), number(float(values[-1]))]
            for title, values in self._extras()
        ]
        self.query_one(TableWidget).show_rows(["", "values", "first", "last"], "<>>>", rows)
        self.on_lines_moved()

    def on_lines_moved(self) -> None:
        if not self.applies():
            return
        title, values = self._extras()[self.query_one(TableWidget).cursor]
        is_ensemble = self.state.inventory.find(self.winner.family, "ensemble") is not None
        figure = Figure(
            series=(Series("", range(1, len(values) + 1), values),),
            x=Axis("members" if is_ensemble else "place"),
            y=Axis(title),
        )
        self.query_one(Plot).show(figure if len(values) > 1 else "One number: nothing to draw.")


class HeaviestRowsView(QuickView[list[HeavyRow]]):
    """Boosting adds weight to a row each time that a member gets it wrong. The heaviest rows at the
    end are the hardest ones: look them up in the file, as they are often mislabelled or unusual.
    Rows count from 1, after the header.

    French: poids des exemples.
    """

    TITLE = "Heaviest rows"
    QUESTION = "Which rows were hardest?"

    def contents(self) -> ComposeResult:
        yield TableWidget(classes="")

    def applies(self) -> bool:
        return self.result is not None and _ROW_WEIGHTS in self.winner.extras

    def show_result(self) -> None:
        weights = self.winner.extras[_ROW_WEIGHTS].ravel()
        self.ask_quick(heaviest_rows, self.state.ran, self.state.fingerprint, weights)

    def paint(self, answer: list[HeavyRow]) -> None:
        assert self.result is not None
        self.say(f"The {counted(len(answer), 'heaviest row')}: check them for wrong values.")
        rows = [
            [
                f"{row.position + 1:,}",
                row.target if isinstance(row.target, str) else number(row.target),
                f"{number(row.times_average, 2)} × average",
                bar(row.times_average / answer[0].times_average),
            ]
            for row in answer
        ]
        header = ["row", self.result.data.target, "weight", ""]
        self.query_one(TableWidget).show_rows(header, "><><", rows)
