"""Reading and writing whole files, with a clear message where the system refuses."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from tui_eval._core.support.errors import InputError, RunFailed

DRAFT_SUFFIX = ".tui-eval-draft"
_STREAM_FOLDERS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))
_PATH_FAULTS = (FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError)


def read_text(path: Path, noun: str, field: str | None = None) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        message = f'There is no {noun} "{path}". Check its name and folder.'
    except OSError as error:
        message = f'The {noun} "{path}" cannot be read: {error.strerror}.'
    except UnicodeError:
        message = f'The {noun} "{path}" is not UTF-8 text. Save it as that.'
    raise InputError(message, field)


@contextlib.contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Tells a place that cannot be written, which is bad input, from a disk that fails."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        refusal = f'Cannot write to "{path}": {error.strerror or error}.'
        if isinstance(error, (*_PATH_FAULTS, PermissionError)) or not _is_writable(path):
            raise InputError(f"{refusal} Choose another place.") from error
        raise RunFailed(
            f"{refusal} Nothing saved before is harmed. Make room, and try again."
        ) from error


def _is_writable(path: Path) -> bool:
    return os.access(next(filter(os.path.exists, (path, *path.parents)), path), os.W_OK)


@contextlib.contextmanager
def replacing(path: Path, shown_as: Path | None = None) -> Iterator[BinaryIO]:
    """A stream whose content becomes the file whole, or not at all."""
    with writing_to(shown_as or path):
        if path.parent in _STREAM_FOLDERS or (path.exists() and not path.is_file()):
            # A pipe, a device or an open stream can be written to, but must not be replaced.
            with path.open("ab") as stream:
                yield stream
            return
        target = path.resolve()
        draft = target.with_name(f".{os.getpid()}{DRAFT_SUFFIX}")
        try:
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def write_file(path: Path, content: bytes, shown_as: Path | None = None) -> None:
    with replacing(path, shown_as) as stream:
        stream.write(content)
