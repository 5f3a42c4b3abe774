"""The winner's confusion matrix as it was measured, beside the true one."""

from textual.app import ComposeResult

from tui_eval._engine.explore.true_confusion import true_confusion
from tui_eval._report.numbers import percent
from tui_eval._report.sentences import confusion_source
from tui_eval._tui.tabs.views import View
from tui_eval._tui.widgets.table import TableWidget


class TrueConfusionView(View):
    """A confusion matrix counts the rows of each true class by the class that the model predicts.
    The measured shares come from rows that the model was not fitted on. The true shares are those
    that the winner, fitted on all rows, would give on endless new ones.

    The two differ by the luck of the sample, and come closer with more rows.

    French: matrice de confusion.
    """

    TITLE = "Confusion"
    QUESTION = "Is the confusion matrix true?"

    def contents(self) -> ComposeResult:
        yield TableWidget(classes="")

    def applies(self) -> bool:
        selected = self.result.selected if self.result else None
        return bool(selected and selected.confusion) and self.winner.true_error is not None

    def show_result(self) -> None:
        result, data, called = self.result, self.state.ran_data, self.winner.curve
        assert result and result.selected and result.selected.confusion
        measured = result.selected.confusion
        assert data and data.scatter and data.scatter.truth is not None and called is not None
        truly, total = true_confusion(called, data.scatter.truth), sum(map(sum, measured.counts))
        rows = [
            [
                f'"{label}"',
                f'"{guess}"',
                "right" if label == guess else "wrong",
                f"{count:,.0f}",
                percent(count / total, 0.001),
                percent(share, 0.001),
            ]
            for label, counts, shares in zip(measured.labels, measured.counts, truly, strict=True)
            for guess, count, share in zip(measured.labels, counts, shares, strict=True)
        ]
        header = ["class", "predicted", "", "rows", "measured share", "true share"]
        self.query_one(TableWidget).show_rows(header, "<<<>>>", rows)
        self.say(
            f"The winner's right and wrong answers on {total:,.0f} {confusion_source(result)}, "
            "beside the shares that it would have on endless new rows.\n"
            "Try next: set Rows to 1000 in the Lesson view, and watch the two come closer."
        )
