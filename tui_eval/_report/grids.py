"""The candidates of each `--model`, and curves of their score against one option."""

from collections.abc import Sequence

from tui_eval._core.explanations.figure import Series
from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.scores.estimate import Estimate


def rows_by_grid(result: Result) -> dict[int, list[CandidateResult]]:
    """The candidates of each `--model`, in the study's order."""
    grids: dict[int, list[CandidateResult]] = {}
    for row in result.candidates:
        grids.setdefault(row.grid, []).append(row)
    return grids


def differing_only_in(
    grid: Sequence[CandidateResult], row: CandidateResult, *names: str
) -> list[CandidateResult]:
    """The candidates of a grid that share every option with `row`, apart from those named."""
    fixed = {name: value for name, value in row.options.items() if name not in names}
    return [each for each in grid if fixed.items() <= each.options.items()]


def estimate_series(
    name: str, x: Sequence[float], estimates: Sequence[Estimate], *, joined: bool = True
) -> Series:
    """The estimates as points with their intervals."""
    y, low, high = ([getattr(e, part) for e in estimates] for part in ("value", "low", "high"))
    return Series(name, x, y, low, high, joined)
