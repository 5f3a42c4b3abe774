"""The names under which classes are saved in a model file, which outlive their modules."""

from collections.abc import Callable
from typing import Any, TypeVar

from tui_eval._core.support.pickling import is_of_a_plugin_file

_Class = TypeVar("_Class", bound=type[Any])

DECLARED: dict[str, type[Any]] = {}
"""Each class that has been imported with a `saved_as`, by its saved name."""
NEVER_DATA: set[type[Any]] = set()
"""Those among them that are pickled all the same."""


def saved_as(name: str, *, as_data: bool = True) -> Callable[[_Class], _Class]:
    """Lets a dataclass be saved as data, under a name that must never change.

    Loading calls the class with the saved fields, so a field that is added later needs a default.
    A class that is no dataclass gives its fields in `__getstate__` and takes them in
    `__setstate__`. The values come from a file, so a class that imports or calls what they name
    passes `as_data=False`: it is then pickled, and loads only with `--trust`.
    """

    def declare(cls: _Class) -> _Class:
        # The model of a plugin file holds the file's code, so it needs no name.
        if not is_of_a_plugin_file(cls):
            if _path(holder := DECLARED.get(name, cls)) != _path(cls):
                raise ValueError(f'the saved name "{name}" is taken by {_path(holder)}')
            DECLARED[name] = cls
            if not as_data:
                NEVER_DATA.add(cls)
        return cls

    return declare


def _path(cls: type[Any]) -> str:
    return f"{cls.__module__}.{cls.__qualname__}"
