"""The `?` help, gathered from `explain()` on the focused widget and its ancestors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from rich.text import Text
from textual.screen import Screen

from tui_eval._core.study.options import Option, spell
from tui_eval._core.study.study import OPTIONS
from tui_eval._core.support.text import without_exponents
from tui_eval._tui.jobs.inventory import ComponentInfo
from tui_eval._tui.setting_names import is_about_data, label_of
from tui_eval._tui.text import paragraphs, plain

_BREAK_IN_PROSE = re.compile(r"^(\S.*)\n(?=\S)", re.MULTILINE)
_FLAG = re.compile(r"--[a-z][a-z-]*")


@dataclass(frozen=True)
class Explanation:
    title: str
    body: str
    """Plain text. Paragraphs are wrapped afresh; indented lines stay as they are."""


@runtime_checkable
class Explains(Protocol):
    def explain(self) -> list[Explanation]: ...


def explain_components(*components: ComponentInfo | None) -> list[Explanation]:
    """From components' docstrings and options. `None` is what `Inventory.find` may give."""
    return [
        Explanation(
            f"{component.name} · {component.kind} from {component.origin}",
            "\n\n".join([component.help, *map(option_line, component.options)]),
        )
        for component in components
        if component is not None
    ]


def with_places(message: str) -> str:
    """A message that names flags, and where the app has each."""
    flags = _FLAG.findall(message)
    places = [
        f'{option.flag} is "{label_of(option)}" in tab {1 if is_about_data(option) else 2}'
        for option in OPTIONS.values()
        if option.flag in flags
    ]
    if "--model" in flags:
        places.append("p on a model in tab 3 runs it alone")
    return f"{message}\n\nIn the app, {'; '.join(places)}." if places else message


def option_line(option: Option) -> str:
    choices = f"{' or '.join(option.choices)}; " if option.choices else ""
    default = without_exponents(spell(option.default))
    return f"{option.name}: {option.help} ({choices}default {default})"


def typeset(sections: Sequence[Explanation]) -> Text:
    return Text("\n\n").join(
        Text.assemble(
            plain(section.title, "bold cyan"),
            "\n",
            paragraphs(_BREAK_IN_PROSE.sub(r"\1 ", section.body)),
        )
        for section in sections
    )


def explain_focus(screen: Screen[object]) -> list[Explanation]:
    nodes = (screen.focused or screen).ancestors_with_self
    found = [each for node in nodes if isinstance(node, Explains) for each in node.explain()]
    keys: dict[str, str] = {}
    for _, binding, _, _ in screen.active_bindings.values():
        if binding.description and not binding.system:
            keys.setdefault(
                binding.tooltip or binding.description, screen.app.get_key_display(binding)
            )
    lines = (f"  {key:<10}{action}" for action, key in keys.items())
    return [*found, Explanation("Keys", "\n".join(lines))]
