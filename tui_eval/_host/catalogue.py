"""Components by kind and name, and what went wrong while loading them."""

from __future__ import annotations

import dataclasses
import inspect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from tui_eval._core.kinds import BASE_CLASSES, Kind, kind_of
from tui_eval._core.kinds.registry import Registration
from tui_eval._core.study.options import Option, options_of
from tui_eval._core.support.errors import InputError, suggest
from tui_eval._host.spec_syntax import parse_spec, split_pipeline

OWN_ORIGIN = "tui-eval"
_NAME = re.compile(r"[a-z0-9][a-z0-9._-]*:?")
_SHARE_NAMES: tuple[tuple[Kind, ...], ...] = (
    ("family", "ensemble", "combiner"),
    ("evaluator", "criterion"),
)
_CLASS_METHODS = ("fit_grid", "predict_splits", "default_grid", "from_spec")


@dataclass(frozen=True)
class Component:
    kind: Kind
    name: str
    cls: type[Any]
    origin: str
    """The distribution, or the file's name."""
    version: str
    """Changes with the plugin's code, so that stale fits are never reused."""
    shadowed: bool = False
    """It is built in, and a plugin has taken its name."""

    @property
    def spec_name(self) -> str:
        """The name that means it in a spec."""
        return f"{OWN_ORIGIN}.{self.name}" if self.shadowed else self.name

    def is_named(self, name: str) -> bool:
        name = "".join(name.casefold().partition(":")[:2])
        is_qualified = self.origin == OWN_ORIGIN and name == f"{OWN_ORIGIN}.{self.name}"
        return is_qualified or name == self.spec_name

    @property
    def options(self) -> tuple[Option, ...]:
        return options_of(self.cls)  # type: ignore[arg-type]  # A class is hashable.

    @property
    def help(self) -> str:
        text = inspect.cleandoc(self.cls.__doc__ or "")
        # A dataclass with no docstring is given its signature as one.
        return "" if text.startswith(f"{self.cls.__name__}(") else text

    @property
    def summary(self) -> str:
        return self.help.partition("\n")[0]


@dataclass(frozen=True)
class LoadProblem:
    origin: str
    reason: str
    traceback: str = ""


@dataclass
class Catalogue:
    components: list[Component] = field(default_factory=list)
    failed: list[LoadProblem] = field(default_factory=list)
    """Plugins that did not load."""
    noisy: list[LoadProblem] = field(default_factory=list)
    """Plugins that loaded, but printed."""
    files: tuple[str, ...] = ()
    """The absolute paths of the plugin files, for other processes to load."""

    def of_kind(self, *kinds: Kind) -> list[Component]:
        return [c for kind in kinds for c in self.components if c.kind == kind]

    def find(self, name: str, *kinds: Kind) -> Component:
        """By name, in any case. "prefix:anything" finds the family registered as "prefix:"."""
        noun = {"family": "model", "final": "final estimate"}.get(kinds[0], " or ".join(kinds))
        return self._named(name, self.of_kind(*kinds), noun)[0]

    def has(self, name: str, *kinds: Kind) -> bool:
        return any(each.is_named(name) for each in self.of_kind(*kinds))

    def own(self, name: str, *kinds: Kind) -> str:
        """How a spec names a built-in: "cost", or "tui-eval.cost" if a plugin has that."""
        ours = (c for c in self.of_kind(*kinds) if c.name == name and c.origin == OWN_ORIGIN)
        return next((component.spec_name for component in ours), name)

    def own_spec(self, spec: str) -> str:
        """A model's spec, with each of its parts named as by `own`."""
        *steps, model = (parse_spec(part) for part in split_pipeline(spec))
        parts = [replace(step, name=self.own(step.name, "step")) for step in steps]
        parts.append(replace(model, name=self.own(model.name, *_SHARE_NAMES[0])))
        return " | ".join(map(str, parts))

    def named(self, name: str) -> list[Component]:
        """All components of that name, of any kind: a metric and a statistic may share one."""
        return self._named(name, self.components, "component")

    def _named(self, name: str, among: list[Component], noun: str) -> list[Component]:
        if found := [each for each in among if each.is_named(name)]:
            return found
        advice = suggest(name, (each.spec_name for each in among))
        if self.failed:
            origins = ", ".join(problem.origin for problem in self.failed)
            advice = f"It may be in a plugin that failed to load: {origins}. {advice}"
        raise InputError(f'There is no {noun} "{name}". {advice}')

    def merge(self, staged: list[Registration], origin: str, version: str) -> None:
        """Adds all of a plugin's components, or raises and adds none."""
        merged = list(self.components)
        for kind, name, cls in staged:
            for fault in _faults(kind, name, cls):
                raise ValueError(f'the {kind} "{name}" {fault}')
            rivals = next((kinds for kinds in _SHARE_NAMES if kind in kinds), (kind,))
            for place, other in enumerate(merged):
                if other.spec_name != name or other.kind not in rivals:
                    continue
                if other.origin != OWN_ORIGIN or other.shadowed:
                    raise ValueError(
                        f'the name "{name}" is taken by the {other.kind} from {other.origin}; '
                        f'give yours a prefix, such as "acme.{name}"'
                    )
                merged[place] = replace(other, shadowed=True)
            merged.append(Component(kind, name, cls, origin, version))
        self.components = merged


def _faults(kind: Kind, name: str, cls: Any) -> Iterator[str]:
    base = BASE_CLASSES[kind]
    if not _NAME.fullmatch(name):
        yield 'needs a name of lower-case letters, digits, ".", "_" and "-"'
    if not isinstance(cls, type):
        yield "must be a class, not an instance"
    if (actual := kind_of(cls)) != kind:
        otherwise = f", or be registered with add_{actual}" if actual else ""
        if issubclass(cls, base):
            yield f"must be registered with add_{actual}"
        yield f"must be a subclass of tui_eval.api.{base.__name__}{otherwise}"
    if inspect.isabstract(cls):
        yield f"must define {', '.join(sorted(cls.__abstractmethods__))}"
    declared = vars(cls).get("__dataclass_params__")
    if declared is None or not declared.frozen:
        yield "must be decorated with @dataclass(frozen=True, kw_only=True)"
    if kind == "ensemble" and not hasattr(cls, "default_base"):
        yield 'must set default_base to a spec, such as "tree"'
    for method in _CLASS_METHODS if kind in ("family", "ensemble", "step") else ():
        if hasattr(base, method) and not inspect.ismethod(getattr(cls, method)):
            yield f"must decorate {method} with @classmethod"
    if kind not in ("evaluator", "metric") and any(each.column for each in options_of(cls)):
        yield "cannot have an option that is a column: only evaluators and metrics are given those"
    options = {option.field for option in options_of(cls)}
    for each in dataclasses.fields(cls):
        is_base = kind == "ensemble" and each.name == "base"
        if each.name not in options and not is_base and not name.endswith(":"):
            yield f'must declare its field "{each.name}" with option(default, help=...)'
