"""The journal of finished fits: a SQLite file of checksummed arrays, with no pickles."""

from __future__ import annotations

import contextlib
import json
import math
import os
import re
import sqlite3
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from tui_eval._core.results.journal import Record
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.formats import check_format
from tui_eval._core.support.text import counted
from tui_eval._store.lock import has_locks

FORMAT = 1
_SCHEMA = f"""
    BEGIN IMMEDIATE;
    CREATE TABLE IF NOT EXISTS records (
        key TEXT PRIMARY KEY, layout TEXT NOT NULL, checksum INTEGER NOT NULL, arrays BLOB NOT NULL
    );
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""
_KEYS_PER_QUERY = 500
_LARGEST_RECORD_BYTES = 900_000_000  # SQLite's own limit is 1e9.
_TROUBLES = (sqlite3.Error, OSError, UnicodeError)
_NO_SHARED_MEMORY = ("SQLITE_IOERR_SHM", "SQLITE_CANTOPEN", "SQLITE_PROTOCOL")
_OUTSIDE_CAUSES = ("FULL", "IOERR", "READONLY", "CANTOPEN", "BUSY", "LOCKED", "PERM", "PROTOCOL")


class SqliteJournal:
    """A journal only saves time, so its troubles go to `tell`, and never end a run."""

    def __init__(self, path: Path, tell: Callable[[str], None]) -> None:
        """Raises `InputError` for a journal of a newer format."""
        self._path, self._tell = path, tell
        self._connection: sqlite3.Connection | None = None
        self._writable = True
        self._has_started_anew = False
        self._spoilt = 0
        with self._surviving():
            self._connect()

    def read(self, keys: Sequence[str]) -> Mapping[str, Record]:
        found = {}
        with self._surviving():
            for key, layout, checksum, arrays in self._rows(keys):
                if _is_intact(key, layout, checksum, arrays):
                    found[key.decode()] = _unpack(layout, arrays)
                else:
                    self._spoilt += 1
        return found

    def write(self, records: Mapping[str, Record]) -> None:
        if self._connection is None or not self._writable:
            return
        rows = (
            _pack(key, record)
            for key, record in records.items()
            if sum(array.nbytes for array in record.values()) <= _LARGEST_RECORD_BYTES
        )
        with self._surviving(), self._connection as transaction:
            transaction.executemany("INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)", rows)

    def close(self) -> None:
        self._disconnect()
        if self._spoilt:
            damage = counted(self._spoilt, "damaged record")
            self._tell(f'The journal "{self._path}" had {damage}, which went unused.')

    def _connect(self) -> None:
        if not has_locks(self._path.parent):
            self._open(f"?vfs={'win32' if os.name == 'nt' else 'unix'}-none", "EXCLUSIVE")
            return
        try:
            self._open("", "NORMAL")
        except sqlite3.Error as error:
            if not getattr(error, "sqlite_errorname", "").startswith(_NO_SHARED_MEMORY):
                raise
            # A write-ahead log that one process keeps to itself needs no shared memory.
            self._disconnect()
            self._open("", "EXCLUSIVE")

    def _open(self, query: str, locking: str) -> None:
        address = _uri(self._path) + query
        self._connection = connection = sqlite3.connect(address, timeout=30, uri=True)
        connection.text_factory = bytes
        connection.execute(f"PRAGMA locking_mode = {locking}")
        (found,) = connection.execute("PRAGMA user_version").fetchone()
        try:
            check_format(max(found, 1), FORMAT, f'The journal "{self._path}"')
        except InputError:
            self._disconnect()
            raise
        # A commit then survives the process without waiting for the disk.
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")
        if found != FORMAT:
            connection.executescript(_SCHEMA)

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = None

    def _rows(self, keys: Sequence[str]) -> Iterator[Any]:
        if self._connection is None:
            return
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            some = keys[start : start + _KEYS_PER_QUERY]
            places = ",".join("?" * len(some))
            yield from self._connection.execute(
                f"SELECT key, layout, checksum, arrays FROM records WHERE key IN ({places})", some
            )

    @contextlib.contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except _TROUBLES as error:
            if _is_damage(error) and not self._has_started_anew:
                self._start_anew()
            elif self._writable:
                self._writable = False
                self._tell(
                    f'The journal "{self._path}" cannot be written ({error}). What it holds is '
                    "safe, and the run goes on, but further fits will not be kept."
                )

    def _start_anew(self) -> None:
        self._has_started_anew = True
        self._disconnect()
        with self._surviving():
            aside = self._path.replace(self._path.with_name(f"{self._path.name}.damaged"))
            self._tell(
                f'The journal "{self._path}" is damaged, so its fits will be made again. '
                f'It was renamed to "{aside.name}".'
            )
            self._connect()


def _uri(path: Path) -> str:
    """SQLite takes the server of a network path only as part of the path: file:////server."""
    return re.sub("^file://(?!/)", "file:////", path.absolute().as_uri())


def _is_damage(error: Exception) -> bool:
    cause = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_")
    return not isinstance(error, OSError) and not cause.startswith(_OUTSIDE_CAUSES)


def _checksum(key: bytes, layout: bytes, arrays: bytes) -> int:
    return zlib.crc32(arrays, zlib.crc32(key + layout))


def _is_intact(key: Any, layout: Any, checksum: Any, arrays: Any) -> bool:
    are_bytes = type(key) is type(layout) is type(arrays) is bytes
    return are_bytes and checksum == _checksum(key, layout, arrays)


def _pack(key: str, record: Record) -> tuple[str, str, int, bytes]:
    layout = _layout_text(tuple((name, a.dtype.str, a.shape) for name, a in record.items()))
    arrays = b"".join(array.tobytes() for array in record.values())
    return key, layout, _checksum(key.encode(), layout.encode(), arrays), arrays


def _unpack(layout: bytes, arrays: bytes) -> Record:
    record, offset = {}, 0
    for name, dtype, shape in _parsed_layout(layout):
        stored = np.frombuffer(arrays, dtype, math.prod(shape), offset)
        # A copy is aligned and writable, as the array was before it was stored.
        record[name] = stored.reshape(shape).copy()
        offset += stored.nbytes
    return record


# Thousands of records share each layout.
_layout_text = lru_cache(256)(json.dumps)
_parsed_layout = lru_cache(256)(json.loads)
