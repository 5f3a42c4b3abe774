"""The rule for each file that a user names as an output: it replaces no input and no saved run."""

import contextlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from tui_eval._core.support.errors import InputError
from tui_eval._store import run_folder
from tui_eval._store.study_file import StudyFile, read_study


def refuse_to_overwrite(output: Path, inputs: Iterable[str | None]) -> None:
    refuse_if_input(output, inputs)
    target = Path(os.path.realpath(output))
    for own in run_folder.own_files(target.parent):
        # Where a file system ignores letter case, only the second test tells.
        if target == own or _is_same_file(target, str(own)):
            raise InputError(f'"{output}" is a file of a saved run. Choose another name.')


def refuse_if_input(output: Path, inputs: Iterable[str | None]) -> None:
    if any(_is_same_file(output, name) for name in inputs if name):
        raise InputError(f'"{output}" is an input, and would be lost. Choose another name.')


def study_inputs(saved: StudyFile) -> list[str]:
    study = saved.study
    return [name for name in (study.data, study.test, study.splits, *saved.plugin_files) if name]


def run_inputs(folder: Path) -> list[str]:
    """The files that a saved run was made from, as far as its study file tells."""
    try:
        names = study_inputs(read_study(folder / run_folder.STUDY))
    except InputError:
        return []
    folder = folder.resolve()
    if folder.parent.name == run_folder.EARLIER:
        # Its relative paths still start from the folder that it was moved out of.
        names += [str(folder.parents[1] / os.path.relpath(name, folder)) for name in names]
    return names


def _is_same_file(path: Path, name: str) -> bool:
    with contextlib.suppress(OSError, ValueError):
        other = os.fstat(sys.stdin.fileno()) if name == "-" else Path(name).expanduser().stat()
        return path.is_file() and os.path.samestat(path.stat(), other)
    return False
