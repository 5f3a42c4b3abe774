"""The view of a blend's members."""

from textual.app import ComposeResult

from tui_eval._report.numbers import percent, value_text
from tui_eval._tui.tabs.views import View
from tui_eval._tui.widgets.table import TableWidget, bar


class MembersView(View):
    """A blend predicts the weighted mean of its members' predictions. The weights come from their
    held-out predictions. A member that is poor alone may still help, by erring on other rows.

    A single model is easier to explain. To use one, press 3, move to it and press p.

    French: mélange de modèles.
    """

    TITLE = "Members"
    QUESTION = "What is the blend made of?"

    def contents(self) -> ComposeResult:
        yield TableWidget(classes="")

    def applies(self) -> bool:
        return self.result is not None and bool(self.winner.members)

    def show_result(self) -> None:
        assert self.result is not None
        result, rows = self.result, []
        for index, weight in sorted(self.winner.members, key=lambda member: -member[1]):
            member = result.candidates[index]
            score = member.estimate(result.select_by, result.metric.name)
            rows.append([percent(weight), bar(weight / 2), value_text(score), member.label])
        self.say("")
        self.query_one(TableWidget).show_rows(
            ["weight", "", result.metric.name, "member"], "><><", rows
        )
