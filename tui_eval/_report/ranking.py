"""The order in which candidates are shown. Imports nothing heavy."""

from tui_eval._core.result import CandidateResult, Result


def ranked(
    result: Result, method: str | None = None, metric: str | None = None
) -> list[CandidateResult]:
    """Best first, by default as the study selects. Those with no score come last."""
    by = method or result.select_by
    scored = next((m for m in result.metrics if m.name == metric), result.metric)
    sign = -1 if scored.higher_is_better and by not in result.criteria else 1
    winner = result.winner

    def rank(row: CandidateResult) -> tuple[bool, bool, float, bool]:
        value = row.estimate(by, scored.name).value
        return row.status == "failed", value is None, sign * (value or 0), row is not winner

    return sorted(result.candidates, key=rank)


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
