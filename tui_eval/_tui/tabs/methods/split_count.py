"""The pick and its interval against the number of folds, or of bootstrap samples."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.containers import Container

from tui_eval._core.explanations.figure import Axis, Figure
from tui_eval._core.support.text import counted
from tui_eval._engine.explore.findings import SplitCountPoint
from tui_eval._report.grids import estimate_series
from tui_eval._report.numbers import interval_text, value_text
from tui_eval._tui.jobs.exploring import trace_split_count
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.tabs.job_views import SlowView
from tui_eval._tui.tabs.methods.picks import marked_label
from tui_eval._tui.widgets.table import TableWidget


class _SplitCountView(SlowView[SplitCountPoint]):
    OPTION: ClassVar[str]

    def contents(self) -> ComposeResult:
        yield Container(TableWidget(classes="above-plot"), Plot(), classes="beside-when-wide")

    def job(self) -> tuple[Any, ...]:
        assert self.result is not None
        state, candidates = self.state, len(self.result.candidates)
        return trace_split_count, state.ran, state.fingerprint, candidates, self.OPTION

    def paint(self, findings: list[SplitCountPoint]) -> str:
        assert self.result is not None
        metric, evaluator = self.result.metric.name, findings[0].evaluator
        rows = [
            [
                f"{point.count:,}",
                marked_label(self.result, point.winner),
                value_text(point.estimate),
                interval_text(point.estimate),
            ]
            for point in findings
        ]
        self.query_one(TableWidget).show_rows(
            [self.OPTION, "  pick", metric, "interval"], "><>>", rows
        )
        counts = [point.count for point in findings]
        series = estimate_series("of the pick", counts, [point.estimate for point in findings])
        figure = Figure(series=(series,), x=Axis(self.OPTION, log=True), y=Axis(metric))
        self.query_one(Plot).show(figure)
        picks = counted(len({point.winner for point in findings}), "different candidate")
        if all(point.winner == findings[0].winner for point in findings):
            picks = "the same candidate"
        return f"Up to {counts[-1]:,} {self.OPTION}, {evaluator} picks {picks}."


class FoldsView(_SplitCountView):
    """The selection is made again with ever more folds. With few, each fit has fewer rows, so the
    estimate is pessimistic and may favour simpler models. From five or ten on, little should
    change. ★ marks the study's winner, and = a candidate tied with it.

    French: choix du nombre de blocs.
    """

    TITLE = "Folds"
    QUESTION = "Does the number of folds matter?"
    HOW_TO_START = "Press enter here to select again with ever more folds."
    OPTION = "folds"


class SamplesView(_SplitCountView):
    """The selection is made again with ever more bootstrap samples. They steady the estimate and
    the pick, but add no rows, so the interval stops narrowing. Once the pick keeps still, there
    are enough: press s to stop. ★ marks the study's winner, and = a candidate tied with it.

    French: choix du nombre d'échantillons bootstrap.
    """

    TITLE = "Samples"
    QUESTION = "How many bootstrap samples are enough?"
    HOW_TO_START = "Press enter here to select again with ever more bootstrap samples."
    OPTION = "samples"
