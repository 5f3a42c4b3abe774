"""The report's files: its two texts, and each table and figure on its own."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tui_eval._core.results.result import Result
from tui_eval._report.document import html, markdown
from tui_eval._report.document.contents import contents
from tui_eval._report.document.markup import Markup
from tui_eval._report.document.parts import Bullets, Note, Part, ReportPlot, ReportTable, Section
from tui_eval._report.document.procedure import Procedure
from tui_eval._report.spreadsheet import csv_bytes

_LONGEST_NAME = 60


def report_files(result: Result, procedure: Procedure) -> dict[str, bytes]:
    """The contents of each file, by its name."""
    report = contents(result, procedure)
    markups: dict[str, Markup] = {"report.html": html.Html(), "report.md": markdown.Markdown()}
    writer = _Writer(list(markups.values()))
    by_markup = zip(*writer.blocks(report, level=1), strict=True)
    texts = {
        name: markup.page(report.title, [block for block in blocks if block]).encode()
        for (name, markup), blocks in zip(markups.items(), by_markup, strict=True)
    }
    return texts | writer.files


class _Writer:
    """Numbers the tables and figures, and makes their files once for all markups."""

    def __init__(self, markups: Sequence[Markup]) -> None:
        self.files: dict[str, bytes] = {}
        self._markups = markups
        self._counts: Counter[str] = Counter()

    def blocks(self, part: Part, level: int) -> Iterator[list[str]]:
        """Each block, in every markup."""
        match part:
            case str():
                yield [markup.paragraph(part) for markup in self._markups]
            case Note():
                yield [markup.note(part.text) for markup in self._markups]
            case Bullets():
                yield [markup.bullets(part.items) for markup in self._markups]
            case ReportTable():
                yield self._table(part)
            case ReportPlot():
                yield self._plot(part)
            case Section():
                yield [markup.heading(part.title, level) for markup in self._markups]
                for inner in part.parts:
                    yield from self.blocks(inner, level + 1)

    def _table(self, table: ReportTable) -> list[str]:
        text, name = table.text, self._free_name("table", table.name, "csv")
        as_text = [(head, [row[i] for row in text.rows]) for i, head in enumerate(text.header)]
        self.files[name] = csv_bytes(text.values or as_text)
        if not table.is_shown:
            return [markup.note(f"The numbers are in {name}.") for markup in self._markups]
        text = replace(text, footnote=f"{text.footnote} File: {name}".strip())
        number = self._number("Table")
        return [markup.table(number, text) for markup in self._markups]

    def _plot(self, plot: ReportPlot) -> list[str]:
        from tui_eval._report.document import drawing

        images = {}
        for panel in plot.panels:
            name = self._free_name("figure", plot.name, "svg")
            try:
                drawn = drawing.draw(panel, name, is_half=len(plot.panels) > 1)
            except (ValueError, OverflowError, UnboundLocalError):
                # Such as numbers too large for an axis, which must not cost the run its folder.
                continue
            self.files[name] = drawn
            images[name] = drawn.decode()
        if not images:
            return [
                markup.note(f"No figure could be drawn: {plot.caption}") for markup in self._markups
            ]
        number = self._number("Figure")
        return [markup.figure(number, plot.caption, images) for markup in self._markups]

    def _number(self, kind: str) -> str:
        self._counts[kind] += 1
        return f"{kind} {self._counts[kind]}."

    def _free_name(self, kind: str, wanted: str, suffix: str) -> str:
        """A plugin chooses the name, so the prefix keeps it off the folder's other files."""
        stem = "-".join([kind, *re.findall(r"[a-z0-9]+", wanted.lower())])[:_LONGEST_NAME]
        names = (f"{stem}-{n}.{suffix}" for n in itertools.count(2))
        first = [f"{stem}.{suffix}"] if stem != kind else []
        return next(name for name in itertools.chain(first, names) if name not in self.files)
