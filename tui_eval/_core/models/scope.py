"""The new rows that a winner's final estimate holds for, as its saved model remembers them."""

from dataclasses import dataclass

from tui_eval._core.data.dataset import Feature
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.saved_names import saved_as


@saved_as("known-subjects")
@dataclass(frozen=True, eq=False)
class KnownSubjects:
    """A column of subjects or series, of which the estimate speaks only of those in the data."""

    feature: Feature
    values: Floats
    """Those that the data have, where the feature is a number and so lists no levels."""


@saved_as("scope")
@dataclass(frozen=True, eq=False, kw_only=True)
class Scope:
    subjects: tuple[KnownSubjects, ...] = ()
    time: Feature | None = None
    until: float = 0.0
    """The last time that the estimate speaks of."""
    period: int | None = None
    """How many distinct times that is after the data's last. `None` if the rows were shuffled."""
    group_rows: float | None = None
    """How many rows a typical training row's group had, where there were groups or copies."""
