"""Each method of choosing, judged against the truth over many fresh samples."""

from typing import Any

from textual.app import ComposeResult

from tui_eval._core.support.text import counted
from tui_eval._engine.explore.findings import Contest, MethodRecord
from tui_eval._report.numbers import level
from tui_eval._tui.explanation import Explanation, explain_components
from tui_eval._tui.jobs.exploring import judge_methods
from tui_eval._tui.tabs.job_views import SlowView
from tui_eval._tui.widgets.table import TableWidget, bar

_BAR_SHARE = 0.6  # Of a full bar, so that the table fits in 80 columns.


class ContestView(SlowView[Contest]):
    """One sample can flatter any method. Here every method chooses among the study's models on each
    of 200 fresh samples, and its pick is judged against the truth. The worst method is at the top.

    The true error is that of the method's pick, averaged over the samples. The bar shows how far
    it is above that of the best model of each sample, which only the truth can tell.

    The bias is the method's own estimate of that error, less the true one, on average. Below zero,
    the method promises too much. The spread is the standard deviation of that miss. "Holds" is how
    often the method's interval contains the true error. A criterion, such as aic, only ranks the
    models, so it has none of these three.

    The fits are what one choice costs, were every model fitted from scratch. A bootstrap that is
    not part of the study draws 50 samples. Blends take no part.

    French: biais et variance d'un estimateur du risque, taux de couverture.
    """

    TITLE = "Contest"
    QUESTION = "Which method of choosing a model is best?"
    HOW_TO_START = (
        "Press enter here to draw 200 fresh samples. On each one, every method picks a model, "
        "and that pick is judged by its true error."
    )
    _methods: tuple[MethodRecord, ...] = ()

    def contents(self) -> ComposeResult:
        yield TableWidget(classes="")

    def applies(self) -> bool:
        return self.state.knows_truth

    def job(self) -> tuple[Any, ...]:
        assert self.result is not None
        return judge_methods, self.state.ran, self.state.fingerprint, len(self.result.candidates)

    def paint(self, findings: list[Contest]) -> str:
        assert self.result is not None
        contest, is_rate = findings[-1], bool(self.result.data.classes)
        self._methods = contest.methods
        worst, best = contest.methods[0], contest.methods[-1]
        most = (worst.true_error - contest.lowest) or 1

        def figure(value: float | None, sign: str = "") -> str:
            return "" if value is None else format(value, sign + (".1%" if is_rate else ".3f"))

        rows = [
            [
                each.method + "*" * (each.samples < contest.samples),
                figure(each.true_error),
                bar(_BAR_SHARE * (each.true_error - contest.lowest) / most),
                figure(each.bias, "+"),
                figure(each.spread),
                "" if each.coverage is None else f"{each.coverage:.0%}",
                f"{each.fits:,}",
            ]
            for each in contest.methods
        ]
        header = ["method", "true error", "above best", "bias", "spread", "holds", "fits"]
        self.query_one(TableWidget).show_rows(header, "<><>>>>", rows)
        if contest.samples < contest.planned:
            return f"Partial: {contest.samples} of {contest.planned} samples, so it may change."
        lacking = any(each.samples < contest.samples for each in contest.methods)
        return (
            f"Over {counted(contest.samples, 'fresh sample')}, {worst.method} chooses worst "
            f"(true {'error' if is_rate else 'rmse'} {figure(worst.true_error)}), and "
            f"{best.method} best ({figure(best.true_error)}). A bias below 0 is too hopeful, and "
            "spread is its scatter. Holds is how often the interval is right: "
            f"{level(self.result.confidence)} is ideal."
            f"{' * had no pick on some samples.' * lacking}\n"
            "Try next: press ← to change the rows or the noise. ? explains each method."
        )

    def explain(self) -> list[Explanation]:
        if not self._methods or self.has_class("-waiting"):
            return super().explain()
        method = self._methods[self.query_one(TableWidget).cursor].method
        component = self.state.inventory.find(method, "evaluator", "criterion")
        return [*super().explain(), *explain_components(component)]
