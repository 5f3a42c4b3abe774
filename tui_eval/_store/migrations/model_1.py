"""Model format 1, of 0.1 and 0.2: a pickle that names classes by the modules that they had then."""

import io
import pickle
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from tui_eval import api
from tui_eval._core.models.winner import FittedWinner
from tui_eval._store.migrations.model_1_names import SAVED_NAMES
from tui_eval._store.migrations.reading_rules import LACKING_IN_0_2, LACKING_IN_MODELS_OF_0_1
from tui_eval._store.parts.names import PartNames, restore
from tui_eval._store.parts.pickles import Call, InertUnpickler, paths_in
from tui_eval._store.parts.tree import array_from

_PLAIN_VALUES = {
    "builtins.list",
    "builtins.slice",
    "numpy.dtype",
    "numpy.ndarray",
    *(
        f"numpy.{core}.{function}"
        for core in ("core", "_core")
        for function in ("multiarray._reconstruct", "multiarray.scalar", "numeric._frombuffer")
    ),
}
_MOVED_MODULES = {"tui_eval._core.pickling": "tui_eval._core.support.pickling"}


class PickledWinner:
    def __init__(self, payload: bytes, names: PartNames) -> None:
        self._payload, self._names = payload, names
        self.code = [path for path in paths_in(payload) if not self._is_data(path)]
        """What it names beyond the built-in models, and so would run."""
        self.read_without: tuple[str, ...] = LACKING_IN_0_2
        """The reading rules that its release lacked, which `load` finds out."""

    def load(self) -> Any:
        """Runs `code`, if there is any."""
        if self.code:
            winner = self._unpickled()
        else:
            winner = self._built(InertUnpickler(self._payload).load(), {})
        if isinstance(winner, FittedWinner) and not _may_know_placeholder_dates(winner):
            self.read_without = tuple(r for r in self.read_without if r != "irregular-dates")
        return winner

    def _is_data(self, path: str) -> bool:
        if name := SAVED_NAMES.get(path):
            return self._names.is_data(self._names.class_of(name))
        return path in _PLAIN_VALUES

    def _built(self, stored: Any, done: dict[int, Any]) -> Any:
        """The value that the calls stand for. Even NumPy's own unpickling trusts its input."""
        if id(stored) not in done:
            done[id(stored)] = self._build(stored, done)
        return done[id(stored)]

    def _build(self, stored: Any, done: dict[int, Any]) -> Any:
        if isinstance(stored, list | tuple):
            return type(stored)(self._built(each, done) for each in stored)
        if isinstance(stored, dict):
            return {key: self._built(each, done) for key, each in stored.items()}
        if not isinstance(stored, Call):
            return stored
        arguments, state = self._built(stored.arguments, done), self._built(stored.state, done)
        if name := SAVED_NAMES.get(stored.path):
            return self._names.build(name, self._todays_fields(name, state or {}))
        return _plain_value(stored.path.rpartition(".")[2], arguments, state)

    def _unpickled(self) -> Any:
        unpickler = _Unpickler(self._payload, self._names)
        winner = unpickler.load()
        # The memo holds every object, also those inside a plugin's, each before its own parts.
        for part in reversed(unpickler.memo.copy().values()):
            if name := unpickler.saved_names.get(type(part)):
                stored = dict(vars(part))
                vars(part).clear()
                restore(part, self._todays_fields(name, stored))
        return winner

    def _todays_fields(self, name: str, stored: dict[str, Any]) -> dict[str, Any]:
        # Cached properties were pickled too.
        fields = {key: value for key, value in stored.items() if not key.startswith("_")}
        if name == "feature" and fields.get("notation") is None:
            fields.pop("notation", None)
            self.read_without = LACKING_IN_MODELS_OF_0_1
        elif name == "tree" and "lefts" in fields:
            return _tree_of_nodes(**fields)
        elif name == "cut-tree":
            fields["tree"] = fields.pop("nodes")
        return fields


class _Unpickler(pickle.Unpickler):
    def __init__(self, payload: bytes, names: PartNames) -> None:
        super().__init__(io.BytesIO(payload))
        self._names = names
        self.saved_names: dict[type[Any], str] = {}
        """Of the dataclasses that it has met."""

    def find_class(self, module: str, name: str) -> Any:
        if saved_name := SAVED_NAMES.get(f"{module}.{name}"):
            cls = self._names.class_of(saved_name)
            if is_dataclass(cls):
                self.saved_names[cls] = saved_name
            return cls
        if module.startswith("tui_eval._") and name in api.__all__:
            return getattr(api, name)
        return super().find_class(_MOVED_MODULES.get(module, module), name)


def _may_know_placeholder_dates(winner: FittedWinner) -> bool:
    """Both releases read 9999-12-31 as written, and the years 0000 and 0001 as 2000 and 2001."""
    features = winner.features
    is_date = np.repeat([bool(f.date_order) for f in features], [f.width for f in features])
    start, end, last = np.array(["2000", "2002", "9999"], "datetime64[D]").astype(float)
    lowest, highest = winner.lowest[is_date], winner.highest[is_date]
    return bool(((highest >= last) | ((lowest < end) & (highest >= start))).any())


def _tree_of_nodes(means: Any, columns: Any, thresholds: Any, lefts: Any) -> dict[str, Any]:
    """The trees that tui-eval grew itself held only each node's left child."""
    rights = lefts + (lefts != np.arange(len(lefts)))
    depth, last = 0, 0
    # The nodes lie level by level, so a level ends at the last child of the level above.
    while (end := int(rights[: last + 1].max())) > last:
        depth, last = depth + 1, end
    children = np.column_stack([lefts, rights])
    return {
        "columns": columns,
        "thresholds": thresholds,
        "children": children,
        "values": means.T,
        "depth": depth,
    }


def _plain_value(function: str, arguments: tuple[Any, ...], state: Any) -> Any:
    """What a call to one of `_PLAIN_VALUES` gives. A NumPy type is given as its text."""
    match function, arguments, state:
        case "dtype", (str(code), *_), (_, str(byte_order), *_):
            return byte_order + code
        case "scalar", (dtype, content), None:
            return array_from(content, dtype, (), "C")[()]
        case "_frombuffer", (content, dtype, shape, "K", axes), None:
            return array_from(content, dtype, shape, "C").transpose(axes)
        case "_frombuffer", (content, dtype, shape, order, *_), None:
            return array_from(content, dtype, shape, order)
        case "_reconstruct", _, (_, shape, _, _, list(objects)):
            return np.fromiter(objects, object).reshape(shape)
        case "_reconstruct", _, (_, shape, dtype, is_by_column, content):
            return array_from(content, dtype, shape, "F" if is_by_column else "C")
        case "slice", _, None:
            return slice(*arguments)
        case "list", (list(items),), None:
            return items
    raise ValueError(f"it calls {function} as no saved model does")
