"""Pickles that hold the code of plugin files, which no other process can import.

Saved models name `_cached` and `_dispatching`, so they keep their names and their module.
"""

import functools
import io
import pickle
import sys
from collections.abc import Callable
from types import FunctionType
from typing import Any

import cloudpickle

PLUGIN_FILE_PREFIX = "tui_eval_plugin_"
"""Of the module that a plugin file becomes."""
_CACHED_FUNCTION = type(functools.cache(len))


def dumps(value: object) -> bytes:
    stream = io.BytesIO()
    CodePickler(stream, protocol=5).dump(value)
    return stream.getvalue()


class CodePickler(cloudpickle.Pickler):  # type: ignore[misc]
    """cloudpickle copies classes and plain functions. This adds the wrappers of `functools`."""

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if kind is functools.cached_property:
            # Before Python 3.12 it holds a lock.
            return kind, (value.func,), {"attrname": value.attrname}
        if kind is _CACHED_FUNCTION and not _can_be_imported(value):
            return _cached, (value.__wrapped__, value.cache_parameters())
        is_generic = kind is FunctionType and {"dispatch", "registry"} <= vars(value).keys()
        if is_generic and not _can_be_imported(value):
            return _dispatching, (dict(value.registry),)
        reduced = super().reducer_override(value)
        if reduced is NotImplemented and is_of_a_plugin_file(kind):
            reduced = value.__reduce_ex__(5)
            if isinstance(reduced, str):
                raise pickle.PicklingError(
                    f'"{reduced}" pickles as a name only, so it needs its plugin to be a package'
                )
        return reduced


def _cached(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _dispatching(registry: dict[type, Callable[..., Any]]) -> Any:
    function = functools.singledispatch(registry[object])
    for kind, implementation in registry.items():
        function.register(kind, implementation)
    return function


def is_of_a_plugin_file(value: Any) -> bool:
    return str(value.__module__).startswith(PLUGIN_FILE_PREFIX)


def _can_be_imported(function: Any) -> bool:
    if is_of_a_plugin_file(function) or function.__module__ == "__main__":
        return False
    found: object = sys.modules.get(function.__module__)
    for name in function.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is function
