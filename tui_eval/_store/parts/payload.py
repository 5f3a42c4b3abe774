"""What follows a model file's first line: a line of JSON, the arrays' bytes, and any pickle.

Nothing is compressed, so a file cannot ask for much more memory than its own size.
"""

import json
import math
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tui_eval._store.parts.names import PartNames
from tui_eval._store.parts.pickles import paths_in, pickled, unpickled
from tui_eval._store.parts.tree import PartTree, array_from, put_together, take_apart


def payload_of(value: object, names: PartNames) -> tuple[bytes, bytes]:
    """The data, and the pickle to put after them. That is empty if all is data."""
    tree = take_apart(value, names)
    layouts = [(array.dtype.str, array.shape, _order(array)) for array in tree.arrays]
    line = json.dumps({"arrays": layouts, "root": tree.root}, separators=(",", ":"))
    data = b"".join([line.encode(), b"\n", *(a.tobytes(_order(a)) for a in tree.arrays)])
    return data, pickled(tree.pickled, names) if tree.pickled else b""


class Payload:
    def __init__(self, content: bytes, names: PartNames) -> None:
        start = content.index(b"\n") + 1
        document = json.loads(content[:start])
        self._root, self._names = document["root"], names
        self._arrays = []
        for dtype, shape, order in document["arrays"]:
            if not all(type(length) is int and length >= 0 for length in shape):
                raise ValueError("an array has no valid shape")
            end = start + math.prod(shape) * np.dtype(dtype).itemsize
            if end > len(content):
                raise ValueError("an array is larger than the file")
            self._arrays.append(array_from(memoryview(content)[start:end], dtype, shape, order))
            start = end
        self._pickle = content[start:]
        self.code = (paths_in(self._pickle) or ["a pickle"]) if self._pickle else []
        """What its pickle names, and so would run."""

    def load(self) -> Any:
        """Runs `code`, if there is any."""
        others = unpickled(self._pickle, self._names) if self._pickle else []
        return put_together(PartTree(self._root, self._arrays, others), self._names)


def _order(array: NDArray[Any]) -> Literal["C", "F"]:
    """It is kept, as it decides the order of sums, and so a prediction's last digits."""
    return "F" if array.flags.fnc else "C"
