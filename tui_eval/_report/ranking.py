"""The order in which candidates are shown. Imports nothing heavy."""

from operator import attrgetter

from tui_eval._core.results.result import CandidateResult, Result

_FEW, _FEW_MODELS = 10, 7


def ranked(
    result: Result, method: str | None = None, metric: str | None = None
) -> list[CandidateResult]:
    """Best first, by default as the study selects. Those with no score come last."""
    by = method or result.select_by
    scored = next((m for m in result.metrics if m.name == metric), result.metric)
    sign = -1 if scored.higher_is_better and by not in result.criteria else 1
    winner = result.winner

    def rank(row: CandidateResult) -> tuple[bool, bool, float, bool, int]:
        value = row.estimate(by, scored.name).value
        lasted = row.splits_done if row.status == "dropped" else 0
        failed = row.status == "failed"
        return failed, value is None, sign * (value or 0), row is not winner, -lasted

    return sorted(result.candidates, key=rank)


def is_a_search(result: Result) -> bool:
    """Whether the run raced or blended its candidates, as a default run does."""
    return any(row.status == "dropped" or row.members for row in result.candidates)


def leaders(result: Result) -> list[CandidateResult]:
    """The rows that sum up a comparison, best first. The winner is always among them.

    They are all of a few candidates, or the best few of one grid, or else the best of each grid.
    A search has too many grids for that, and gives the best of each model or of each family.
    """
    rows = ranked(result)
    if len(rows) <= _FEW or len({row.grid for row in rows if not row.members}) == 1:
        return shortlist(result, _FEW)
    kind = attrgetter("grid")
    if is_a_search(result):
        kind = attrgetter("model" if len({row.model for row in rows}) <= _FEW_MODELS else "family")
    # A blend of one member only repeats that member's row.
    best = {kind(row): row for row in reversed(rows) if len(row.members) != 1}
    kept = {row.index for row in (*best.values(), result.winner) if row}
    return [row for row in rows if row.index in kept]


def shortlist(result: Result, most: int) -> list[CandidateResult]:
    """The best rows, in order, with room kept for the winner and for the best of each grid."""
    rows = ranked(result)
    best_of_grid = {row.grid: row.index for row in reversed(rows)}
    winner = result.winner
    by_claim = sorted(
        rows, key=lambda row: (row is not winner, best_of_grid[row.grid] != row.index)
    )
    kept = {row.index for row in by_claim[:most]}
    return [row for row in rows if row.index in kept]
