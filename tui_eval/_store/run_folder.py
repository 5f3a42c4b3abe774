"""The folder of one run: its journal while it works, and its results once it is done."""

from __future__ import annotations

import contextlib
import filecmp
import itertools
import json
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from tui_eval._core.support.errors import InputError, RunFailed
from tui_eval._core.support.formats import check_format
from tui_eval._store.files import DRAFT_SUFFIX, read_text, write_file, writing_to
from tui_eval._store.lock import has_locks, try_lock

FORMAT = 1
STUDY = "study.toml"
JOURNAL = "journal.sqlite"
MODEL = "winner.model"
HELD_OUT, HELD_OUT_DESIGN = "held-out.csv", "held-out.npz"
EARLIER = "earlier"
RESULT = "result.json"
"""Removed first and written last, so the other results belong to it whenever it is there."""

_MANIFEST = ".tui-eval.json"
_LOCK = ".tui-eval.lock"
_HARMLESS = (_LOCK, DRAFT_SUFFIX, ".DS_Store")


@dataclass(frozen=True)
class RunFolder:
    """A folder that is ours, and locked."""

    path: Path

    def begin(self, study: bytes) -> None:
        """Notes the study at once, unless that would mislabel the results of another."""
        path = self.path / STUDY
        if not (self.path / RESULT).exists():
            with writing_to(self.path):
                kept = _interrupted_move(self.path)
                is_kept = kept and filecmp.cmpfiles(self.path, kept, [STUDY], shallow=False)[0]
                if path.is_file() and path.read_bytes() != study and not is_kept:
                    self._keep_earlier({STUDY})
            write_file(path, study)

    def finish(self, files: Mapping[str, bytes], begun: bytes | None = None) -> Path | None:
        """Stores the results. Returns the place of earlier ones, if they differed.

        `begun` is this run's study as `begin` noted it, before a time limit cut it.
        """
        with writing_to(self.path), self._draft("new") as draft:
            for name, content in files.items():
                write_file(draft / name, content, shown_as=self.path / name)
            present = {n for n in (*_listed(self.path), *files) if (self.path / n).is_file()}
            # A model that holds a pickle need not have the same bytes each time.
            compared = present - {MODEL}
            if compared == {STUDY} and (self.path / STUDY).read_bytes() == begun:
                compared = set()
            same, _, _ = filecmp.cmpfiles(self.path, draft, compared, shallow=False)
            earlier = _interrupted_move(self.path)
            if earlier is None and compared.difference(same):
                earlier = self._keep_earlier(present)
            _write_manifest(self.path, sorted({*present, *files}), moved_to=earlier)
            if earlier is not None:
                (self.path / RESULT).unlink(missing_ok=True)
            for name in present.difference(files):
                (self.path / name).unlink()
            for name in sorted(files, key=lambda name: name == RESULT):
                (draft / name).replace(self.path / name)
            with contextlib.suppress(RunFailed):  # The results are whole even so.
                _write_manifest(self.path, list(files))
        return earlier

    def _keep_earlier(self, names: set[str]) -> Path:
        places = (self.path / EARLIER / str(number) for number in itertools.count(1))
        place = next(place for place in places if not place.exists())
        with self._draft("old") as draft:
            for name in (*names, _MANIFEST):
                shutil.copy2(self.path / name, draft)
            place.parent.mkdir(exist_ok=True)
            return draft.rename(place)

    @contextlib.contextmanager
    def _draft(self, name: str) -> Iterator[Path]:
        draft = self.path / f".{name}{DRAFT_SUFFIX}"
        draft.mkdir()
        try:
            yield draft
        finally:
            shutil.rmtree(draft, ignore_errors=True)


