"""The leaderboard. Its cursor stays on a candidate while the rows reorder."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.message import Message

from tui_eval._core.results.result import CandidateResult, ReferenceResult
from tui_eval._report.names import family_of, short_name
from tui_eval._report.tables import why_dropped
from tui_eval._tui.plots.bars import BarScale
from tui_eval._tui.tabs.compare.columns import (
    GAP,
    Row,
    ShownColumn,
    drawn,
    fitting,
    option_columns,
    score_columns,
)
from tui_eval._tui.tabs.compare.view import Listing, Scores
from tui_eval._tui.text import fit, shorten
from tui_eval._tui.widgets.lines import Lines

MARKS = (
    "★ is the winner, and = may be just as good. ☆ is what the method on view would pick. "
    "… is still being scored, and ✗ failed. +12 counts more of that kind, which space shows."
)
_TIED, _FELL_BEHIND = "green", "clearly behind"
_OPENS = Style(dim=True, bold=False, meta={"opens": True})
_ROWS_MEASURED, _MOST_REFERENCES = 60, 4
_NARROWEST_BAR, _NAME_BESIDE_NUMBERS = 12, 26
_MARK_CELLS, _INDENT, _MORE = 2, "  ", " more"


@dataclass(frozen=True)
class _Layout:
    """How a width is shared out."""

    width: int
    name_cells: int
    options: Sequence[ShownColumn]
    figures: Sequence[ShownColumn]
    bar_cells: int
    lines: dict[int, Text] = field(default_factory=dict)
    """The rows that have been drawn so, as a key asks for all those on view again."""


class Leaderboard(Lines):
    HEADINGS = 1

    class Toggled(Message):
        """The count of a family's hidden rows was clicked."""

    def __init__(self) -> None:
        super().__init__()
        self._scores: Scores | None = None
        self._listing = Listing([])
        self._scale: BarScale | None = None
        self._sample: Sequence[Row] = ()
        self._laid_out: _Layout | None = None
        self._count_cells = 0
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
        result, self._scores, self._listing, self._laid_out = scores.result, scores, listing, None
        measured = list(listing.heads.values()) or best_first
        estimates = [drawn(scores, row) for row in (*_spread(measured), result.baseline)]
        around = BarScale.around_zero if scores.shows_differences else BarScale.around
        scale, is_share = around(estimates), scores.metric.is_share and not scores.is_criterion
        self._scale = scale and replace(scale, in_percent=is_share)
        references = () if scores.is_criterion else result.references[:_MOST_REFERENCES]
        self.footings = len(references) + 1
        self._sample = [*_spread(listing.rows), *references, result.baseline]
        counts = [f" +{n:,}" for n in listing.hidden.values()]
        self._count_cells = max(map(len, [_MORE, *counts])) if counts else 0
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
        if (scores := self._scores) is None:
            return Text()
        if self._laid_out is None or self._laid_out.width != width:
            self._laid_out = self._share_out(scores, width)
        layout = self._laid_out
        if row not in layout.lines:
            layout.lines[row] = self._line(row, scores, layout)
        return layout.lines[row]

    def _line(self, row: int, scores: Scores, layout: _Layout) -> Text:
        width, place = layout.width, row - len(self.rows)
        if row < 0:
            return self._heading(layout)
        shown: Row = self.rows[row] if place < 0 else scores.result.baseline
        if 0 <= place < self.footings - 1:
            shown = scores.result.references[place]
        mark, style = _mark(shown, scores)
        count = self._count(shown)
        line = Text.assemble(
            f"{mark} {self._names(shown, scores, layout)}",
            (count.rjust(self._count_cells), _OPENS if count else ""),
        )
        if why := _why_unscored(shown, scores):
            room = width - line.cell_len - GAP
            is_cramped = why.startswith(_FELL_BEHIND) and len(why) > room
            line.append(" " * GAP + shorten(_FELL_BEHIND if is_cramped else why, room))
            line.style = style or "dim"
            return line
        cells = (column.cell(shown).rjust(column.cells) for column in layout.figures)
        line.append(shorten("".join(" " * GAP + cell for cell in cells), width - line.cell_len))
        end = len(line)
        if self._scale and layout.bar_cells:
            bar = self._scale.bar(drawn(scores, shown), layout.bar_cells)
            line.append(" " * GAP + (bar.replace("●", "○") if mark == "…" else bar))
        if style == _TIED:
            line.stylize(style, 0, 1)
            line.stylize(style, end)
        else:
            line.style = style
        return line

    def _heading(self, layout: _Layout) -> Text:
        options, figures = (
            "".join(column.heading.rjust(column.cells + GAP) for column in columns)
            for columns in (layout.options, layout.figures)
        )
        name = " " * _MARK_CELLS + fit("model", layout.name_cells)
        ticks = self._scale.ticks(layout.bar_cells) if self._scale and layout.bar_cells else ""
        more = _MORE.rjust(self._count_cells) if self._count_cells else ""
        return Text(f"{name}{options}{more}{figures}{' ' * GAP}{ticks}", "bold")

    def _names(self, row: Row, scores: Scores, layout: _Layout) -> str:
        """Its name and its options. A row that has none of the options' columns may fill them."""
        name = self._row_name(row, scores, has_columns=bool(layout.options))
        cells = "".join(column.cell(row).rjust(column.cells + GAP) for column in layout.options)
        if cells.strip():
            return fit(name, layout.name_cells) + cells
        return fit(name, layout.name_cells + len(cells))

    def _row_name(self, row: Row, scores: Scores, *, has_columns: bool) -> str:
        if isinstance(row, ReferenceResult):
            return row.name
        if row is scores.result.baseline:
            return scores.result.baseline_name
        kin, listing = scores.kin(row), self._listing
        is_whole = family_of(row) == listing.whole_family
        if listing.heads and not is_whole:
            return short_name(row)
        name = kin.stem(row) if is_whole and has_columns else kin.name(row)
        return _INDENT + name.removeprefix(row.family).strip() if self._is_nested(row) else name

    def _is_nested(self, row: CandidateResult) -> bool:
        return self._listing.heads.get(family_of(row), row) is not row

    def _count(self, row: Row) -> str:
        if isinstance(row, ReferenceResult) or self._is_nested(row):
            return ""
        hidden = self._listing.hidden.get(family_of(row))
        return "" if hidden is None else f"+{hidden:,}" if hidden else "▾"

    def _share_out(self, scores: Scores, width: int) -> _Layout:
        """Columns come before the end of a long name, and the bar takes what is left."""
        family = self._listing.whole_family
        options = option_columns(scores.families[family]) if family else []
        names = {
            cell_len(self._row_name(row, scores, has_columns=bool(options)))
            for row in self._sample
            if not options or options[0].cell(row)
        }
        longest = max({len("model"), *names})
        room = width - _MARK_CELLS - self._count_cells
        least = min(longest, _NAME_BESIDE_NUMBERS, room // 3)
        kept = fitting([*options, *score_columns(scores, self._sample)], room - least)
        room -= sum(column.cells + GAP for column in kept)
        name_cells = max(min(longest, room), 1)
        bar_cells = room - name_cells - GAP
        return _Layout(
            width,
            name_cells,
            [column for column in kept if column.is_option],
            [column for column in kept if not column.is_option],
            bar_cells if bar_cells >= _NARROWEST_BAR else 0,
        )


def _spread(rows: Sequence[CandidateResult]) -> list[CandidateResult]:
    """Evenly spread over the rows, so that a long table costs no more than a short one."""
    step = len(rows) // _ROWS_MEASURED + 1
    return [*rows[::step], *(rows[-1:] if step > 1 else ())]


def _mark(row: Row, scores: Scores) -> tuple[str, str]:
    """A glyph and a style."""
    result = scores.result
    if isinstance(row, ReferenceResult):
        return " ", "italic"
    if row is result.winner:
        return "★", "bold green"
    if row.status != "ok":
        return {"failed": ("✗", "red"), "running": ("…", "dim")}.get(row.status, (" ", "dim"))
    if scores.method != result.select_by and row.index == result.picks.get(scores.method):
        return "☆", "yellow"
    return ("=", _TIED) if row.tied else (" ", "italic" if row is result.baseline else "")


def _why_unscored(row: Row, scores: Scores) -> str | None:
    if isinstance(row, ReferenceResult):
        return None
    if row.status == "dropped":
        return why_dropped(row)
    estimate = scores.stored(row)
    why = row.reason or (estimate.note if estimate.value is None else None)
    return f"failed: {why}" if row.status == "failed" else why
