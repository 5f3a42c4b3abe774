"""The footer: the keys that work where the focus is."""

from rich.text import Text
from textual.app import RenderResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widget import Widget


class Footer(Widget):
    """A line of keys. Textual's footer mounts widgets whenever the focus moves, which is slow."""

    COMPONENT_CLASSES = {"footer--key"}  # noqa: RUF012
    ALLOW_SELECT = False

    def __init__(self, palette: Binding) -> None:
        super().__init__()
        self.auto_links = False
        self._palette = palette
        self._shown: list[Binding] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._follow)

    def render(self) -> RenderResult:
        gap = "  " if self.screen.has_class("-wide") else " "
        keys = Text(gap).join(map(self._label, self._shown))
        palette = Text.assemble(("▏", "dim"), self._label(self._palette))
        if keys.cell_len + palette.cell_len > self.size.width:
            # Help lists the palette's key, so it is the first to go.
            return keys
        keys.pad_right(self.size.width - palette.cell_len - keys.cell_len)
        return keys + palette

    def _follow(self, screen: Screen[object]) -> None:
        by_action: dict[str, Binding] = {}
        for active in screen.active_bindings.values():
            if active.binding.show:
                by_action.setdefault(active.binding.action, active.binding)
        if (shown := list(by_action.values())) != self._shown:
            self._shown = shown
            self.refresh()

    def _label(self, binding: Binding) -> Text:
        key = self.app.get_key_display(binding), self.get_component_rich_style("footer--key")
        label = Text.assemble(key, " ", binding.description)
        return label.on(click=f"app.simulate_key({binding.key!r})")
