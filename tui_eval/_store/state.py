"""The user's state folder, where the app keeps its journals. Imports nothing heavy.

Each dataset has one journal, which all its studies share. A study file beside the journal marks
a run that has not finished.
"""

import contextlib
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import platformdirs

from tui_eval._core.support.errors import InputError, RunFailed
from tui_eval._store.lock import try_lock
from tui_eval._store.study_file import StudyFile, open_study, write_study

_KEPT_DATASETS = 20
_KEPT_BYTES = 2 * 2**30
_KEPT_SECONDS = 30 * 24 * 3600
_TROUBLES = (OSError, InputError, RunFailed)


@dataclass(frozen=True, kw_only=True)
class UnfinishedRun(StudyFile):
    started: datetime


def state_folder(folder: Path | None = None) -> Path:
    return folder or platformdirs.user_state_path("tui-eval")


def journal_path(fingerprint: str, folder: Path | None = None) -> Path:
    """Makes room for this dataset's journal, by removing those not used for longest."""
    runs = _runs_folder(folder)
    # Predictions tell much about the data, so they are the user's alone.
    runs.mkdir(mode=0o700, parents=True, exist_ok=True)
    with contextlib.suppress(*_TROUBLES):
        _prune(runs, fingerprint)
    return runs / f"{fingerprint}.sqlite"


@contextlib.contextmanager
def marked_unfinished(
    fingerprint: str, saved: StudyFile, folder: Path | None = None
) -> Iterator[None]:
    """Marks the run as unfinished. The mark is removed when it finishes or fails, not if killed."""
    mark = _runs_folder(folder) / f"{fingerprint}.toml"
    with contextlib.ExitStack() as held:
        with contextlib.suppress(*_TROUBLES):
            held.enter_context(try_lock(mark.with_suffix(".lock")))
            write_study(mark, saved)
        try:
            yield
        except (InputError, RunFailed):
            _remove(mark)
            raise
        _remove(mark)


def unfinished_runs(folder: Path | None = None) -> list[UnfinishedRun]:
    """Newest first, without those that are still running or whose data is gone."""
    found = []
    for mark in _runs_folder(folder).glob("*.toml"):
        with contextlib.suppress(*_TROUBLES), try_lock(mark.with_suffix(".lock")) as is_idle:
            saved = open_study(str(mark), trust=True)  # The user's own app wrote it.
            data = saved.study.data
            if is_idle and data and (data.startswith("demo:") or Path(data).exists()):
                started = datetime.fromtimestamp(mark.stat().st_mtime)
                found.append(UnfinishedRun(saved.study, saved.plugin_files, started=started))
    return sorted(found, key=lambda run: run.started, reverse=True)


def _remove(mark: Path) -> None:
    with contextlib.suppress(OSError):
        mark.unlink()


def _runs_folder(folder: Path | None) -> Path:
    return state_folder(folder) / "runs"


def _prune(runs: Path, wanted: str) -> None:
    by_dataset = defaultdict(list)
    for file in runs.iterdir():
        by_dataset[file.name.partition(".")[0]].append(file)
    last_used = {
        name: max(file.stat().st_mtime for file in files) for name, files in by_dataset.items()
    }
    last_used.pop(wanted, None)
    last_used.pop("", None)
    size = 0
    for place, name in enumerate(sorted(last_used, key=last_used.__getitem__, reverse=True), 1):
        size += sum(file.stat().st_size for file in by_dataset[name])
        is_old = time.time() - last_used[name] > _KEPT_SECONDS
        if is_old or place >= _KEPT_DATASETS or size > _KEPT_BYTES:
            lock = runs / f"{name}.lock"
            with try_lock(lock) as is_idle:
                doomed = {*by_dataset[name], lock} if is_idle else set()
            for file in doomed:
                file.unlink()
