"""The saved winner: one line of JSON that says what it needs, then its parts."""

import contextlib
import hashlib
import importlib.metadata
import json
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tui_eval._core.data.dataset import Feature
from tui_eval._core.models.winner import FittedWinner
from tui_eval._core.results.result import Result
from tui_eval._core.study.reading_rules import RULES
from tui_eval._core.support.errors import InputError, RunFailed, describe
from tui_eval._core.support.formats import check_format
from tui_eval._questions.question import PLAIN, Question
from tui_eval._store.migrations.first_gaps import with_medians
from tui_eval._store.migrations.model_1 import PickledWinner
from tui_eval._store.parts.names import PartNames, UnknownPart
from tui_eval._store.parts.payload import Payload, payload_of
from tui_eval._store.trust import refusal

FORMAT = 2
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
    question: Question = PLAIN
    result: Result | None = None
    """What its run found, which new rows are checked against. It has a file of its own."""


def model_bytes(model: SavedModel) -> bytes:
    try:
        root = model.winner if model.question is PLAIN else (model.winner, model.question)
        data, pickle = payload_of(root, PartNames.installed())
    except Exception as error:
        raise RunFailed(f"{model.winner.label} cannot be saved: {describe(error)}") from error
    payload = data + pickle
    header = {
        "format": FORMAT,
        "label": model.winner.label,
        "origin": model.origin,
        "missing": model.missing,
        "read_without": model.read_without,
        "python": _PYTHON,
        "needs_trust": bool(pickle),
        # What cannot be imported is stored as bytecode, which suits one version of Python only.
        "holds_code": b"cloudpickle" in pickle,
        "libraries": library_versions(),
        "sha256": hashlib.sha256(payload).hexdigest(),
    }
    return json.dumps(header).encode() + b"\n" + payload


def needs_trust(path: Path) -> bool:
    """As the first line of a model that was just written says. Loading does not rely on it."""
    with path.open("rb") as stream:
        return bool(json.loads(stream.readline())["needs_trust"])


def library_versions() -> dict[str, str]:
    names = ("tui-eval", "numpy", "scipy", "scikit-learn")
    return {name: importlib.metadata.version(name) for name in names}


def read_model(path: Path, tell: Callable[[str], None], *, trust: bool = False) -> SavedModel:
    """Without `trust`, it refuses a model that would run code."""
    subject = f'The model "{path}"'
    header, payload = _checked_parts(path, subject)
    with _explained(subject, header):
        stored = (Payload if header["format"] == FORMAT else PickledWinner)(
            payload, PartNames.installed()
        )
    if stored.code and not trust:
        raise refusal(subject, _worth_naming(stored.code, header["origin"]))
    if header["holds_code"] and header["python"] != _PYTHON:
        raise InputError(
            f"{subject} holds a plugin's code for Python {header['python']}, and this is "
            f"{_PYTHON}. {_REMEDY}"
        )
    with _explained(subject, header), warnings.catch_warnings(record=True, action="always") as said:
        root = stored.load()
        winner, question = root if isinstance(root, tuple) else (root, PLAIN)
        if not _is_a_winner(winner) or not isinstance(question, Question):
            raise ValueError("it holds no winner")
        if isinstance(stored, PickledWinner):
            winner = with_medians(winner, path.parent)
    if said and header["libraries"] != library_versions():
        tell(f"{subject} was {_saved_with(header)}, and may predict differently now. {_REMEDY}")
    rules = stored.read_without if isinstance(stored, PickledWinner) else header["read_without"]
    return SavedModel(winner, header["origin"], tuple(header["missing"]), tuple(rules), question)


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
            and (header["format"] < FORMAT or set(header["read_without"]) <= RULES.keys())
            and header["sha256"] == hashlib.sha256(payload).hexdigest()
        ):
            return header, payload
    raise InputError(f"{subject} is damaged. {_REMEDY}")


@contextlib.contextmanager
def _explained(subject: str, header: dict[str, Any]) -> Iterator[None]:
    """Turns each failure to load into a message that says what to do."""
    try:
        yield
    except UnknownPart as error:
        raise InputError(
            f'{subject} has a part, "{str(error)[:200]}", that nothing installed here has. It '
            f"comes from {header['origin']}, and was {_saved_with(header)}. Install or upgrade it."
        ) from None
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and _could_be_installed(error.name or ""):
            raise InputError(
                f'{subject} needs the module "{error.name}". Install it or, if it is a file, pass '
                f"that with --plugin. The model's family comes from {header['origin']}."
            ) from error
        raise InputError(
            f"{subject} cannot be loaded ({describe(error)[:200]}). It was {_saved_with(header)}. "
            + _REMEDY
        ) from error


def _could_be_installed(module: str) -> bool:
    """Otherwise it was a private part of another version of a library, such as "_loss"."""
    return "." not in module and not module.startswith("_")


def _saved_with(header: dict[str, Any]) -> str:
    return "saved with " + ", ".join(" ".join(map(str, e)) for e in header["libraries"].items())


def _worth_naming(paths: list[str], origin: str) -> list[str]:
    """What a pickle calls, less the plumbing that every pickle of arrays or of code has."""
    if any(path.startswith("cloudpickle.") for path in paths):
        return [f"the Python code that it holds, which it says is from {origin}"]
    plumbing = ("numpy.dtype", "numpy.ndarray", "numpy._core.", "tui_eval_builtin.")
    return [path for path in paths if not path.startswith(plumbing)] or paths


def _is_a_winner(winner: object) -> bool:
    """Whether it has what reading new rows relies on. A fault in its model shows in predicting."""
    return (
        isinstance(winner, FittedWinner)
        and all(isinstance(feature, Feature) for feature in winner.features)
        and all(isinstance(text, str) for text in (winner.label, *winner.classes))
        and all(isinstance(feature.name, str) for feature in winner.features)
        and all(isinstance(ends, np.ndarray) for ends in (winner.lowest, winner.highest))
    )
