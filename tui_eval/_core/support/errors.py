"""The ways in which work ends early."""

import contextlib
from collections.abc import Iterable, Iterator
from difflib import get_close_matches


class InputError(Exception):
    """Something that the user can correct. The message says what, where, and what to do."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
        """The `Study` field at fault, so that the app can show the message beside it."""


class NotApplicable(Exception):
    """A method has no answer for this candidate or metric. The study goes on without it."""


class RunFailed(Exception):
    """The study was valid, but could not be finished."""


class NoAnswer(RunFailed):
    """The candidates themselves failed, not the machine that fitted them."""


class Cancelled(Exception):
    """The user stopped the run."""


def describe(error: BaseException) -> str:
    """One line that says why a plugin's code failed."""
    message = " ".join(str(error).split())[:300]
    if message and type(error) in (ValueError, InputError, NotApplicable):
        return message
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def suggest(word: str, known: Iterable[str]) -> str:
    """The sentence that follows "unknown name": the nearest name, or the choices."""
    names = {name.casefold(): name for name in known}
    if close := get_close_matches(word.casefold(), names, n=1):
        return f'Did you mean "{names[close[0]]}"?'
    shown = list(names.values())[:30]
    more = ", ..." if len(names) > len(shown) else ""
    return f"Choose from: {', '.join(shown)}{more}." if shown else "There are none to choose from."


@contextlib.contextmanager
def as_input_error(field: str | None, subject: str = "") -> Iterator[None]:
    """Reports whatever goes wrong inside, a plugin's fault too, against one study option."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error), error.field or field) from error.__cause__
    except Exception as error:
        raise InputError(f"{subject or field}: {describe(error)}", field) from error
