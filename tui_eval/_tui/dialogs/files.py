"""Choosing a file: type a path, or walk the folders."""

import os
from collections.abc import Mapping
from pathlib import Path

from rich.filesize import decimal

from tui_eval._tui.dialogs.choice import MOST_ROWS, Choice

_MOST_FILES = 500
_SUFFIXES = (
    *("", ".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".psv", ".gz", ".bz2", ".xz", ".zip"),
    *(
        ".xlsx",
        ".xlsm",
        ".xlsb",
        ".xls",
        ".ods",
        ".parquet",
        ".pq",
        ".arff",
        ".dta",
        ".sav",
        ".zsav",
    ),
    *(".sas7bdat", ".xpt", ".json", ".jsonl", ".ndjson", ".toml"),
)
"""A file with any other ending is listed only once its whole name is typed."""
_UP = f"..{os.sep}"


def list_folder(folder: Path, part: str = "", suffixes: tuple[str, ...] = ("",)) -> dict[str, str]:
    """The names that hold `part`, each with its size. A folder's name ends in a slash."""
    part = part.casefold()
    try:
        paths = [path for path in folder.expanduser().iterdir() if part in path.name.casefold()]
    except (OSError, RuntimeError):
        return {}
    paths = [path for path in paths if part.startswith(".") or not path.name.startswith(".")]
    paths = [path for path in paths if path.name.casefold().endswith(suffixes)]
    paths = [path for path in paths if path.name.casefold() == part or _may_be_opened(path)]
    paths.sort(key=lambda path: (not path.name.casefold().startswith(part), path.name.casefold()))
    listing = {}
    for path in paths[:_MOST_FILES]:
        try:
            is_folder, size = path.is_dir(), path.stat().st_size
        except OSError:
            continue
        listing[path.name + os.sep * is_folder] = "folder" if is_folder else decimal(size)
    return listing


def _may_be_opened(path: Path) -> bool:
    """A folder, or a file that is named like data, splits or a study."""
    return path.suffix.casefold() in _SUFFIXES or os.path.isdir(path)  # noqa: PTH112 - never raises


class FilePicker(Choice):
    """Answers with a path as it was typed, so that a relative one stays relative."""

    KEYS = "type a path · ↑↓ move · enter open · esc cancel"

    def __init__(self, title: str, besides: Mapping[str, str] | None = None) -> None:
        """`besides` are offered after the files, each with its description."""
        super().__init__(title, besides or {})
        self.entries.styles.height = MOST_ROWS

    def matches(self, typed: str) -> Mapping[str, str]:
        folder, part = os.path.split(typed)
        up = {_UP: "folder above"} if part in ("", "..") else {}
        return {
            **list_folder(Path(folder), part),
            **up,
            **({} if folder else super().matches(typed)),
        }

    def choose(self, option: str) -> None:
        path = os.path.normpath(Path(os.path.split(self.field.value)[0], option))
        if option.endswith(os.sep):
            self.field.clear()
            self.field.insert_text_at_cursor(path.rstrip(os.sep) + os.sep)
        else:
            self.answer(str(Path(path).expanduser()) if path.startswith(f"~{os.sep}") else path)
