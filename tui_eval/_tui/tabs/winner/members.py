"""The view of a blend's members."""

from textual.app import ComposeResult

from tui_eval._report.names import family_of, kin_of
from tui_eval._report.numbers import percent
from tui_eval._report.units import Units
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
        result, units, rows = self.result, Units.of(self.result), []
        kin = kin_of([result.candidates[index] for index, _ in self.winner.members])
        for index, weight in sorted(self.winner.members, key=lambda member: -member[1]):
            member = result.candidates[index]
            score = member.estimate(result.select_by, result.metric.name)
            rows.append(
                [
                    percent(weight),
                    bar(weight / 2),
                    units.cell(score),
                    kin[family_of(member)].name(member),
                ]
            )
        self.say("The winner averages the predictions of these models, by these weights.")
        self.query_one(TableWidget).show_rows(
            ["weight", "", f"{units.name} alone", "model"], "><><", rows
        )
