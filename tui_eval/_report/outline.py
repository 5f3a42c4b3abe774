"""What is said of a result, and in which order, in the terminal and in the report alike."""

from collections import defaultdict
from typing import TypeAlias

from tui_eval._core.result import DataSummary, Result
from tui_eval._report import sentences, tables
from tui_eval._report.findings import tables_of
from tui_eval._report.text_table import TextTable

Part: TypeAlias = str | TextTable
"""A paragraph or a table."""

_MOST_NAMES = 8


def about_data(data: DataSummary) -> list[str]:
    reading = sentences.reading_sentence(data.reading)
    return list(filter(None, [sentences.data_sentence(data), reading, _left_out(data)]))


def about_candidates(result: Result, most_rows: int) -> list[Part]:
    return list(
        filter(None, [tables.comparison_table(result, most_rows), tables.picks_table(result)])
    )


def verdict(result: Result) -> list[str]:
    assert result.winner is not None
    said = [
        f"Winner: {result.winner.label}. {sentences.ties_sentence(result)}".strip(),
        sentences.blend_sentence(result),
        sentences.threshold_sentence(result),
        sentences.final_sentence(result),
        sentences.selection_sentence(result),
        sentences.scale_sentence(result),
        sentences.note_sentence(result),
        *sentences.reference_sentences(result),
    ]
    return list(filter(None, said))


def about_winner(result: Result) -> list[Part]:
    parts = [tables.references_table(result), tables.final_table(result)]
    if result.selected and (confusion := result.selected.confusion):
        source = sentences.confusion_source(result)
        parts.append(tables.confusion_table(confusion, source))
        parts.append(tables.class_table(confusion, result.data.positive, source))
    return list(filter(None, parts))


def about_diagnostics(result: Result, most_rows: int) -> list[list[Part]]:
    """A line for each that ran by default and has something to say; then all of each other."""
    found = result.selected.diagnostics.values() if result.selected else ()
    lines: list[Part] = [
        f"{each.title}: {each.finding.summary}"
        for each in found
        if not each.asked and each.finding and each.finding.summary
    ]
    blocks = [lines]
    for each in (each for each in found if each.asked):
        if (finding := each.finding) is None:
            blocks.append([f"{each.title}: {each.reason}"])
            continue
        heading = f"{each.title}: {finding.summary or each.question}"
        blocks.append([heading, *tables_of(finding, most_rows), *finding.notes])
    return blocks


def _left_out(data: DataSummary) -> str:
    by_reason = defaultdict(list)
    for name, reason in data.left_out.items():
        by_reason[reason].append(name)
    groups = [f"{_some(names)} ({reason})" for reason, names in by_reason.items()]
    return f"Left out: {'; '.join(groups)}." if groups else ""


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more
