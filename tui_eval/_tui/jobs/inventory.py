"""The installed components as plain values, so that the app itself runs no plugin's code."""

from dataclasses import dataclass

from tui_eval._core.study.options import Option
from tui_eval._core.support.notice import Notice
from tui_eval._host.spec_syntax import split_pipeline
from tui_eval._tui.child.context import ChildContext


@dataclass(frozen=True, eq=False, kw_only=True)
class ComponentInfo:
    """A component, or one of the final estimates, whose kind is "final"."""

    kind: str
    name: str
    origin: str
    help: str
    options: tuple[Option, ...]
    default_base: str | None = None
    title: str | None = None
    """A diagnostic's own."""
    tasks: tuple[str, ...] = ()
    """Those that a metric or a diagnostic is for."""
    needs_text: bool = False
    """A diagnostic that is about free text."""

    @property
    def summary(self) -> str:
        return self.help.partition("\n")[0]


@dataclass(frozen=True)
class Inventory:
    components: tuple[ComponentInfo, ...] = ()
    problems: tuple[Notice, ...] = ()
    """Plugins that failed to load, or printed."""

    def of_kind(self, *kinds: str) -> list[ComponentInfo]:
        return [
            component for kind in kinds for component in self.components if component.kind == kind
        ]

    def find(self, spec: str, *kinds: str) -> ComponentInfo | None:
        """The component that a spec, a label or a name is of. Steps before it are passed over."""
        name = split_steps(spec)[1].partition(" ")[0].casefold()
        name = "".join(name.partition(":")[:2])
        return next((each for each in self.of_kind(*kinds) if each.name == name), None)


def split_steps(spec: str) -> tuple[list[str], str]:
    """A spec's steps, and its last part."""
    *steps, last = split_pipeline(spec)
    # In a model's own option, as in "acme.grep pattern=a|b", a bar is text.
    is_text = steps and "=" in steps[0] and " |" not in spec
    return ([], spec.strip()) if is_text else (steps, last)


def take_inventory(context: ChildContext) -> Inventory:
    from tui_eval._engine.plan.final_methods import FINAL_METHODS

    catalogue = context.catalogue
    components = (
        ComponentInfo(
            kind=component.kind,
            name=component.spec_name,
            origin=component.origin,
            help=component.help,
            options=component.options,
            default_base=getattr(component.cls, "default_base", None),
            title=component.cls.title if component.kind == "diagnostic" else None,
            tasks=tuple(component.cls.tasks) if component.kind in ("metric", "diagnostic") else (),
            needs_text=component.kind == "diagnostic" and component.cls.needs_text,
        )
        for component in (*catalogue.components, *FINAL_METHODS.components)
    )
    debug = context.setup.compute.debug
    failed = (
        Notice(
            "plugin-failed",
            f"The plugin {problem.origin} did not load: {problem.reason}"
            + (f"\n{problem.traceback}" if debug else ""),
        )
        for problem in catalogue.failed
    )
    noisy = (Notice("plugin-output", f"The plugin {p.origin} {p.reason}") for p in catalogue.noisy)
    return Inventory(tuple(components), (*failed, *noisy))
