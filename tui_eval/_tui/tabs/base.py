"""The base tab, which redraws when the state that it watches changes."""

import inspect
from typing import ClassVar

from textual.containers import Container
from textual.widget import Widget

from tui_eval._tui.explanation import Explanation
from tui_eval._tui.session import Session
from tui_eval._tui.state import Topic


class Tab(Container, can_focus=True):
    """A subclass's docstring is its `?` help."""

    WATCHES: ClassVar[frozenset[Topic]] = frozenset({"result"})

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.state = session, session.state
        self._is_stale = True

    def redraw(self) -> None:
        """Shows `self.state`. It is called only while the tab is on view, and after mounting."""
        raise NotImplementedError

    def enter(self) -> None:
        """Takes the focus, on being shown."""
        raise NotImplementedError

    def allow_focus(self) -> bool:
        """The tab takes the focus only while nothing inside it can, so that moving between panels
        skips it.
        """
        return not _shows_focusable(self)

    def text_to_copy(self) -> str | None:
        """What `c` puts on the clipboard."""
        return None

    def explain(self) -> list[Explanation]:
        title = type(self).__name__.removesuffix("Tab")
        return [Explanation(f"The {title} tab", inspect.getdoc(self) or "")]

    def receive(self, topic: Topic) -> None:
        if topic in self.WATCHES and not self._is_stale:
            self._is_stale = True
            self.call_later(self.catch_up)

    def catch_up(self) -> None:
        if self._is_stale and self.display:
            self._is_stale = False
            self.redraw()


def _shows_focusable(widget: Widget) -> bool:
    return any(child.focusable or _shows_focusable(child) for child in widget.displayed_children)
