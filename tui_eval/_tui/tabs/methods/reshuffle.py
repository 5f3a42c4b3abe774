"""How often each candidate wins over new splits."""

from typing import Any

from textual.app import ComposeResult

from tui_eval._core.support.text import counted
from tui_eval._engine.explore.findings import Wins
from tui_eval._report.numbers import interval_text, value_text
from tui_eval._tui.jobs.exploring import count_wins
from tui_eval._tui.tabs.job_views import SlowView
from tui_eval._tui.tabs.methods.picks import marked_label
from tui_eval._tui.widgets.table import TableWidget, bar


class ReshuffleView(SlowView[Wins]):
    """The whole selection is made again, many times, on new splits of the same rows. Each line is
    a candidate that won at least once, with its mean score and the range of its scores. ★ marks
    the study's winner, and = a candidate tied with it.

    The range shows only the luck of the splits. It is narrower than the interval, which also counts
    the luck of having drawn these rows. If the wins are spread, repeats steady the choice.

    French: stabilité de la sélection.
    """

    TITLE = "Reshuffle"
    QUESTION = "Was the winner lucky in its splits?"
    HOW_TO_START = (
        "Press enter here to select again on new splits, and count each candidate's wins."
    )

    def contents(self) -> ComposeResult:
        yield TableWidget(classes="")

    def job(self) -> tuple[Any, ...]:
        assert self.result is not None
        return count_wins, self.state.ran, self.state.fingerprint, len(self.result.candidates)

    def paint(self, findings: list[Wins]) -> str:
        assert self.result is not None
        tally = findings[-1]
        rows = [
            [
                marked_label(self.result, each.candidate),
                str(each.wins),
                bar(each.wins / tally.planned),
                value_text(each.score),
                interval_text(each.score) if tally.rounds > 1 else "",
            ]
            for each in tally.contenders
        ]
        header = ["  candidate", "wins", "", self.result.metric.name, "range"]
        self.query_one(TableWidget).show_rows(header, "<><>>", rows)
        own = sum(each.wins for each in tally.contenders if each.candidate == self.winner.index)
        return f"The winner (★) wins {own} of {counted(tally.rounds, 'reshuffle')}."
