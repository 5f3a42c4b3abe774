"""The saved winner: one line of JSON that says what it needs, then a pickle."""

import contextlib
import hashlib
import importlib.metadata
import json
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tui_eval._core.models.winner import FittedWinner
from tui_eval._core.support.errors import InputError, RunFailed, describe
from tui_eval._core.support.formats import check_format
from tui_eval._core.support.pickling import dumps
from tui_eval._store.migrations.model_1 import unpickle, with_reading_rules

FORMAT = 1
_PYTHON = "{}.{}".format(*sys.version_info)
_HEADER_TYPES = {
    "format": int,
    "origin": str,
    "missing": list,
    "python": str,
    "holds_code": bool,
    "libraries": dict,
}
_REMEDY = "Run its study again to fit it anew."


@dataclass(frozen=True, eq=False)
class SavedModel:
    winner: FittedWinner
    origin: str
    """The plugin that its family comes from."""
    missing: tuple[str, ...] = ()
    """The study's own spellings of a gap, which hold for new rows too."""
    read_without: tuple[str, ...] = ()
    """The reading rules that its study turned off, which are off for new rows too."""


def model_bytes(model: SavedModel) -> bytes:
    try:
        payload = dumps(model.winner)
    except Exception as error:
        raise RunFailed(f"{model.winner.label} cannot be saved: {describe(error)}") from error
    header = {
        "format": FORMAT,
        "label": model.winner.label,
        "origin": model.origin,
        "missing": model.missing,
        "read_without": model.read_without,
        "python": _PYTHON,
        # What cannot be imported is stored as bytecode, which suits one version of Python only.
        "holds_code": b"cloudpickle" in payload,
        "libraries": library_versions(),
        "sha256": hashlib.sha256(payload).hexdigest(),
    }
    return json.dumps(header).encode() + b"\n" + payload


def library_versions() -> dict[str, str]:
    names = ("tui-eval", "numpy", "scipy", "scikit-learn")
    return {name: importlib.metadata.version(name) for name in names}


def read_model(path: Path, tell: Callable[[str], None]) -> SavedModel:
    """Unpickling runs code, so the file has to come from someone whom the user trusts."""
    subject = f'The model "{path}"'
    header, payload = _checked_parts(path, subject)
    if header["holds_code"] and header["python"] != _PYTHON:
        raise InputError(
            f"{subject} holds a plugin's code for Python {header['python']}, and this is "
            f"{_PYTHON}. {_REMEDY}"
        )
    saved_with = ", ".join(f"{name} {version}" for name, version in header["libraries"].items())
    try:
        with warnings.catch_warnings(record=True, action="always") as complaints:
            winner = unpickle(payload)
    except ModuleNotFoundError as error:
        raise InputError(
            f'{subject} needs the module "{error.name}". Install it or, if it is a file, pass '
            f"that with --plugin. The model's family comes from {header['origin']}."
        ) from error
    except Exception as error:
        raise InputError(
            f"{subject} cannot be loaded ({describe(error)}). It was saved with {saved_with}. "
            + _REMEDY
        ) from error
    if complaints and header["libraries"] != library_versions():
        tell(f"{subject} was saved with {saved_with}, and may predict differently now. {_REMEDY}")
    winner, read_without = with_reading_rules(winner, header)
    return SavedModel(winner, header["origin"], tuple(header["missing"]), read_without)


def _checked_parts(path: Path, subject: str) -> tuple[dict[str, Any], bytes]:
    try:
        first_line, _, payload = path.read_bytes().partition(b"\n")
    except OSError as error:
        raise InputError(f"{subject} cannot be read: {error.strerror}. {_REMEDY}") from None
    with contextlib.suppress(ValueError, LookupError, TypeError, RecursionError):
        header = json.loads(first_line)
        if type(header["format"]) is int:
            check_format(header["format"], FORMAT, subject)
        if (
            all(type(header[key]) is kind for key, kind in _HEADER_TYPES.items())
            and all(type(text) is str for text in header["missing"])
            and header["sha256"] == hashlib.sha256(payload).hexdigest()
        ):
            return header, payload
    raise InputError(f"{subject} is damaged. {_REMEDY}")
