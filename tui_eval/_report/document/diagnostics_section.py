"""The report's account of any diagnostic, from its finding alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tui_eval._core.explanations.figure import Figure
from tui_eval._core.explanations.finding import DiagnosticResult, Finding
from tui_eval._core.results.result import Result
from tui_eval._report.document.parts import Note, Part, ReportPlot, ReportTable, Section
from tui_eval._report.document.ratios import ratio_parts
from tui_eval._report.findings import columns_of, figures_of, in_units, rows_table, values_table
from tui_eval._report.numbers import level

_MOST_ROWS = 400
_MOST_ROWS_BESIDE_A_FIGURE = 25


def diagnostic_sections(result: Result, *, answers: bool = False) -> Iterator[Section]:
    """A section for each diagnostic. One that ran by default and does not apply comes last."""
    found = result.selected.diagnostics.items() if result.selected else ()
    for key, each in sorted(found, key=lambda item: not (item[1].asked or item[1].finding)):
        if each.is_answer != answers:
            continue
        if each.finding is None:
            yield Section(each.title, [each.reason or ""])
        else:
            yield Section(each.title, list(_parts(key, each, each.finding, result)))


def _parts(key: str, about: DiagnosticResult, stored: Finding, result: Result) -> Iterator[Part]:
    finding = in_units(stored, result)
    yield f"{about.question} {finding.summary}".strip()
    if about.topic == "equation":
        yield from ratio_parts(finding, result)
    intervals = f", with {level(result.confidence)} intervals"
    if table := values_table(finding, _MOST_ROWS):
        title = f"{about.title}: summary{intervals * ('interval' in table.header)}."
        yield ReportTable(f"{key}-values", replace(table, title=title))
    if figures := figures_of(finding):
        has_bars = any(len(series.low) for each in figures for series in each.series)
        caption = f"{about.title}{intervals * has_bars}.{_about_the_guide(finding)}"
        caption += " Some intervals run past the axis." * any(map(_cuts_intervals, figures))
        # Those with names take the whole width, and the others pair up.
        figures.sort(key=lambda figure: bool(figure.x.names))
        own_scales = finding.chart is not None and finding.chart.own_scales
        yield ReportPlot(key, caption, figures if own_scales else _on_one_scale(figures))
    is_long = len(finding.rows) > _MOST_ROWS_BESIDE_A_FIGURE
    are_points = is_long and any(not each.x.names for each in figures)
    if table := rows_table(finding, _MOST_ROWS):
        title = f"{about.title}{intervals * ('interval' in table.header)}."
        is_shown = not are_points or (about.asked and len(figures) == 1)
        yield ReportTable(key, replace(table, title=title, values=columns_of(stored)), is_shown)
    if finding.notes:
        yield Note(" ".join(finding.notes))


def _about_the_guide(finding: Finding) -> str:
    is_diagonal = finding.chart is not None and finding.chart.guide == "diagonal"
    return " The dotted line is the diagonal." if is_diagonal else ""


def _cuts_intervals(figure: Figure) -> bool:
    least, most = figure.y.limits
    ends = (end for each in figure.series for end in (*each.low, *each.high) if end is not None)
    return any(
        (least is not None and end < least) or (most is not None and end > most) for end in ends
    )


def _on_one_scale(figures: Sequence[Figure]) -> Sequence[Figure]:
    """Gives the panels one scale. On its own scale, a slight effect would look as large as any."""
    ends = [
        value
        for figure in figures
        for series in figure.series
        for value in (*series.y, *series.low, *series.high)
        if value is not None
    ]
    if len(figures) < 2 or len(set(ends)) < 2 or figures[0].y.limits != (None, None):
        return figures
    margin = (max(ends) - min(ends)) / 20
    limits = (min(ends) - margin, max(ends) + margin)
    return [replace(figure, y=replace(figure.y, limits=limits)) for figure in figures]
