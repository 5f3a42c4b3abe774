"""The widget for lines and scattered points."""

from tui_eval._core.figure import Figure
from tui_eval._tui.plots.base import PlotBase
from tui_eval._tui.plots.canvas import Run
from tui_eval._tui.plots.drawing import draw


class Plot(PlotBase[Figure]):
    def draw(self, subject: Figure, width: int, height: int) -> list[list[Run]]:
        return draw(subject, width, height)
