"""Two classes: the confusion matrix and the ROC curve, at a threshold that moves."""

from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Static

from tui_eval._core.explanations.figure import Axis, Figure, Mark, Series
from tui_eval._core.results.result import Result
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.support.errors import InputError
from tui_eval._report.numbers import number, percent
from tui_eval._report.sentences import confusion_source
from tui_eval._tui.dialogs.number import read_share
from tui_eval._tui.dialogs.prompt import Prompt
from tui_eval._tui.explanation import Explanation, explain_components
from tui_eval._tui.jobs.winner import FIGURES, ByThreshold, RocCurve, by_threshold
from tui_eval._tui.plots.plot import Plot
from tui_eval._tui.tabs.job_views import QuickView
from tui_eval._tui.text import shorten
from tui_eval._tui.widgets.table import aligned, column_widths

_WIDTH = 33
_TARGET_HINT = (
    "Which share of the positive rows must be found? Every model gets the threshold that "
    "reaches it, the study runs again, and the final estimate accounts for the tuning."
)


def held_out_of(result: Result | None) -> PredictionSet | None:
    return result.selected.held_out if result and result.selected else None


def has_threshold(held_out: PredictionSet) -> bool:
    return held_out.predictions.positive is not None and held_out.output != "labels"


class ThresholdView(QuickView[ByThreshold]):
    """A row is called positive when its predicted probability reaches the threshold. Lower it to
    find more of the positives, at the price of more false alarms. The ROC curve shows that trade at
    every threshold: the diagonal is guessing, and the diamond is where you are. All of it comes
    from predictions for rows that the model was not fitted on.

    Up and down move the threshold, Page Up and Page Down move it faster, and Home goes back to the
    study's. That changes only this view. Press a to adopt it: the study runs again with it, and
    the saved model uses it.

    To reach a sensitivity, press t instead. The threshold is then tuned as part of the selection,
    so the final estimate accounts for it, which it cannot do for one picked by eye.

    French: seuil de décision, matrice de confusion, courbe ROC.
    """

    TITLE = "Threshold"
    QUESTION = "Which mistakes does it make?"
    KEYS = "↑↓ move threshold · a use it · t target a sensitivity"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(1)", "Raise the threshold", show=False),
        Binding("down,j", "move(-1)", "Lower the threshold", show=False),
        Binding("pageup", "move(10)", show=False),
        Binding("pagedown", "move(-10)", show=False),
        Binding("home", "go_back", "Back to the study's threshold", show=False),
        Binding("a", "adopt", "Adopt this threshold", show=False),
        Binding("t", "target", "Target a sensitivity", show=False),
    ]
    _moved = 0
    """How many stops the user has moved from the study's threshold."""

    def contents(self) -> ComposeResult:
        yield Horizontal(Static(id="outcomes"), Plot())

    def applies(self) -> bool:
        held_out = held_out_of(self.result)
        return held_out is not None and has_threshold(held_out)

    def show_result(self) -> None:
        self._moved = 0
        self.ask_quick(by_threshold, held_out_of(self.result))

    def paint(self, answer: ByThreshold) -> None:
        assert self.result is not None
        place = answer.stops.own + self._moved
        at_place = {name: float(values[place]) for name, values in answer.figures.items()}
        is_on_test_rows = self._moved and confusion_source(self.result).endswith("test rows")
        self.say("Picking by eye would spoil the test rows. Press t." if is_on_test_rows else "")
        self.query_one("#outcomes", Static).update(self._outcomes(answer, place, at_place))
        roc = _roc_figure(answer.roc, at_place["sensitivity"], at_place["specificity"])
        self.query_one(Plot).show(roc)

    def _outcomes(self, answer: ByThreshold, place: int, figures: dict[str, float]) -> Text:
        assert self.result is not None
        positive = self.result.data.positive or ""
        (negative,) = set(self.result.data.classes) - {positive}
        (cleared, false_alarms), (missed, found) = answer.stops.outcomes[place].tolist()
        matrix = [
            ["true \\ called", positive, negative],
            [positive, f"{found:,.0f}", f"{missed:,.0f}"],
            [negative, f"{false_alarms:,.0f}", f"{cleared:,.0f}"],
        ]
        widths = column_widths(matrix, "<>>", _WIDTH)
        header, *counts = (aligned(row, widths, "<>>") for row in matrix)
        threshold = number(float(answer.stops.thresholds[place]))
        heading = f"Threshold {threshold} ({'not in use' if self._moved else 'in use'})"
        if self.winner.threshold is None and not self._moved:
            heading = "The model's own threshold"
        rows = cleared + false_alarms + missed + found
        lines = [
            Text(heading, "bold"),
            Text(header, "underline"),
            *map(Text, counts),
            Text(f"on {rows:,.0f} {confusion_source(self.result)}", "dim"),
        ]
        among = {"sensitivity": f'of "{positive}"', "specificity": f'of "{negative}"'}
        for name, value in figures.items():
            line = f"{name:<14}{percent(value):>6} {among.get(name, '')}"
            lines.append(Text(shorten(line, _WIDTH)))
        return Text("\n").join(lines)

    def action_move(self, steps: int) -> None:
        if self.answer is not None:
            own, last = self.answer.stops.own, len(self.answer.stops.thresholds) - 1
            self._moved = min(max(own + self._moved + steps, 0), last) - own
            self.paint(self.answer)

    def action_go_back(self) -> None:
        self.action_move(-self._moved)

    def action_adopt(self) -> None:
        held_out = held_out_of(self.result)
        if self.answer is None or held_out is None:
            return
        if held_out.output != "probabilities":
            self.say("This model gives scores, not probabilities. Press t.", is_error=True)
        elif not self._moved:
            self.say("This threshold is in use already. Move it with ↑↓ first.")
        else:
            self._run_with(f"{self.answer.stops.thresholds[self.answer.stops.own + self._moved]:g}")

    def action_target(self) -> None:
        async def check(text: str) -> str | None:
            outcome = await self.session.preview_edit(**self._changes(_sensitivity(text)))
            return str(outcome) if isinstance(outcome, InputError) else None

        prompt = Prompt("Sensitivity to reach", "90%", hint=_TARGET_HINT, check=check)
        prompt.open(lambda text: self._run_with(_sensitivity(text)))

    def _changes(self, threshold: str) -> dict[str, Any]:
        """The changes that give the study this threshold.

        Sensitivity and specificity join its metrics, so that each gets a final estimate and an
        interval.
        """
        study = self.state.study
        metrics = study.metrics or tuple(
            m.name for m in (self.result.metrics if self.result else ())
        )
        cost = "tui-eval.cost" if self.state.inventory.find("tui-eval.cost", "metric") else "cost"
        if "=" in threshold and study.cost is None:
            metrics = tuple(name for name in metrics if name != cost) or ("error",)
        elif not study.metrics:
            # As on the command line, a fixed threshold selects by the costs that it implies.
            metrics = (cost, *metrics)
        metrics = (*metrics, "sensitivity", "specificity")
        return {"threshold": threshold, "metrics": tuple(dict.fromkeys(metrics))}

    def _run_with(self, threshold: str) -> None:
        self.session.edit(**self._changes(threshold))
        self.session.run()

    def explain(self) -> list[Explanation]:
        metrics = (self.state.inventory.find(name, "metric") for name in (*FIGURES, "auc"))
        return [*super().explain(), *explain_components(*metrics)]


def _roc_figure(roc: RocCurve, sensitivity: float, specificity: float) -> Figure:
    """With a mark where the model stands."""
    return Figure(
        series=(
            Series(
                f"ROC, area {number(roc.area, 2 if roc.area < 0.99 else 3)}",
                roc.false_alarms,
                roc.sensitivity,
            ),
        ),
        guide=Series("", (0, 1), (0, 1)),
        x=Axis("1−specificity", limits=(0, 1)),
        y=Axis("sensitivity", limits=(0, 1)),
        marks=(Mark(1 - specificity, sensitivity, glyph="◆"),),
    )


def _sensitivity(text: str) -> str:
    if not 0 < (share := read_share(text)) <= 1:
        raise InputError("Give a percentage above 0 and at most 100, such as 90%.")
    return f"sensitivity={share:g}"
