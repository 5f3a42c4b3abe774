"""Opening a file or standard input, so that it can be read more than once."""

from __future__ import annotations

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, TextIO, TypeAlias

from tui_eval._core.support import limits
from tui_eval._core.support.errors import InputError, describe, suggest
from tui_eval._core.support.text import printable
from tui_eval._data.table import quoted

OnProgress: TypeAlias = Callable[[float], None]
"""Is told the share of a large file that has been read."""


def unwatched(share: float) -> None:
    """Shows no progress."""


@dataclass(frozen=True)
class Source:
    content: Path | bytes
    notes: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        content = self.content
        return content.stat().st_size if isinstance(content, Path) else len(content)

    def binary(self) -> BinaryIO:
        content = self.content
        return content.open("rb") if isinstance(content, Path) else io.BytesIO(content)

    @contextmanager
    def text(self, encoding: str) -> Iterator[TextIO]:
        with self.binary() as stream:
            try:
                text = io.TextIOWrapper(stream, encoding)
            except LookupError:
                raise InputError(
                    f"There is no encoding {quoted(encoding)}. Try utf-8, utf-16 or cp1252.",
                    "encoding",
                ) from None
            try:
                yield text
            except UnicodeError:
                raise InputError(
                    f"The file is not all {encoding} text. Pass its encoding with --encoding, "
                    "or save it as UTF-8.",
                    "encoding",
                ) from None


def open_source(name: str) -> Source:
    """The file of that name, or standard input for "-"."""
    if name == "-":
        if sys.stdin is None or sys.stdin.isatty():
            raise InputError("Nothing is piped to standard input. Name a file instead.", "data")
        return _drain(sys.stdin.buffer)
    path = Path(name).expanduser() if name.startswith("~/") else Path(name)
    shown = f'"{printable(name)}"'
    if path.is_dir():
        raise InputError(f"{shown} is a folder. Name a data file.", "data")
    if not path.exists():
        nearby = suggest(path.name, (file.name for file in path.parent.glob("*")))
        advice = printable(nearby) if nearby.startswith("Did") else "Check its name and folder."
        raise InputError(f"There is no file {shown}. {advice}", "data")
    if path.is_file():
        check_size(path.stat().st_size)
        return Source(path.resolve())
    with path.open("rb") as pipe:
        return _drain(pipe)


def _drain(pipe: BinaryIO) -> Source:
    content = io.BytesIO()
    while piece := pipe.read(2**20):
        content.write(piece)
        check_size(content.tell())
    return Source(content.getvalue())


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise InputError(
            f"The data are larger than the limit of {limits.FILE_BYTES / 2**30:g} GB. "
            "Keep fewer rows or columns.",
            "data",
        )


def damaged(kind: str, error: Exception) -> InputError:
    reason = printable(describe(error))
    return InputError(
        f"The file is damaged, or not valid {kind} ({reason}). Make it again.", "data"
    )
