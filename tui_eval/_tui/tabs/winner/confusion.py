"""The confusion matrix, for any number of classes."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tui_eval._core.results.result import Confusion, Result
from tui_eval._report.sentences import confusion_source
from tui_eval._tui.plots.heat_map import Heat, HeatMap
from tui_eval._tui.tabs.views import View
from tui_eval._tui.tabs.winner.threshold import has_threshold, held_out_of
from tui_eval._tui.text import shorten


def _confusion(result: Result | None) -> Confusion | None:
    """The confusion matrix, or `None` if there is none or the threshold's view shows it."""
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

    def show_result(self) -> None:
        self.action_move(-self._code)

    def action_move(self, steps: int) -> None:
        if self.result is None or (confusion := _confusion(self.result)) is None:
            return
        labels, counts = confusion.labels, [list(map(round, row)) for row in confusion.counts]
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
