"""What is said of a result in plain text, and in which order. The answer comes last."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from tui_eval._core.data.summaries import DataSummary
from tui_eval._core.results.result import Result
from tui_eval._report import sentences, tables
from tui_eval._report.findings import in_units, tables_of
from tui_eval._report.ranking import is_a_search, leaders
from tui_eval._report.text_table import TextTable

Block: TypeAlias = list[str | TextTable]
"""Paragraphs and tables with no blank line between them."""

_MOST_NAMES = 8
_MOST_FOUND = 100
"""The most rows of a diagnostic's table to print."""
_GRAVE = (
    "leakage",
    "reversed-prediction",
    "time-ignored",
    "no-better-than-baseline",
    "no-better-than-naive",
    "one-class-predicted",
)
"""Warnings that put the whole result in doubt, and so stand next to the answer."""


def outline(result: Result) -> list[Block]:
    data, confusion = result.data, result.selected.confusion if result.selected else None
    source = sentences.confusion_source(result)
    warnings = sorted(result.warnings, key=lambda warning: warning.code in _GRAVE)
    blocks: list[Sequence[str | TextTable | None]] = [
        [
            sentences.data_sentence(data),
            sentences.weight_sentence(data),
            sentences.reading_sentence(data.reading),
            _left_out(data),
        ],
        [tables.comparison_table(result, leaders(result), brief=is_a_search(result), short=True)],
        [tables.picks_table(result)],
        [tables.references_table(result)],
        [tables.confusion_table(confusion, source) if confusion else None],
        *_asked_diagnostics(result),
        [*_summaries(result), *sentences.grounds(result), _next_steps(result)],
        [*map(sentences.warning_sentence, warnings)],
        sentences.answer(result),
    ]
    return [kept for block in blocks if (kept := [part for part in block if part])]


def _summaries(result: Result) -> Iterator[str]:
    for each in result.selected.diagnostics.values() if result.selected else ():
        if not each.asked and each.finding and each.finding.summary:
            yield f"{each.title}: {each.finding.summary}"


def _asked_diagnostics(result: Result) -> Iterator[Block]:
    for each in result.selected.diagnostics.values() if result.selected else ():
        if each.asked and (finding := each.finding):
            heading = f"{each.title}: {finding.summary}".strip()
            found = tables_of(in_units(finding, result), _MOST_FOUND, brief=True)
            yield [heading, *found, *finding.notes]
        elif each.asked:
            yield [f"{each.title}: {each.reason}"]


def _next_steps(result: Result) -> str:
    """Two things that the run has not done yet."""
    if result.is_score_only and not result.data.columns:
        return ""  # Saved runs, side by side.
    found = result.selected.diagnostics if result.selected else {}
    confusion = result.selected and result.selected.confusion
    is_fitted, has_threshold = not result.is_score_only, sentences.threshold_sentence(result)
    steps = {
        "--diagnostic importance ranks the columns": is_fitted and "importance" not in found,
        "--by COL compares subgroups": "subgroups" not in found,
        "--cost weighs mistakes": result.data.positive and confusion and not has_threshold,
        "--prediction COL adds a rival": is_fitted and not result.references,
    }
    left = [step for step, applies in steps.items() if applies][:2]
    return f"To learn more: {'; '.join(left)}." if left else ""


def _left_out(data: DataSummary) -> str:
    by_reason = defaultdict(list)
    for name, reason in data.left_out.items():
        by_reason[reason].append(name)
    groups = [f"{_some(names)} ({reason})" for reason, names in by_reason.items()]
    return f"Left out: {'; '.join(groups)}." if groups else ""


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more
