"""The widget for lines and scattered points."""

from tui_eval._tui.plots.canvas import Run
from tui_eval._tui.plots.drawing import draw
from tui_eval._tui.plots.figure import Figure
from tui_eval._tui.plots.picture import Picture


class Plot(Picture[Figure]):
    def draw(self, subject: Figure, width: int, height: int) -> list[list[Run]]:
        return draw(subject, width, height)
