"""A lock between processes that dies with its holder."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def try_lock(path: Path) -> Iterator[bool]:
    """Whether the lock was free. SQLite does the locking, as it can on every system."""
    if not path.exists():
        path.touch()
    with contextlib.closing(sqlite3.connect(path, timeout=0.2)) as connection:
        yield _acquire(connection)


def _acquire(connection: sqlite3.Connection) -> bool:
    try:
        connection.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;")
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            return False
        raise OSError(f"it cannot be locked ({error})") from error
    return True
