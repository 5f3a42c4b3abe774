"""Any number of classes: the confusion matrix, and each class against the rest."""

from __future__ import annotations

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from tui_eval._core.result import Confusion, Result
from tui_eval._report.numbers import percent
from tui_eval._report.sentences import confusion_source
from tui_eval._tui.explanation import Explanation, explain_components
from tui_eval._tui.jobs.winner import ByClass, by_class
from tui_eval._tui.plots.heat_map import Heat, HeatMap
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.tabs.job_views import QuickView
from tui_eval._tui.tabs.views import View
from tui_eval._tui.tabs.winner.roc import roc_figure
from tui_eval._tui.tabs.winner.threshold import has_threshold, held_out_of
from tui_eval._tui.text import shorten
from tui_eval._tui.widgets.table import Table

_COLUMNS = {
    "sensitivity": "sens.",
    "specificity": "spec.",
    "harmonic-mean": "harm.",
    "precision": "prec.",
}


def _confusion(result: Result | None) -> Confusion | None:
    """`None` too where the threshold's view shows it."""
    held_out = held_out_of(result)
    if result is None or result.selected is None or held_out is None or has_threshold(held_out):
        return None
    return result.selected.confusion


class ConfusionView(View):
    """Each line is a true class, and each column what the winner called those rows when it was not
    fitted on them. The diagonal is right, and all else is a mistake. The shade is the share of the
    line. Up and down step through the classes.

    French: matrice de confusion.
    """

    TITLE = "Confusion"
    QUESTION = "Which classes does it confuse?"
    KEYS = "↑↓ class"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", "Previous class", show=False),
        Binding("down,j", "move(1)", "Next class", show=False),
    ]
    _code = 0

    def contents(self) -> ComposeResult:
        yield HeatMap()

    def applies(self) -> bool:
        return _confusion(self.result) is not None

    def renew(self) -> None:
        self.action_move(-self._code)

    def action_move(self, steps: int) -> None:
        if self.result is None or (confusion := _confusion(self.result)) is None:
            return
        labels, counts = confusion.labels, confusion.counts
        self._code = code = (self._code + steps) % len(labels)
        names = [f'"{shorten(label, 16)}"' for label in labels]
        mistakes = [(n, other) for other, n in enumerate(counts[code]) if n and other != code]
        worst = [f"{n:,} called {names[other]}" for n, other in sorted(mistakes, reverse=True)[:2]]
        right = f"{counts[code][code]:,} of {sum(counts[code]):,} {confusion_source(self.result)}"
        self.say(f"{names[code]}: {', '.join([f'{right} right', *worst])}.")
        heat = Heat(
            [[n / sum(row) if n else None for n in row] for row in counts],
            labels,
            labels,
            row_label="true",
            column_label="called",
            texts=[[str(n) if n else "·" for n in row] for row in counts],
            cursor=(code, code),
            are_shares=True,
        )
        self.query_one(HeatMap).show(heat)


class ClassesView(QuickView[ByClass]):
    """Each class in turn is taken as positive, against all the others together: its sensitivity,
    its specificity, their harmonic mean, and its precision. The ROC curve is that of the class
    under the cursor, and the diamond is where the winner stands.

    French: chaque classe contre les autres.
    """

    TITLE = "Classes"
    QUESTION = "How well does it find each class?"
    KEYS = "↑↓ class"

    def contents(self) -> ComposeResult:
        yield Horizontal(Table(classes="by-class"), Plot())

    def applies(self) -> bool:
        return _confusion(self.result) is not None

    def renew(self) -> None:
        self.ask_quick(by_class, held_out_of(self.result))

    def paint(self, answer: ByClass) -> None:
        assert self.result is not None
        self.say("")
        table, figures = self.query_one(Table), answer.figures
        rows = [
            [label, *(percent(float(figures[name][code]), margin=0.001) for name in _COLUMNS)]
            for code, label in enumerate(self.result.data.classes)
        ]
        table.show_rows(["class", *_COLUMNS.values()], "<>>>>", rows)
        standing = (figures[name][table.cursor] for name in ("sensitivity", "specificity"))
        self.query_one(Plot).show(
            roc_figure(answer.rocs[table.cursor], *standing)
            if answer.rocs
            else "This model gives only labels, so it has no ROC curve or threshold."
        )

    def on_lines_moved(self) -> None:
        if self.answer is not None:
            self.paint(self.answer)

    def explain(self) -> list[Explanation]:
        metrics = (self.state.inventory.find(name, "metric") for name in (*_COLUMNS, "auc"))
        return [*super().explain(), *explain_components(*metrics)]
