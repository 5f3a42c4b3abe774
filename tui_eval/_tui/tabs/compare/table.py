"""The leaderboard. Its cursor stays on a candidate while the rows reorder."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message

from tui_eval._core.results.result import CandidateResult, ReferenceResult
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.support.text import counted
from tui_eval._report.numbers import interval_text, number, value_text
from tui_eval._tui.plots.bars import BarScale
from tui_eval._tui.tabs.compare.view import Listing, Scores, family_of
from tui_eval._tui.text import fit
from tui_eval._tui.widgets.lines import Lines

MARKS = (
    "★ winner, = tied with it, ☆ pick of the method on view, … partial, ✗ failed, "
    "+12 more of its family, which space shows"
)
_TIED = "green"
_OPENS = Style(dim=True, bold=False, meta={"opens": True})
_ROWS_MEASURED, _MOST_REFERENCES = 60, 4
_NARROWEST_BAR, _NARROWEST_LABEL, _LABEL_BESIDE_A_BAR = 14, 12, 26
_VALUE_CELLS, _TRUTH_CELLS, _INDENT = 8, 9, 2


class Leaderboard(Lines):
    HEADINGS = 1

    class Toggled(Message):
        """The count of a family's hidden rows was clicked."""

    def __init__(self) -> None:
        super().__init__()
        self._scores: Scores | None = None
        self._listing = Listing([])
        self._scale: BarScale | None = None
        self._label_cells = self._count_cells = self._interval_cells = 0
        self._shows_truth = False
        self.followed: int | None = None
        """The candidate that the user moved to. Until then the cursor follows the leader."""

    @property
    def current(self) -> CandidateResult | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def rows(self) -> Sequence[CandidateResult]:
        return self._listing.rows

    @property
    def is_grouped(self) -> bool:
        return bool(self._listing.hidden)

    def show_rows(
        self, scores: Scores, best_first: Sequence[CandidateResult], listing: Listing
    ) -> None:
        result, self._scores, self._listing = scores.result, scores, listing
        measured = list(listing.heads.values()) or best_first
        # Evenly spread over the ranking, so that a long table costs no more than a short one.
        sample = [*measured[:: len(measured) // _ROWS_MEASURED + 1], result.baseline]
        drawn = [_drawn(row, scores) for row in sample]
        self._scale = (BarScale.around_zero if scores.shows_differences else BarScale.around)(drawn)
        references = () if scores.is_criterion else result.references[:_MOST_REFERENCES]
        self.footings = len(references) + 1
        if listing.heads:
            sample += listing.rows[:: len(listing.rows) // _ROWS_MEASURED + 1]
        labels = [self._indent(row) + row.label for row in sample] + [r.name for r in references]
        self._label_cells = max(map(cell_len, labels))
        self._count_cells = max((len(f" +{n:,}") for n in listing.hidden.values()), default=0)
        drawn = [_drawn(row, scores) for row in sample] + [_drawn(r, scores) for r in references]
        self._interval_cells = max(len(_interval(estimate, scores)) for estimate in drawn)
        if not scores.is_criterion and any(row.status == "running" for row in sample):
            self._interval_cells = max(self._interval_cells, 11)
        self._shows_truth = any(row.true_error is not None for row in sample)
        leader = result.winner or best_first[0]
        wanted = leader if self.followed is None else result.candidates[self.followed]
        self.show(len(listing.rows), listing.place_of(wanted))

    def action_move(self, steps: int) -> None:
        super().action_move(steps)
        self.followed = self.current.index if self.current else None

    def on_click(self, event: events.Click) -> None:
        if event.style.meta.get("opens") and event.chain == 1:
            self.post_message(self.Toggled())

    def draw(self, row: int, width: int) -> Text:
        scores = self._scores
        if scores is None:
            return Text()
        label_cells, interval_cells, bar_cells = self._share_out(width)
        place, result = row - len(self.rows), scores.result
        mark, count, truth, estimate = " ", "", "", None
        if row < 0:
            label, style, truth = "model", "bold", "true mse"
            value, interval = fit(scores.name, _VALUE_CELLS).strip(), _interval_heading(scores)
        elif 0 <= place < self.footings - 1:
            reference = result.references[place]
            label, style, estimate = reference.name, "italic", _drawn(reference, scores)
            value, interval = value_text(_own(reference, scores)), _interval(estimate, scores)
        else:
            candidate = self.rows[row] if place < 0 else result.baseline
            mark, style = _mark(candidate, scores)
            label, estimate = candidate.label, _drawn(candidate, scores)
            if place < 0:
                label = self._row_label(candidate, scores, label_cells)
                count = self._count(candidate)
            value, interval = scores.text(candidate), _interval(estimate, scores)
            truth = number(candidate.true_error)
            if why := _why_unscored(candidate, scores):
                name = self._label(mark, fit(label, label_cells), count)
                line = Text.assemble(name, "  ", fit(why, width - name.cell_len - 2))
                line.style = style or "dim"
                return line
            if candidate.status == "running":
                so_far = scores.estimate(candidate).value
                value = "" if so_far is None else f"~{number(so_far, 2)}"
                interval = _how_far(candidate)
        bar = ""
        if self._scale and bar_cells:
            bar = self._scale.bar(estimate, bar_cells) if estimate else self._scale.ticks(bar_cells)
        line = self._label(mark, fit(label, label_cells), count)
        line.append(f" {value:>{_VALUE_CELLS}}")
        line.append(f"  {interval:<{interval_cells}}" if interval_cells else "")
        line.append(f"{truth:>{_TRUTH_CELLS}}" if self._shows_truth else "")
        line.append(f"  {bar.replace('●', '○') if mark == '…' else bar}" if bar_cells else "")
        if style == _TIED:
            line.stylize(style, 0, 1)
            line.stylize(style, len(line) - len(bar))
        else:
            line.style = style
        return line

    def _label(self, mark: str, label: str, count: str) -> Text:
        style = _OPENS if count else ""
        return Text.assemble(f"{mark} {label}", (count.rjust(self._count_cells), style))

    def _row_label(self, row: CandidateResult, scores: Scores, cells: int) -> str:
        grid, indent = scores.grids[row.grid], self._indent(row)
        if self._listing.heads and not indent:
            return grid.family_label(row, cells)
        return indent + grid.label(row, cells - len(indent), is_nested=bool(indent))

    def _indent(self, row: CandidateResult) -> str:
        return "" if self._listing.heads.get(family_of(row), row) is row else " " * _INDENT

    def _count(self, row: CandidateResult) -> str:
        hidden = None if self._indent(row) else self._listing.hidden.get(family_of(row))
        return "" if hidden is None else f"+{hidden:,}" if hidden else "▾"

    def _share_out(self, width: int) -> tuple[int, int, int]:
        """Cells for the label, the interval and the bar. The bar goes first, then the interval."""
        assert self._scores is not None
        room = width - 4 - self._count_cells - _VALUE_CELLS - _TRUTH_CELLS * self._shows_truth
        heading = len(_interval_heading(self._scores))
        interval = max(self._interval_cells, heading) if self._interval_cells else 0
        if room - interval - 2 < _NARROWEST_LABEL:
            interval = 0
        room -= interval + 2 if interval else 0
        label = min(self._label_cells, room - 2 - _NARROWEST_BAR)
        if label < min(self._label_cells, _LABEL_BESIDE_A_BAR):
            return room, interval, 0
        return label, interval, room - label - 2


def _own(row: CandidateResult | ReferenceResult, scores: Scores) -> Estimate:
    if isinstance(row, CandidateResult):
        return scores.estimate(row)
    return row.estimates.get(scores.method, {}).get(scores.name, Estimate(None))


def _drawn(row: CandidateResult | ReferenceResult, scores: Scores) -> Estimate:
    """The estimate that the interval and the bar show."""
    result = scores.result
    if not scores.shows_differences:
        return _own(row, scores)
    if row is result.winner:
        return Estimate(0)
    final = result.selected.final if result.selected else None
    # A reference's difference is on the rows of the final estimate, which may not be the table's.
    is_elsewhere = final and final.kind.on_test_rows and final.method != scores.method
    if row.difference is None or (isinstance(row, ReferenceResult) and is_elsewhere):
        return Estimate(None)
    return row.difference


def _interval(estimate: Estimate, scores: Scores) -> str:
    return interval_text(estimate, " to " if scores.shows_differences else "–")


def _interval_heading(scores: Scores) -> str:
    return "minus winner" if scores.shows_differences else "interval"


def _mark(row: CandidateResult, scores: Scores) -> tuple[str, str]:
    """A glyph and a style."""
    result = scores.result
    if row is result.winner:
        return "★", "bold green"
    if row.status != "ok":
        return {"failed": ("✗", "red"), "running": ("…", "dim")}.get(row.status, (" ", "dim"))
    if scores.method != result.select_by and row.index == result.picks.get(scores.method):
        return "☆", "yellow"
    return ("=", _TIED) if row.tied else (" ", "italic" if row is result.baseline else "")


def _why_unscored(row: CandidateResult, scores: Scores) -> str | None:
    if row.status == "dropped":
        return f"dropped after {counted(row.splits_done, 'split')}"
    estimate = scores.estimate(row)
    why = row.reason or (estimate.note if estimate.value is None else None)
    return f"failed: {why}" if row.status == "failed" else why


def _how_far(row: CandidateResult) -> str:
    return f"{row.splits_done} of {row.splits_total}" if row.splits_done else "waiting"
