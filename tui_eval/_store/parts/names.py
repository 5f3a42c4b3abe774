"""The classes that a model file may name: only those of tui-eval and of installed plugins."""

import dataclasses
import inspect
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

from tui_eval._core.support.saved_names import DECLARED, NEVER_DATA
from tui_eval._host.catalogue import OWN_ORIGIN, Component
from tui_eval._host.loading import load_plugins


class UnknownPart(Exception):
    """A saved name that nothing installed has registered."""


class PartNames:
    """Each class under its saved name. No name is ever imported."""

    def __init__(self, classes: Mapping[str, type[Any]], never_data: set[type[Any]]) -> None:
        self._classes, self._never_data = classes, never_data
        self._names = {cls: name for name, cls in classes.items()}

    @classmethod
    def installed(cls) -> "PartNames":
        # An ensemble's model keeps the family and the steps of its members.
        components = load_plugins().of_kind("family", "ensemble", "step")
        classes = _plain_dataclasses([c for c in components if c.origin != OWN_ORIGIN])
        for each in components:
            origin = "" if each.origin == OWN_ORIGIN else f"{each.origin}:"
            classes[f"{origin}{each.kind}:{each.name}"] = each.cls
        # Such as "sklearn:", which imports the path that it holds.
        importing = {each.cls for each in components if each.name.endswith(":")}
        return cls(classes | DECLARED, NEVER_DATA | importing)

    def name_of(self, cls: type[Any]) -> str | None:
        return self._names.get(cls)

    def is_data(self, cls: type[Any]) -> bool:
        return cls in self._names and cls not in self._never_data

    def class_of(self, name: str) -> type[Any]:
        if name not in self._classes:
            raise UnknownPart(name)
        return self._classes[name]

    def build(self, name: str, fields: Mapping[str, Any]) -> Any:
        cls = self.class_of(name)
        if not self.is_data(cls):
            raise ValueError(f"{name} is never saved as data")
        part = object.__new__(cls)
        restore(part, fields)
        return part


def fields_of(part: Any) -> dict[str, Any] | None:
    """What `restore` needs to make it again, or None if it holds more than its fields."""
    cls = type(part)
    if not dataclasses.is_dataclass(cls):
        return dict(part.__getstate__())
    fields = {field.name: getattr(part, field.name) for field in dataclasses.fields(cls)}
    # A cached property is worked out again.
    others = getattr(part, "__dict__", {}).keys() - fields.keys()
    is_whole = all(hasattr(getattr(cls, name, None), "attrname") for name in others)
    return fields if is_whole else None


def restore(part: Any, fields: Mapping[str, Any]) -> None:
    """Gives an empty instance its saved fields, and their defaults to those added since."""
    if hasattr(part, "__dataclass_fields__"):
        part.__init__(**fields)
    else:
        part.__setstate__(dict(fields))


def _plain_dataclasses(components: list[Component]) -> dict[str, type[Any]]:
    """Those of plugins that declare no name, each under its distribution's and its own."""
    found = {
        cls: f"{component.origin}:{cls.__name__}"
        for component in components
        for cls in _classes_near(component.cls.__module__, set())
        if _is_plain(cls)
    }
    uses = Counter(found.values())
    return {name: cls for cls, name in found.items() if uses[name] == 1}


def _classes_near(module: str, visited: set[str]) -> Iterator[type[Any]]:
    """Those of a module and of all that it imports from its package, so any process has them."""
    visited.add(module)
    package = module.partition(".")[0]
    for value in list(getattr(sys.modules.get(module), "__dict__", {}).values()):
        if isinstance(value, type) and value.__module__ == module:
            yield value
            continue
        if isinstance(value, ModuleType):
            # A package gains each submodule as an attribute, however late that is imported.
            home = "" if value.__name__.startswith(f"{module}.") else value.__name__
        else:
            home = value.__module__ if isinstance(value, type) or inspect.isfunction(value) else ""
        if home and home not in visited and home.partition(".")[0] == package:
            yield from _classes_near(home, visited)


def _is_plain(cls: type[Any]) -> bool:
    """Whether calling it with its fields gives an equal instance."""
    if "__dataclass_fields__" not in vars(cls) or hasattr(cls, "__post_init__"):
        return False
    is_generated = getattr(getattr(cls.__init__, "__code__", None), "co_filename", "") == "<string>"
    names = {field.name for field in dataclasses.fields(cls)}
    return is_generated and inspect.signature(cls).parameters.keys() == names
