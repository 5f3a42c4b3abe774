"""The Methods tab. Each view is in a file of its own."""

from tui_eval._tui.tabs.methods.bounds import BoundsView
from tui_eval._tui.tabs.methods.contest import ContestView
from tui_eval._tui.tabs.methods.lesson import LessonView
from tui_eval._tui.tabs.methods.picks import PicksView
from tui_eval._tui.tabs.methods.reshuffle import ReshuffleView
from tui_eval._tui.tabs.methods.split_count import FoldsView, SamplesView
from tui_eval._tui.tabs.methods.statistic import StatisticView
from tui_eval._tui.tabs.methods.true_confusion import TrueConfusionView
from tui_eval._tui.tabs.views import ViewsTab


class MethodsTab(ViewsTab):
    """Would another method, or other splits, choose otherwise?

    A method is a way to choose among models, such as cross-validation. A winner that every method
    picks, however the rows are split, is easy to defend. If the pick changes, several models are
    about as good, and the simplest of them will do.

    The left and right arrows change the view. c copies it as text.
    """

    VIEWS = (
        LessonView,
        ContestView,
        TrueConfusionView,
        PicksView,
        ReshuffleView,
        FoldsView,
        SamplesView,
        StatisticView,
        BoundsView,
    )
    AT_ONCE_WHEN_WIDE = 2
    WATCHES = frozenset({"result", "data", "plan", "inventory"})

    def text_to_copy(self) -> str | None:
        return self.current.as_text()
