"""The fitted curve of a regression on one feature, or of generated classes."""

from textual.app import ComposeResult

from tui_eval._report.units import units_of_truth
from tui_eval._tui.plots.model_figures import fit_figure
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.tabs.views import View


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

    def show_result(self) -> None:
        assert self.result and self.state.ran_data and self.state.ran_data.scatter
        units = units_of_truth(self.result)
        known = self.winner.true_error
        truth = f"The data are generated: its true error is {units.exact(known)} ({units.name})."
        self.say("" if known is None else truth)
        self.query_one(Plot).show(fit_figure(self.result, self.winner, self.state.ran_data.scatter))
