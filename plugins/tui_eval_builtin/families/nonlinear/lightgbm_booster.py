"""LightGBM's datasets and boosters, through its C API.

The Python package imports scikit-learn, pandas and SciPy, which takes each process longer than
the fits of a small table do. So only its shared library is loaded.
"""

from __future__ import annotations

import ctypes
import runpy
import weakref
from collections.abc import Mapping
from ctypes import byref, c_int, c_int64, c_void_p
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from tui_eval.api import Floats, saved_as
from tui_eval_builtin.families.nonlinear.lightgbm_text import checked_text

Parameters: TypeAlias = Mapping[str, object]
_FLOAT32, _FLOAT64 = 0, 1
_ROW_MAJOR = 1
_RAW_SCORE = 1
_QUIET = {"num_threads": 1, "verbosity": -1}


@cache
def library() -> ctypes.CDLL:
    """The shared library. Raises `ValueError`, with what to install, where it cannot load."""
    try:
        if (package := find_spec("lightgbm")) is None:
            raise ValueError("LightGBM is not installed. Run: pip install lightgbm")
        loader = Path(package.origin or "").with_name("libpath.py")
        loaded: ctypes.CDLL = runpy.run_path(str(loader))["_LIB"]
    except OSError as error:
        raise ValueError(
            "LightGBM cannot load. It needs the OpenMP library: install libgomp1 (Debian, Ubuntu), "
            f"libgomp (Fedora, Alpine) or libomp (macOS). The cause: {error}"
        ) from error
    loaded.LGBM_GetLastError.restype = ctypes.c_char_p
    return loaded


class BinnedRows:
    """A LightGBM dataset: a training part's binned columns, its labels and any weights."""

    def __init__(
        self, x: Floats, y: Floats, parameters: Parameters, weights: Floats | None = None
    ) -> None:
        self.handle = _create(
            self, "Dataset", "CreateFromMat", *_matrix(x), _spell(parameters), None
        )
        for field, values in ((b"label", y), (b"weight", weights)):
            if values is not None:
                single = values.astype(np.float32)
                _call("DatasetSetField", self.handle, field, single.ctypes, len(single), _FLOAT32)


@saved_as("lightgbm-booster")
class Booster:
    """A series of trees. It is saved as LightGBM's text form, which its later versions read."""

    _handle: c_void_p

    def __init__(self, rows: BinnedRows, parameters: Parameters) -> None:
        self._rows = rows  # The library keeps a pointer to them.
        self._handle = _create(self, "Booster", "Create", rows.handle, _spell(parameters))

    def __getstate__(self) -> dict[str, bytes]:
        length, text = c_int64(), ctypes.create_string_buffer(1 << 20)
        while True:
            room = c_int64(len(text))
            _call("BoosterSaveModelToString", self._handle, 0, -1, 0, room, byref(length), text)
            if length.value <= len(text):
                return {"text": text.value}
            text = ctypes.create_string_buffer(length.value)

    def __setstate__(self, state: dict[str, bytes]) -> None:
        text = checked_text(state["text"])
        self._handle = _create(self, "Booster", "LoadModelFromString", text, byref(c_int()))

    def train(self, rounds: int) -> int:
        """Boosts for more rounds, and returns how many it holds: one with no split is not kept."""
        update, held = library().LGBM_BoosterUpdateOneIter, c_int()
        for _ in range(rounds):
            _check(update(self._handle, byref(c_int())))
        _call("BoosterGetCurrentIteration", self._handle, byref(held))
        return held.value

    def scores(self, x: Floats, start: int, stop: int, outputs: int) -> Floats:
        """(rows, outputs): the summed raw scores of the rounds from `start` to before `stop`."""
        scores = np.zeros((len(x), outputs))
        _call("BoosterGetNumClasses", self._handle, byref(own := c_int()))
        if own.value != outputs:  # The library would write past the end of `scores`.
            raise ValueError(f"the LightGBM model has {own.value} outputs, not {outputs}")
        if stop > start:
            asked = _RAW_SCORE, start, stop - start, _spell({})
            answer = byref(c_int64()), scores.ctypes
            _call("BoosterPredictForMat", self._handle, *_matrix(x), *asked, *answer)
        return scores


def _create(owner: object, kind: str, function: str, *arguments: Any) -> c_void_p:
    """A handle that is freed with its owner."""
    handle = c_void_p()
    _call(kind + function, *arguments, byref(handle))
    weakref.finalize(owner, _call, f"{kind}Free", handle).atexit = False
    return handle


def _matrix(x: Floats) -> tuple[Any, ...]:
    rows, columns = x.shape
    return np.ascontiguousarray(x, np.float64).ctypes, _FLOAT64, rows, columns, _ROW_MAJOR


def _spell(parameters: Parameters) -> bytes:
    return " ".join(f"{name}={value}" for name, value in {**_QUIET, **parameters}.items()).encode()


def _call(function: str, *arguments: Any) -> None:
    _check(getattr(library(), f"LGBM_{function}")(*arguments))


def _check(status: int) -> None:
    if status:
        raise ValueError(f"LightGBM: {library().LGBM_GetLastError().decode()}")