@contextlib.contextmanager
def claim(path: Path, tell: Callable[[str], None] = lambda message: None) -> Iterator[RunFolder]:
    """Takes a folder that is new, empty or an earlier run's, and keeps other runs out of it."""
    with contextlib.ExitStack() as held:
        with writing_to(path):
            _refuse_if_foreign(path)
            path.mkdir(parents=True, exist_ok=True)
            if not held.enter_context(try_lock(path / _LOCK)):
                raise InputError(
                    f'Another run is using "{path}". Wait for it, or choose another folder.'
                )
            if not has_locks(path):
                tell(f'The file system of "{path}" has no locks, so run one study at a time there.')
            _write_manifest(path, _listed(path), moved_to=_interrupted_move(path))
            for leftover in path.glob(f".*{DRAFT_SUFFIX}"):
                if leftover.is_dir():
                    shutil.rmtree(leftover)
                else:
                    leftover.unlink(missing_ok=True)
        yield RunFolder(path)


def own_files(folder: Path) -> list[Path]:
    """What a run wrote in the folder, and what every run will. Nothing, if no run has used it."""
    if not (folder / _MANIFEST).is_file():
        return []
    journal = (f"{JOURNAL}{suffix}" for suffix in ("", "-wal", "-shm"))
    names = (*_listed(folder), STUDY, RESULT, MODEL, *journal, _MANIFEST, _LOCK)
    return [folder / name for name in names]


def is_saved_run(name: str) -> bool:
    """Whether it names the folder of a finished run that has a study."""
    folder = os.path.expanduser(name)  # noqa: PTH111 - unlike pathlib's, these never raise
    return all(os.path.isfile(f"{folder}/{file}") for file in (RESULT, STUDY))  # noqa: PTH113


def finished_file(path: Path, name: str) -> Path:
    """A file of a finished run, given its folder or any file in it."""
    folder = path.parent if path.is_file() else path
    _listed(folder)  # Refuses a newer format.
    if (folder / RESULT).is_file():
        return folder / name
    if (folder / _MANIFEST).exists():
        raise InputError(
            f'The run in "{folder}" has not finished. Resume it with the same command, or with '
            f'"tui-eval run {folder / STUDY} --out {folder}".'
        )
    fault = f'"{path}" is not a saved run.' if path.exists() else f'There is no folder "{path}".'
    raise InputError(f'{fault} Name a folder that "tui-eval run --out" wrote.')


def _refuse_if_foreign(path: Path) -> None:
    if not path.exists() or (path / _MANIFEST).exists():
        return
    if not path.is_dir():
        raise InputError(f'"{path}" is a file. Name a new or empty folder.')
    for entry in sorted(path.iterdir()):
        if not entry.name.endswith(_HARMLESS):
            raise InputError(
                f'"{path}" holds other things, such as "{entry.name}", and is not a saved run. '
                "Name a new or empty folder."
            )


def _listed(folder: Path) -> list[str]:
    """The results that a run wrote there. Refuses a folder of a newer format."""
    path = folder / _MANIFEST
    if not path.exists():
        return []
    try:
        manifest = json.loads(read_text(path, "list of files"))
        check_format(manifest["format"], FORMAT, f'The run folder "{folder}"')
        return [Path(name).name for name in manifest["files"]]
    except (ValueError, LookupError, TypeError):
        raise InputError(
            f'"{path}" is damaged. Delete it to read the run; to run again, choose another folder.'
        ) from None


def _interrupted_move(folder: Path) -> Path | None:
    """Where the last whole results are, if a run was killed while it replaced them.

    The results in the folder itself are then a mix of two runs, and not worth keeping.
    """
    if (folder / RESULT).exists() or not _listed(folder):
        return None
    name = json.loads(read_text(folder / _MANIFEST, "list of files")).get("moved_to")
    place = folder / EARLIER / Path(str(name)).name
    return place if place.is_dir() else None


def _write_manifest(folder: Path, files: list[str], moved_to: Path | None = None) -> None:
    move = {"moved_to": moved_to.name} if moved_to else {}
    manifest = json.dumps({"format": FORMAT, "files": files, **move})
    write_file(folder / _MANIFEST, f"{manifest}\n".encode(), shown_as=folder)
