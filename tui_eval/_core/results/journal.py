"""Where finished work is kept, so that it is never fitted twice."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from numpy.typing import NDArray

Record: TypeAlias = Mapping[str, NDArray[Any]]
"""Named arrays of numbers: one candidate on one block of splits."""


class Journal(Protocol):
    def read(self, keys: Sequence[str]) -> Mapping[str, Record]:
        """The records that it has among these."""

    def write(self, records: Mapping[str, Record]) -> None:
        """Stores all of them or none, in place of any with the same key."""
