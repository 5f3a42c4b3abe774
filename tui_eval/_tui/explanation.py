"""What `?` says. It asks the focused widget, then each of its ancestors, to `explain()`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from tui_eval._core.options import Option, spell
from tui_eval._tui.jobs.inventory import Offer


@dataclass(frozen=True)
class Explanation:
    title: str
    body: str
    """Plain text, in paragraphs."""


@runtime_checkable
class Explains(Protocol):
    def explain(self) -> list[Explanation]: ...


def explain_offers(*offers: Offer | None) -> list[Explanation]:
    """From components' docstrings and options. `None` is what `Inventory.find` may give."""
    return [
        Explanation(
            f"{offer.name} · {offer.kind} from {offer.origin}",
            "\n\n".join([offer.help, *map(_option_line, offer.options)]),
        )
        for offer in offers
        if offer is not None
    ]


def _option_line(option: Option) -> str:
    choices = f"{' or '.join(option.choices)}; " if option.choices else ""
    return f"{option.name}: {option.help} ({choices}default {spell(option.default)})"
