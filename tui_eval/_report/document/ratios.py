"""Odds ratios and rate ratios, each for a step of its column that a reader can picture."""

import math
from collections.abc import Iterator, Mapping

from tui_eval._core.data.summaries import ColumnSummary
from tui_eval._core.explanations.figure import Axis, Figure, Series
from tui_eval._core.explanations.finding import Cell, Finding
from tui_eval._core.results.result import Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._report.document.parts import Note, Part, ReportPlot, ReportTable
from tui_eval._report.grids import estimate_series
from tui_eval._report.numbers import interval_text, level, trimmed, value_text
from tui_eval._report.text_table import TextTable, estimate_values

_RATIOS = {"odds_ratio": "odds ratio", "rate_ratio": "rate ratio"}
_MOST_TERMS = 25
_LARGEST_EXPONENT = 700
_FURTHEST = 1000
"""A term that separates the classes has a ratio so far out that it would flatten the rest."""


def ratio_parts(finding: Finding, result: Result) -> Iterator[Part]:
    """A forest plot and its table, for an equation whose rows have such ratios."""
    key = next((key for key in _RATIOS if finding.rows and key in finding.rows[0]), None)
    if key is None:
        return
    columns = {column.name: column for column in result.data.columns}
    # The first row is the intercept.
    every = dict(_per_step(row, columns) for row in finding.rows[1:])
    ratios = {term: each for term, each in every.items() if each.value}
    by_size = sorted(ratios, key=lambda term: -abs(math.log(ratios[term].value or 1)))
    largest = set(by_size[:_MOST_TERMS])
    if not (shown := {term: each for term, each in ratios.items() if term in largest}):
        return
    name, has_ends = _RATIOS[key], any(each.low for each in shown.values())
    title = f"{name.capitalize()}s{f', with {level(result.confidence)} intervals' * has_ends}."
    title += f" The {len(shown)} furthest from 1, of {len(every):,}." * (len(shown) < len(every))
    stem = key.replace("_", "-") + "s"
    yield ReportPlot(stem, f"{title} The dotted line marks no effect.", [_forest(shown, name)])
    rows = [[term, value_text(e), interval_text(e, " to ")] for term, e in shown.items()]
    header = ["term", name, "interval"][: 2 + has_ends]
    values = [("term", list(every)), *estimate_values(key, every.values())]
    yield ReportTable(
        stem, TextTable(title, header, [row[: len(header)] for row in rows], values=values)
    )
    yield Note(
        "A number's ratio is for the step named beside it, the power of ten nearest to its "
        "standard deviation. The equation below is for one unit."
    )


def _per_step(
    row: Mapping[str, Cell], columns: Mapping[str, ColumnSummary]
) -> tuple[str, Estimate]:
    term, step = str(row.get("term")), 1.0
    column = columns.get(term)
    if column and column.sd and not _is_yes_or_no(column):
        step = 10.0 ** round(math.log10(column.sd))
        step = max(step, 1.0) if _has_whole_values(column) else step
        term += f", per {trimmed(step)}{' days' * (column.kind == 'date')}"

    def ratio(name: str) -> float | None:
        slope = row.get(name)
        if isinstance(slope, int | float) and abs(slope * step) < _LARGEST_EXPONENT:
            return math.exp(slope * step)
        return None

    return term, Estimate(ratio("value"), ratio("low"), ratio("high"))


def _is_yes_or_no(column: ColumnSummary) -> bool:
    return (column.minimum, column.maximum) == (0, 1) and _has_whole_values(column)


def _has_whole_values(column: ColumnSummary) -> bool:
    quantiles = (column.minimum, column.lower_quartile, column.upper_quartile, column.maximum)
    return all(each is not None and each % 1 == 0 for each in quantiles)


def _forest(ratios: Mapping[str, Estimate], name: str) -> Figure:
    ends = [end for each in ratios.values() for end in (each.value, each.low, each.high) if end]
    limits = max(min(*ends, 1), 1 / _FURTHEST) / 1.15, min(max(*ends, 1), _FURTHEST) * 1.15
    return Figure(
        series=(estimate_series("", range(len(ratios)), [*ratios.values()], joined=False),),
        x=Axis(names=tuple(ratios)),
        y=Axis(name, log=True, limits=limits),
        guide=Series("", (0, len(ratios)), (1, 1)),
    )
