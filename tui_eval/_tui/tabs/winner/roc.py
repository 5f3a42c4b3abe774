"""The ROC curve as a figure."""

from tui_eval._core.figure import Axis, Figure, Mark, Series
from tui_eval._report.numbers import number
from tui_eval._tui.jobs.winner import Roc


def roc_figure(roc: Roc, sensitivity: float, specificity: float) -> Figure:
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
