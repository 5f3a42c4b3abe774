"""What the report holds, and in which order."""

from collections.abc import Iterator

from tui_eval._core.results.result import Result
from tui_eval._report import sentences, tables
from tui_eval._report.document import candidate_tables, tripod
from tui_eval._report.document.data_section import data_parts
from tui_eval._report.document.diagnostics_section import diagnostic_sections
from tui_eval._report.document.held_out_views import gains_table, time_plots
from tui_eval._report.document.methods import methods_paragraphs, sources
from tui_eval._report.document.parts import Bullets, Note, Part, ReportTable, Section
from tui_eval._report.document.plots import comparison_plots, winner_plots
from tui_eval._report.document.procedure import Procedure
from tui_eval._report.ranking import leaders, shortlist
from tui_eval._report.text_table import TextTable

_MOST_CANDIDATES = 100


def contents(result: Result, procedure: Procedure) -> Section:
    warnings = [(warning.code, warning.message) for warning in result.warnings]
    # TRIPOD+AI is for models of a diagnosis or a prognosis.
    has_checklist = bool(result.data.classes)
    cited = [("", each) for each in sources(result, procedure, *[tripod.SOURCE] * has_checklist)]
    winner, *rest = sentences.answer(result)
    about = [sentences.data_sentence(result.data), sentences.weight_sentence(result.data)]
    found = [
        (each.title, each.finding.summary)
        for each in (result.selected.diagnostics.values() if result.selected else ())
        if each.finding and each.finding.summary
    ]
    sections: dict[str, list[Part]] = {
        "Result": [
            winner,
            *filter(None, [" ".join(rest)]),
            " ".join(filter(None, [*about, *sentences.grounds(result)])),
            *([Bullets(found)] if found else []),
        ],
        "Warnings": [Bullets(warnings)] if warnings else [],
        "Answer": [*diagnostic_sections(result, answers=True)],
        "Comparison": [*_comparison(result)],
        "Final estimate": [*_winner(result)],
        "Diagnostics": [*diagnostic_sections(result)],
        "Data": [*data_parts(result.data, procedure.test_rows)],
        "Methods": [
            *methods_paragraphs(result, procedure),
            *_table("grids", candidate_tables.grids_table(result)),
        ],
        "Reporting checklist": _table(
            "tripod-ai", tripod.tripod_table(result, procedure) if has_checklist else None
        ),
        "Sources": [Bullets(cited)] if cited else [],
        "Appendix: every candidate": [*_every_candidate(result)],
    }
    title = f"{'Predictions of' if result.is_score_only else 'Models for'} {result.data.target}"
    return Section(title, [Section(name, parts) for name, parts in sections.items() if parts])


def _comparison(result: Result) -> Iterator[Part]:
    rows = leaders(result)
    yield ReportTable("comparison", tables.comparison_table(result, rows))
    yield from comparison_plots(result, rows)
    yield from _table("members", candidate_tables.members_table(result))
    yield from _table("picks", tables.picks_table(result))


def _winner(result: Result) -> Iterator[Part]:
    yield from _table("final", tables.final_table(result))
    yield from _table("references", tables.references_table(result))
    source, shown = sentences.confusion_source(result), list[Part](winner_plots(result))
    if result.selected and (confusion := result.selected.confusion):
        shown += _table("confusion", tables.confusion_table(confusion, source))
    shown += [*time_plots(result), *_table("gains", gains_table(result))]
    yield from shown
    if shown and len(result.candidates) > 1 and (source != "test rows" or result.is_score_only):
        yield Note("The winner was also chosen on these rows, so they flatter it a little.")
    if not (result.data.classes or result.is_score_only):
        yield Note("For a range around each new prediction: tui-eval predict --coverage 0.9.")


def _every_candidate(result: Result) -> Iterator[Part]:
    scored = [row for row in shortlist(result, _MOST_CANDIDATES) if row.status == "ok"]
    if len(scored) > sum(row.status == "ok" for row in leaders(result)):
        yield ReportTable("candidates", tables.comparison_table(result, scored))
    yield from _table("unfinished", candidate_tables.unfinished_table(result))


def _table(name: str, table: TextTable | None) -> list[Part]:
    return [ReportTable(name, table)] if table else []
