"""The installed components as plain values, so that the app itself runs no plugin's code."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tui_eval._core.options import Option, options_of
from tui_eval._core.result import Notice

if TYPE_CHECKING:
    from tui_eval._tui.child.bench import Bench


@dataclass(frozen=True, eq=False, kw_only=True)
class Offer:
    """A component, or one of the final estimates, whose kind is "final"."""

    kind: str
    name: str
    origin: str
    help: str
    options: tuple[Option, ...]
    default_base: str | None = None

    @property
    def summary(self) -> str:
        return self.help.partition("\n")[0]


@dataclass(frozen=True)
class Inventory:
    offers: tuple[Offer, ...] = ()
    problems: tuple[Notice, ...] = ()
    """Plugins that failed to load, or printed."""

    def of_kind(self, *kinds: str) -> list[Offer]:
        return [offer for kind in kinds for offer in self.offers if offer.kind == kind]

    def find(self, spec: str, *kinds: str) -> Offer | None:
        """The component that a spec, a label or a name starts with."""
        prefix, colon, _ = spec.strip().partition(" ")[0].casefold().partition(":")
        return next((offer for offer in self.of_kind(*kinds) if offer.name == prefix + colon), None)


def take_inventory(bench: Bench) -> Inventory:
    import inspect

    from tui_eval._engine.plan.final_methods import FINAL_METHODS

    catalogue = bench.catalogue
    components = (
        Offer(
            kind=component.kind,
            name=component.name,
            origin=component.origin,
            help=component.help,
            options=component.options,
            default_base=getattr(component.cls, "default_base", None),
        )
        for component in catalogue.components
    )
    finals = (
        Offer(
            kind="final",
            name=name,
            origin="tui-eval",
            help=inspect.getdoc(method) or "",
            options=options_of(method),
        )
        for name, method in FINAL_METHODS.items()
    )
    debug = bench.setup.compute.debug
    failed = (
        Notice(
            "plugin-failed",
            f"The plugin {problem.origin} did not load: {problem.reason}"
            + (f"\n{problem.traceback}" if debug else ""),
        )
        for problem in catalogue.failed
    )
    noisy = (Notice("plugin-output", f"The plugin {p.origin} {p.reason}") for p in catalogue.noisy)
    return Inventory((*components, *finals), (*failed, *noisy))
