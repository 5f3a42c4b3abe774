"""A warning for the user, as a value that a result can hold."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    """A warning. Its message says what to do."""

    code: str
    message: str
