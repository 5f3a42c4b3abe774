"""What a run tells its front while it works."""

from dataclasses import dataclass
from typing import TypeAlias

from tui_eval._core.results.result import CandidateResult, Result


@dataclass(frozen=True)
class Started:
    """The table with every candidate still running."""

    result: Result


@dataclass(frozen=True)
class Scored:
    """The rows that changed, the baseline's with index -1. Sent a few times a second at most."""

    candidates: tuple[CandidateResult, ...]


@dataclass(frozen=True)
class Chosen:
    """The finished table and its winner. The final estimate is still to come."""

    result: Result


@dataclass(frozen=True)
class Progress:
    stage: str
    fits_done: int
    fits_total: int
    fits_reused: int
    """Those of `fits_done` that came from the journal."""
    seconds_left: float | None
    share_done: float
    """The share of the run's time that has passed, as fits vary too much to count.

    It never falls.
    """


Event: TypeAlias = Started | Scored | Chosen | Progress
