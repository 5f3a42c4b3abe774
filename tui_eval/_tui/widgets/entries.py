"""A list of labelled values, in which an error appears under the value that caused it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text

from tui_eval._tui.explanation import Explanation
from tui_eval._tui.text import fit, plain, shorten
from tui_eval._tui.widgets.lines import Lines


@dataclass(frozen=True)
class Entry:
    label: str
    value: str = ""
    act: Callable[[], object] | None = None
    """What Enter does. An entry with none is a heading."""
    is_default: bool = False
    aside: str = ""
    """Shown at the right edge."""
    error: str | None = None
    help: Sequence[Explanation] = ()


class Entries(Lines):
    LABEL_SHARE: ClassVar[float] = 0.6
    """Of the width, up to which labels are padded so that their values line up."""
    _entries: Sequence[Entry] = ()
    _rows: Sequence[Entry | Text] = ()
    _label_width = 0

    @property
    def place(self) -> int:
        """Of the cursor's entry, among all."""
        return sum(isinstance(row, Entry) for row in self._rows[: self.cursor])

    def show_entries(self, entries: Sequence[Entry], place: int | None = None) -> None:
        known = {entry.error for entry in self._entries}
        faults = (n for n, entry in enumerate(entries) if entry.error and entry.error not in known)
        place = next(faults, self.place if place is None else place)
        self._entries = entries
        self._label_width = max((cell_len(e.label) for e in entries if e.act), default=0)
        rows: list[Entry | Text] = []
        for entry in entries:
            rows.append(entry)
            if entry.error:
                rows += plain(f"✗ {entry.error}", "red").wrap(self.app.console, self._wrap_width)
        self._rows = rows
        starts = [n for n, row in enumerate(rows) if isinstance(row, Entry)]
        self.show(len(rows), starts[min(place, len(starts) - 1)] if starts else 0)

    def on_resize(self) -> None:
        self.show_entries(self._entries)

    def can_rest_on(self, row: int) -> bool:
        entry = self._rows[row]
        return isinstance(entry, Entry) and entry.act is not None

    def draw(self, row: int, width: int) -> Text:
        entry = self._rows[row]
        if isinstance(entry, Text):
            return entry
        if entry.act is None:
            return plain(entry.label, "bold cyan")
        aside = f" {entry.aside} " if entry.aside else ""
        if not entry.value and not aside:
            return Text(shorten(entry.label, width))
        # A long label pushes its own value aside, and leaves the others their room.
        label_width = max(
            min(self._label_width, int(width * self.LABEL_SHARE)), cell_len(entry.label)
        )
        label_width = min(label_width, width * 3 // 5)
        value = fit(entry.value, width - label_width - 1 - cell_len(aside))
        return Text.assemble(
            fit(entry.label, label_width),
            " ",
            (value, "dim" if entry.is_default else "cyan"),
            (aside, "dim"),
        )

    def action_select(self) -> None:
        if self._entries and (act := self._entries[self.place].act):
            act()

    def explain(self) -> list[Explanation]:
        return list(self._entries[self.place].help) if self._entries else []

    @property
    def _wrap_width(self) -> int:
        # One cell is spare for the scroll bar that the error itself may bring.
        return max(self.size.width - 2, 20)
