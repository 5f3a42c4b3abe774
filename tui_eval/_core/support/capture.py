"""Capturing what a plugin prints, warns or raises."""

import contextlib
import io
import threading
import traceback
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

# The streams and the warning filters belong to the whole process, so threads take turns.
_turn = threading.RLock()


@dataclass
class Captured:
    printed: str = ""
    error: BaseException | None = None
    traceback: str = ""


@contextlib.contextmanager
def silenced() -> Iterator[io.StringIO]:
    """Keeps printed text and libraries' warnings off the user's screen."""
    printed = io.StringIO()
    with (
        _turn,
        contextlib.redirect_stdout(printed),
        contextlib.redirect_stderr(printed),
        warnings.catch_warnings(action="ignore"),
    ):
        yield printed


@contextlib.contextmanager
def captured() -> Iterator[Captured]:
    """As `silenced`, and an exception becomes a value. Read it once the block has ended."""
    call = Captured()
    with silenced() as printed:
        try:
            yield call
        except (Exception, SystemExit) as error:
            call.error, call.traceback = error, traceback.format_exc()
    call.printed = printed.getvalue()


def raised_within(error: BaseException, component: object) -> bool:
    """Whether the error came up through one of this object's methods."""
    frames = traceback.walk_tb(error.__traceback__)
    return any(frame.f_locals.get("self") is component for frame, _ in frames)
