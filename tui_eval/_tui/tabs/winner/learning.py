"""The learning curve."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from textual.app import ComposeResult

from tui_eval._core.text import counted
from tui_eval._engine.explore.findings import LearningPoint
from tui_eval._report.numbers import value_text
from tui_eval._tui.jobs.exploring import trace_learning
from tui_eval._tui.plots.figure import Axis, Figure, Series
from tui_eval._tui.plots.model_figures import estimate_series, value_axis
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.tabs.job_views import SlowView

_ROWS_DRAWN_UNASKED = 10_000


class LearningView(SlowView[LearningPoint]):
    """The winner, fitted on ever more rows of each of ten folds and tested on the same held-out
    rows. If the held-out score still improves at the right, more rows would help. If it has met the
    training score, only a richer model or better features would. Groups stay whole, and a
    time-ordered study trains on the latest rows before each test block.

    Its options stay those that won on all rows, so it is a little too good at the right, and may be
    too poor at the left.

    French: courbe d'apprentissage.
    """

    TITLE = "Learning curve"
    QUESTION = "Would more rows help?"
    INVITATION = "Press enter here to fit the winner on ever more rows."

    def contents(self) -> ComposeResult:
        yield Plot()

    def applies(self) -> bool:
        return self.result is not None

    def renew(self) -> None:
        super().renew()
        if self.result and self.result.data.rows <= _ROWS_DRAWN_UNASKED and self.is_child_free:
            self.action_start()

    def job(self) -> tuple[Any, ...]:
        return trace_learning, self.state.ran, self.winner.index

    def paint(self, findings: list[LearningPoint]) -> str:
        assert self.result is not None
        rows, metric = [point.rows for point in findings], self.result.metric.name
        held_out = estimate_series("held out", rows, [point.held_out for point in findings])
        training = Series("training", rows, [point.training for point in findings])
        last = findings[-1]
        # The intervals at the smallest sizes are so wide that they would flatten the curve.
        ends = (*held_out.y, *training.y, last.held_out.low, last.held_out.high)
        known = [value for value in ends if value is not None]
        limits = (min(known, default=None), max(known, default=None))
        x, y = Axis("training rows"), replace(value_axis(metric, held_out.y), limits=limits)
        self.query_one(Plot).show(Figure(series=(held_out, training), x=x, y=y))
        half = min(findings, key=lambda point: abs(point.rows - last.rows / 2))
        if half is last:
            return ""
        return (
            f"From {counted(round(half.rows), 'row')} to {last.rows:,.0f}, {metric} goes from "
            f"{value_text(half.held_out)} to {value_text(last.held_out)}."
        )
