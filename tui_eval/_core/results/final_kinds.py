"""What a result's readers need to know of each final method. Imports nothing heavy.

A stored result holds only the method's name, so they are looked up by that.
"""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class FinalKind:
    brief: str
    """What follows "That estimate is" in the verdict."""
    in_full: str
    """What follows "estimated" in the report's methods. `{rows}` is how many were tested."""
    on_interval: str = ""
    """A sentence on how its interval is made, where that is not the study's usual way."""
    adjusts_own_score: bool = False
    """It starts from the score that selected the winner, and may leave that unchanged."""
    on_test_rows: bool = False
    """It scores rows that took no part in the selection."""
    sets_rows_aside: bool = False
    """Those rows are taken out of the data."""


FINAL_KINDS = {
    "bias-corrected": FinalKind(
        brief="corrected for having picked the best",
        in_full="by bootstrap bias correction of the held-out predictions",
        on_interval="That interval spans both the bootstrap's percentiles and the winner's own "
        "interval, moved to the corrected estimate.",
        adjusts_own_score=True,
    ),
    "nested": FinalKind(
        brief="from repeating the whole selection inside outer folds",
        in_full="by repeating the whole selection inside outer folds",
    ),
    "holdout": FinalKind(
        brief="from rows set aside before the selection",
        in_full="on {rows} set aside before the selection",
        on_test_rows=True,
        sets_rows_aside=True,
    ),
    "test": FinalKind(
        brief="from the test file",
        in_full="on a separate test set of {rows}, which took no part in the selection",
        on_test_rows=True,
    ),
}
