"""Text of a limited height, which marks where it is cut. The help then opens with it, whole."""

from rich.text import Text
from textual.screen import Screen
from textual.widgets import Static

from tui_eval._tui.explanation import Explanation
from tui_eval._tui.text import start_of

_MARK = "… (?)"


class Sentences(Static):
    """The limit is the `max-height` of its style, in lines."""

    whole = Text()
    is_cut = False

    def show(self, text: Text) -> None:
        if text != self.whole:
            self.whole = text
            self.on_resize()

    def on_resize(self) -> None:
        width, limit = self.content_size.width, self.styles.max_height
        lines = list(self.whole.wrap(self.app.console, width)) if width > len(_MARK) else []
        most = int(limit.value) if limit else len(lines)
        self.is_cut = len(lines) > most
        if self.is_cut:
            last = lines[most - 1]
            last.rstrip()
            last = last[: len(start_of(last.plain, width - len(_MARK)).rstrip())]
            self.update(Text("\n").join([*lines[: most - 1], last + _MARK]))
        else:
            self.update(self.whole)


def explain_cut_text(screen: Screen[object]) -> list[Explanation]:
    return [
        Explanation("In full", text.whole.plain.replace("\n", "\n\n"))
        for text in screen.query(Sentences)
        if text.is_cut and text.is_on_screen
    ]
