"""A model's parts as a tree of JSON, with its arrays and whatever is not data set aside."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_eval._store.parts.names import PartNames, fields_of

_PLAIN_TYPE = re.compile(r"[<>|][biufU]\d{1,9}")


@dataclass(frozen=True, eq=False)
class PartTree:
    root: Any
    """JSON, whose leaves may be indices into the other two."""
    arrays: Sequence[NDArray[Any]]
    pickled: Sequence[object]


def take_apart(value: object, names: PartNames) -> PartTree:
    arrays: list[NDArray[Any]] = []
    pickled: list[object] = []
    places: dict[int, int] = {}

    def place(item: Any, among: list[Any]) -> int:
        """What several parts share is saved once."""
        if id(item) not in places:
            places[id(item)] = len(among)
            among.append(item)
        return places[id(item)]

    def node(item: Any) -> Any:
        kind = type(item)
        if item is None or kind in (bool, int, str):
            return item
        if kind is float:
            return item if math.isfinite(item) else {"float": str(item)}
        if kind is bytes:
            return {"bytes": item.decode("latin-1")}
        if kind is list:
            return [node(each) for each in item]
        if kind is tuple:
            return {"tuple": node(list(item))}
        if kind is dict:
            return {"dict": [node(list(pair)) for pair in item.items()]}
        if kind is slice:
            return {"slice": node([item.start, item.stop, item.step])}
        if kind is np.ndarray and item.dtype == object:
            return {"objects": node(list(item.flat)), "shape": item.shape}
        if kind is np.ndarray and _PLAIN_TYPE.fullmatch(item.dtype.str):
            return {"array": place(item, arrays)}
        if isinstance(item, np.generic) and _PLAIN_TYPE.fullmatch(item.dtype.str):
            return {"scalar": place(np.array(item), arrays)}
        if names.is_data(kind) and (fields := fields_of(item)) is not None:
            return {"part": names.name_of(kind), "fields": {k: node(v) for k, v in fields.items()}}
        return {"pickled": place(item, pickled)}

    try:
        return PartTree(node(value), arrays, pickled)
    except RecursionError:  # It holds itself.
        return PartTree({"pickled": 0}, [], [value])


def put_together(tree: PartTree, names: PartNames) -> Any:
    def value(node: Any) -> Any:
        match node:
            case None | bool() | int() | float() | str():
                return node
            case list():
                return [value(each) for each in node]
            case {"array": int(place)}:
                return tree.arrays[place]
            case {"part": str(name), "fields": dict(fields)}:
                return names.build(name, {key: value(each) for key, each in fields.items()})
            case {"tuple": list(items)}:
                return tuple(value(items))
            case {"dict": list(pairs)}:
                return dict(value(pairs))
            case {"slice": list(bounds)}:
                return slice(*value(bounds))
            case {"bytes": str(text)}:
                return text.encode("latin-1")
            case {"float": str(text)}:
                return float(text)
            case {"scalar": int(place)}:
                return tree.arrays[place].reshape(())[()]
            case {"objects": list(items), "shape": shape}:
                return np.fromiter(value(items), object).reshape(shape)
            case {"pickled": int(place)}:
                return tree.pickled[place]
        raise ValueError("a part is of no known kind")

    return value(tree.root)


def array_from(content: Any, dtype: str, shape: Sequence[int], order: Any) -> NDArray[Any]:
    """A copy of these bytes as numbers or text. As objects, they would be addresses in memory."""
    if not _PLAIN_TYPE.fullmatch(dtype):
        raise ValueError("an array is of no known type")
    return np.frombuffer(content, dtype).reshape(shape, order=order).copy(order)
