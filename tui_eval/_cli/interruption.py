"""Ctrl+C, a dropped connection and `kill` all end a command in the same orderly way."""

import contextlib
import signal
import threading
from collections.abc import Iterator

_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]

stop_requested = threading.Event()
"""Whether a signal asked to stop. A library may swallow the exception, but not this flag."""


class Interrupted(BaseException):
    """Not a KeyboardInterrupt, which some learners catch so as to return a half-trained model."""


@contextlib.contextmanager
def stopping_on_signals() -> Iterator[None]:
    def stop(number: int, frame: object) -> None:
        stop_requested.set()
        raise Interrupted

    # A signal that is ignored, as under nohup, stays ignored.
    heeded = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    previous = {number: signal.signal(number, stop) for number in heeded}
    try:
        yield
    except Exception as error:
        if stop_requested.is_set():
            raise Interrupted from error
        raise
    finally:
        stop_requested.clear()
        for number, handler in previous.items():
            signal.signal(number, handler)
