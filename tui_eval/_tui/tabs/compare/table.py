"""The leaderboard. Its cursor stays on a candidate while the rows reorder."""

from __future__ import annotations

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from tui_eval._core.result import CandidateResult
from tui_eval._report.numbers import interval_text, number
from tui_eval._tui.tabs.compare.bars import Scale
from tui_eval._tui.tabs.compare.view import Scores
from tui_eval._tui.text import fit
from tui_eval._tui.widgets.lines import Lines

MARKS = "★ winner, = tied with it, ☆ pick of the method on view, … partial, ✗ failed"
_TIED = "green"
_ROWS_MEASURED = 60
_NARROWEST_BAR, _NARROWEST_LABEL, _LABEL_BESIDE_A_BAR = 14, 12, 26
_VALUE_CELLS, _TRUTH_CELLS = 8, 9


class Leaderboard(Lines):
    HEADINGS = FOOTINGS = 1

    def __init__(self) -> None:
        super().__init__()
        self._scores: Scores | None = None
        self._rows: Sequence[CandidateResult] = ()
        self._scale: Scale | None = None
        self._label_cells = self._interval_cells = 0
        self._shows_truth = False
        self.followed: int | None = None
        """The candidate that the user moved to. Until then the cursor follows the leader."""

    @property
    def current(self) -> CandidateResult | None:
        return self._rows[self.cursor] if self._rows else None

    @property
    def rows(self) -> Sequence[CandidateResult]:
        return self._rows

    def show_rows(
        self, scores: Scores, best_first: Sequence[CandidateResult], rows: Sequence[CandidateResult]
    ) -> None:
        result, self._scores, self._rows = scores.result, scores, rows
        # Evenly spread over the ranking, so that a long table costs no more than a short one.
        sample = [*best_first[:: len(best_first) // _ROWS_MEASURED + 1], result.baseline]
        estimates = [scores.estimate(row) for row in sample]
        self._scale = Scale.around(estimates)
        self._label_cells = max(cell_len(row.label) for row in sample)
        self._interval_cells = max(len(interval_text(estimate)) for estimate in estimates)
        if not scores.is_criterion and any(row.status == "running" for row in sample):
            self._interval_cells = max(self._interval_cells, 11)
        self._shows_truth = any(row.true_error is not None for row in sample)
        leader = result.winner or best_first[0]
        wanted = leader.index if self.followed is None else self.followed
        self.show(len(rows), next((n for n, row in enumerate(rows) if row.index == wanted), 0))

    def action_move(self, steps: int) -> None:
        super().action_move(steps)
        self.followed = self.current.index if self.current else None

    def draw(self, row: int, width: int) -> Text:
        scores = self._scores
        if scores is None:
            return Text()
        label_cells, interval_cells, bar_cells = self._share_out(width)
        if row < 0:
            truth, bar = "true mse", self._scale.ticks(bar_cells) if self._scale else ""
            name, value, interval = "  " + fit("model", label_cells), scores.name, "interval"
            value, style = fit(value, _VALUE_CELLS).strip(), "bold"
        else:
            candidate = self._rows[row] if row < len(self._rows) else scores.result.baseline
            mark, style = _mark(candidate, scores)
            label = candidate.label
            if candidate is not scores.result.baseline:
                label = scores.grids[candidate.grid].label(candidate, label_cells)
            name = f"{mark} {fit(label, label_cells)}"
            estimate = scores.estimate(candidate)
            if why := candidate.reason or (estimate.note if estimate.value is None else None):
                failed = "failed: " if candidate.status == "failed" else ""
                return Text(fit(f"{name}  {failed}{why}", width), style or "dim")
            value, interval = scores.text(candidate), interval_text(estimate)
            truth = number(candidate.true_error)
            bar = self._scale.bar(estimate, bar_cells) if self._scale and bar_cells else ""
            if candidate.status == "running":
                value = f"~{number(estimate.value, 2)}" if estimate.value is not None else ""
                interval, bar = _how_far(candidate), bar.replace("●", "○")
        line = f"{name} {value:>{_VALUE_CELLS}}"
        line += f"  {interval:<{interval_cells}}" if interval_cells else ""
        line += f"{truth:>{_TRUTH_CELLS}}" if self._shows_truth else ""
        line += f"  {bar}" if bar_cells else ""
        if style != _TIED:
            return Text(line, style)
        text = Text(line)
        text.stylize(style, 0, 1)
        text.stylize(style, len(line) - len(bar))
        return text

    def _share_out(self, width: int) -> tuple[int, int, int]:
        """Cells for the label, the interval and the bar. The bar goes first, then the interval."""
        room = width - 4 - _VALUE_CELLS - (_TRUTH_CELLS if self._shows_truth else 0)
        interval = max(self._interval_cells, len("interval")) if self._interval_cells else 0
        if room - interval - 2 < _NARROWEST_LABEL:
            interval = 0
        room -= interval + 2 if interval else 0
        label = min(self._label_cells, room - 2 - _NARROWEST_BAR)
        if label < min(self._label_cells, _LABEL_BESIDE_A_BAR):
            return room, interval, 0
        return label, interval, room - label - 2


def _mark(row: CandidateResult, scores: Scores) -> tuple[str, str]:
    """A glyph and a style."""
    result = scores.result
    if row is result.winner:
        return "★", "bold green"
    if row.status != "ok":
        return ("✗", "red") if row.status == "failed" else ("…", "dim")
    if scores.method != result.select_by and row.index == result.picks.get(scores.method):
        return "☆", "yellow"
    return ("=", _TIED) if row.tied else (" ", "italic" if row is result.baseline else "")


def _how_far(row: CandidateResult) -> str:
    return f"{row.splits_done} of {row.splits_total}" if row.splits_done else "waiting"
