"""A numeric target: the fitted curve, and the residuals."""

from __future__ import annotations

from textual.app import ComposeResult

from tui_eval._report.numbers import number
from tui_eval._report.sentences import confusion_source
from tui_eval._tui.jobs.winner import Residuals, residuals
from tui_eval._tui.plots.figure import Axis, Figure, Series
from tui_eval._tui.plots.model_figures import fit_figure
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.tabs.job_views import QuickView
from tui_eval._tui.tabs.views import View
from tui_eval._tui.tabs.winner.threshold import held_out_of


class FittedCurveView(View):
    """The winner, fitted on all rows, over those rows. A curve that chases single rows has too
    much variance, and one that misses their shape has too much bias. On generated data the true
    function is drawn too.

    French: courbe ajustée, compromis biais-variance.
    """

    TITLE = "Fitted curve"
    QUESTION = "What has it learnt?"

    def contents(self) -> ComposeResult:
        yield Plot()

    def applies(self) -> bool:
        data = self.state.ran_data
        return bool(self.result and data and data.scatter and self.winner.curve is not None)

    def renew(self) -> None:
        assert self.result and self.state.ran_data and self.state.ran_data.scatter
        known = self.winner.true_error
        self.say(
            "" if known is None else f"The data are generated: its true mse is {number(known)}."
        )
        self.query_one(Plot).show(fit_figure(self.result, self.winner, self.state.ran_data.scatter))


class ResidualsView(QuickView[Residuals]):
    """Each point is a row that the winner was not fitted on: its true value less its prediction,
    against that prediction. A level band around zero is what noise looks like. A bend means that
    the model misses a pattern. A funnel means that errors grow with the prediction, and that the
    logarithm of the target may be easier to predict.

    French: résidus.
    """

    TITLE = "Residuals"
    QUESTION = "Where does it miss?"

    def contents(self) -> ComposeResult:
        yield Plot()

    def applies(self) -> bool:
        held_out = held_out_of(self.result)
        return held_out is not None and not held_out.predictions.classes

    def renew(self) -> None:
        self.ask_quick(residuals, held_out_of(self.result))

    def paint(self, answer: Residuals) -> None:
        assert self.result is not None
        self.say(
            f"Half of the {confusion_source(self.result)} are within "
            f"±{number(answer.half_within, 2)}, and 95% within ±{number(answer.most_within, 2)}."
        )
        ends = (answer.predicted.min(), answer.predicted.max())
        figure = Figure(
            series=(Series("", answer.predicted, answer.residuals, joined=False),),
            guide=Series("", ends, (0, 0)),
            x=Axis("predicted"),
            y=Axis("true − predicted"),
        )
        self.query_one(Plot).show(figure)
