"""The part of the app that file actions rely on, so that they need not import the whole."""

from textual.app import App

from tui_eval._core.support.text import printable
from tui_eval._tui.session import Session
from tui_eval._tui.state import State


class BaseApp(App[None]):
    state: State
    session: Session
    trust: bool
    """Whether the files that are opened may run code, as `--trust` allows."""

    async def action_show_tab(self, name: str) -> None:
        raise NotImplementedError

    async def action_run(self) -> None:
        raise NotImplementedError

    def notify_text(self, message: str) -> None:
        self.notify(printable(message.replace("\n", " ")), markup=False)

    def notify_error(self, message: str) -> None:
        self.notify(printable(message), severity="error", timeout=15, markup=False)
