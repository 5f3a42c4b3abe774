"""A lock between processes that dies with its holder. SQLite does the locking, on every system."""

import contextlib
import sqlite3
import uuid
from collections.abc import Iterator
from pathlib import Path

from tui_eval._store.files import DRAFT_SUFFIX


@contextlib.contextmanager
def try_lock(path: Path) -> Iterator[bool]:
    """Whether the lock was free. On a file system without locks, it always is."""
    if not path.exists():
        path.touch()
    with contextlib.closing(sqlite3.connect(path, timeout=0.2)) as connection:
        error = _acquire(connection)
        if error is None or not has_locks(path.parent):
            yield True
        elif error.sqlite_errorname == "SQLITE_BUSY":
            yield False
        else:
            raise OSError(f"it cannot be locked ({error})") from error


def has_locks(folder: Path) -> bool:
    """SQLite calls a file busy where none can be locked, so this tries one that nobody holds."""
    probe = folder / f".{uuid.uuid4().hex}{DRAFT_SUFFIX}"
    try:
        with contextlib.closing(sqlite3.connect(probe, timeout=0)) as connection:
            error = _acquire(connection)
    except sqlite3.Error:
        return True  # A folder that cannot be written has another fault, which shows later.
    probe.unlink(missing_ok=True)
    return error is None or not error.sqlite_errorname.endswith(("BUSY", "LOCK"))


def _acquire(connection: sqlite3.Connection) -> sqlite3.Error | None:
    try:
        connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
    except sqlite3.Error as error:
        return error
    return None
