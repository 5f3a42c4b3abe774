"""How often each candidate wins over new splits."""

from typing import Any

from textual.app import ComposeResult

from tui_eval._core.support.text import counted
from tui_eval._engine.explore.findings import Wins
from tui_eval._report.units import Units
from tui_eval._tui.jobs.exploring import count_wins
from tui_eval._tui.tabs.job_views import SlowView
from tui_eval._tui.tabs.methods.picks import marked_label
from tui_eval._tui.widgets.table import TableWidget, bar


class ReshuffleView(SlowView[Wins]):
    """The rows are split at random into parts to train on and parts to test on. Here the choice is
    made again 20 times, with new splits of the same rows. Each line is a model that won at least
    once, with its mean score and its lowest and highest. ★ marks the study's winner, and = a model
    that may be just as good.

    These ranges show only the luck of the splits. The interval in Compare is wider, as it also
    counts the luck of having these rows. If many models win, add repeats to the evaluator in the
    Plan tab: that steadies the choice.

    French: stabilité de la sélection.
    """

    TITLE = "Reshuffle"
    QUESTION = "Was the winner lucky in its splits?"
    HOW_TO_START = (
        "Press enter here to split the same rows in 20 new ways, and count each model's wins."
    )

    def contents(self) -> ComposeResult:
        yield TableWidget(classes="")

    def job(self) -> tuple[Any, ...]:
        assert self.result is not None
        return count_wins, self.state.ran, self.state.fingerprint, len(self.result.candidates)

    def paint(self, findings: list[Wins]) -> str:
        assert self.result is not None
        tally, units = findings[-1], Units.of(self.result)
        rows = [
            [
                marked_label(self.result, each.candidate),
                str(each.wins),
                bar(each.wins / tally.planned),
                units.texts(each.score)[0],
                units.texts(each.score)[1] if tally.rounds > 1 else "",
            ]
            for each in tally.contenders
        ]
        header = ["  model", "wins", "", units.name, "range"]
        self.query_one(TableWidget).show_rows(header, "<><>>", rows)
        own = sum(each.wins for each in tally.contenders if each.candidate == self.winner.index)
        return f"The winner (★) wins again on {own} of {counted(tally.rounds, 'new split')}."
