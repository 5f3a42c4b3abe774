"""The pickle of the parts that are not data, and a look inside a pickle that runs none of it."""

import contextlib
import io
import pickle
import pickletools
from collections.abc import Sequence
from typing import Any

from tui_eval import api
from tui_eval._core.support.pickling import CodePickler
from tui_eval._store.parts.names import PartNames

_API = "api:"
_INDEXING_OPCODES = ("PUT", "LONG_BINPUT")


def pickled(parts: Sequence[object], names: PartNames) -> bytes:
    """It refers to tui-eval's classes by their saved or public names, so they are free to move."""
    public = {
        id(value): _API + name
        for name, value in vars(api).items()
        if name in api.__all__ and getattr(value, "__module__", "").startswith("tui_eval.")
    }

    class Pickler(CodePickler):
        def persistent_id(self, value: Any) -> str | None:
            return (isinstance(value, type) and names.name_of(value)) or public.get(id(value))

    stream = io.BytesIO()
    Pickler(stream, protocol=5).dump(list(parts))
    return stream.getvalue()


def unpickled(content: bytes, names: PartNames) -> Any:
    """Runs whatever the pickle holds."""

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, name: str) -> Any:
            if name.startswith(_API):
                return getattr(api, name.removeprefix(_API))
            return names.class_of(name)

    return Unpickler(io.BytesIO(content)).load()


class Call:
    """Stands for what a pickle would get by calling the class or function at `path`."""

    path: str
    arguments: tuple[Any, ...]
    state: Any = None

    def __new__(cls, *arguments: Any) -> "Call":
        call = super().__new__(cls)
        call.arguments = arguments
        return call

    def __setstate__(self, state: Any) -> None:
        self.state = state


class InertUnpickler(pickle.Unpickler):
    """Gives a `Call` for each object. It imports nothing, and calls nothing that the file names."""

    def __init__(self, content: bytes) -> None:
        super().__init__(io.BytesIO(content))
        self._content = content
        self.paths: list[str] = []
        """All that the pickle named, as far as it could be followed."""

    def load(self) -> Any:
        # Unpickling sets memory aside for each length and index, before it checks them.
        for code, index, _ in pickletools.genops(self._content):
            is_too_far = code.name in _INDEXING_OPCODES and int(index or 0) > len(self._content)
            if is_too_far or code.name.startswith("EXT"):
                raise pickle.UnpicklingError("it refers to what it does not hold")
        return super().load()

    def find_class(self, module: str, name: str) -> type[Call]:
        self.paths.append(path := f"{module}.{name}")
        return type("Call", (Call,), {"path": path})

    def persistent_load(self, name: Any) -> type[Call]:
        return type("Call", (Call,), {"path": name})


def paths_in(content: bytes) -> list[str]:
    """The classes and functions that loading the pickle would call."""
    unpickler = InertUnpickler(content)
    with contextlib.suppress(Exception):
        unpickler.load()
    return unpickler.paths
