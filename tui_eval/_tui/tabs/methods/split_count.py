"""The pick and its interval against the number of folds, or of bootstrap samples."""

from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.containers import Container

from tui_eval._core.explanations.figure import Axis, Figure
from tui_eval._core.support.text import counted
from tui_eval._engine.explore.findings import SplitCountPoint
from tui_eval._report.grids import estimate_series
from tui_eval._report.names import method_name
from tui_eval._report.units import Units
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
        units, evaluator = Units.of(self.result), method_name(self.result, findings[0].evaluator)
        rows = [
            [
                f"{point.count:,}",
                marked_label(self.result, point.winner),
                *units.texts(point.estimate),
            ]
            for point in findings
        ]
        self.query_one(TableWidget).show_rows(
            [self.OPTION, "  its pick", units.name, "interval"], "><>>", rows
        )
        counts = [point.count for point in findings]
        estimates = [units.of_estimate(point.estimate) for point in findings]
        series = estimate_series("of the pick", counts, estimates)
        figure = Figure(series=(series,), x=Axis(self.OPTION, log=True), y=Axis(units.name))
        self.query_one(Plot).show(figure)
        picks = counted(len({point.winner for point in findings}), "different model")
        if all(point.winner == findings[0].winner for point in findings):
            picks = "the same model"
        return f"With up to {counts[-1]:,} {self.OPTION}, {evaluator} picks {picks}."


class FoldsView(_SplitCountView):
    """Cross-validation cuts the rows into folds, and tests on each with a model trained on the
    others. With few folds, each model trains on fewer rows, so its error looks worse than it is,
    and simple models are favoured. From five or ten folds on, little should change.

    ★ marks the study's winner, and = a model that may be just as good.

    French: choix du nombre de blocs.
    """

    TITLE = "Folds"
    QUESTION = "Does the number of folds matter?"
    HOW_TO_START = (
        "Cross-validation cuts the rows into folds, and tests on each in turn. "
        "Press enter here to choose again with more and more folds."
    )
    OPTION = "folds"


class SamplesView(_SplitCountView):
    """A bootstrap sample is drawn at random from your rows, and may hold a row several times. More
    samples steady the estimate and the pick. They add no new rows, so the interval soon stops
    narrowing. Once the pick no longer changes, there are enough: press s to stop.

    ★ marks the study's winner, and = a model that may be just as good.

    French: choix du nombre d'échantillons bootstrap.
    """

    TITLE = "Samples"
    QUESTION = "How many bootstrap samples are enough?"
    HOW_TO_START = (
        "The bootstrap trains on rows drawn at random from yours, with repeats. "
        "Press enter here to choose again with more and more such samples."
    )
    OPTION = "samples"
