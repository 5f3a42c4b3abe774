"""The app's finished runs, each a small run folder in the state folder. Imports nothing heavy."""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from tui_eval._core.support.errors import InputError
from tui_eval._core.support.formats import check_format
from tui_eval._store.files import write_file
from tui_eval._store.run_folder import STUDY
from tui_eval._store.state import state_folder
from tui_eval._store.study_file import StudyFile, open_study, study_bytes

FORMAT = 1
_ENTRY = "run.json"
"""Written last. It holds all that the start screen shows, so that nothing else is read there."""
_KEPT_RUNS = 30


@dataclass(frozen=True)
class RecentRun:
    folder: Path
    finished: datetime
    data: str
    """The file's real path, or a demo."""
    outcome: str
    """Its winner and error, in words."""

    def study(self) -> StudyFile:
        return open_study(str(self.folder / STUDY), trust=True)  # The user's own app wrote it.


def source_key(data: str) -> str:
    """The same for every spelling of one file's path."""
    return data if data.startswith("demo:") else os.path.realpath(Path(data).expanduser())


def remember(
    saved: StudyFile,
    fingerprint: str,
    outcome: str,
    files: Mapping[str, bytes],
    folder: Path | None = None,
) -> None:
    """In place of any run of the same study on the same rows. The oldest runs make room."""
    recent = _recent_folder(folder)
    # Predictions tell much about the data, so they are the user's alone.
    recent.mkdir(mode=0o700, parents=True, exist_ok=True)
    study = study_bytes(saved, recent / "run")
    own = recent / hashlib.sha256(study + fingerprint.encode()).hexdigest()[:16]
    own.mkdir(exist_ok=True)
    entry = {"format": FORMAT, "data": source_key(saved.study.data or ""), "outcome": outcome}
    for name, content in {**files, STUDY: study, _ENTRY: json.dumps(entry).encode()}.items():
        write_file(own / name, content)
    for old in sorted(recent.iterdir(), key=lambda run: -run.stat().st_mtime)[_KEPT_RUNS:]:
        shutil.rmtree(old, ignore_errors=True)


def recent_runs(folder: Path | None = None) -> list[RecentRun]:
    """Newest first, without any that is damaged or of a later format."""
    found = []
    for path in _recent_folder(folder).glob(f"*/{_ENTRY}"):
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, InputError):
            entry = json.loads(path.read_bytes())
            check_format(entry["format"], FORMAT, "A recent run")
            finished = datetime.fromtimestamp(path.stat().st_mtime)
            found.append(
                RecentRun(path.parent, finished, str(entry["data"]), str(entry["outcome"]))
            )
    return sorted(found, key=lambda run: run.finished, reverse=True)


def _recent_folder(folder: Path | None) -> Path:
    return state_folder(folder) / "recent"
