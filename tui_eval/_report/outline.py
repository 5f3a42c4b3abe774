"""What is said of a result in plain text, in which order, and what gives way on a full screen."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tui_eval._core.data.summaries import DataSummary
from tui_eval._core.results.result import Result
from tui_eval._core.support.notice import Notice
from tui_eval._report import sentences, tables
from tui_eval._report.findings import tables_of
from tui_eval._report.ranking import is_a_search, leaders
from tui_eval._report.text_table import TextTable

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
"""Warnings that put the whole result in doubt."""
_SLIGHT = ("grid-edge", "not-applicable", "not-converged", "failed-candidates", "plugin-output")
_SUMMARY, _CONFUSION, _SLIGHT_WARNING, _EXPLANATION, _WARNING, _READING = range(6, 0, -1)


@dataclass(frozen=True, eq=False)
class Item:
    content: str | TextTable
    """A paragraph or a table."""
    spare: int = 0
    """Its turn to be left out on a full screen: the highest goes first, and 0 always stays."""
    is_asked: bool = False
    """An option added it, so it may run beyond the screen and displaces nothing."""
    code: str = ""
    """A warning's code, which is printed even where its message has no room."""


def outline(result: Result) -> list[list[Item]]:
    """The items in order, grouped in blocks that a blank line separates."""
    data, is_search = result.data, is_a_search(result)
    reading = Item(sentences.reading_sentence(data.reading), _READING if is_search else 0)
    confusion = result.selected and result.selected.confusion
    asked_tables = (tables.picks_table(result), tables.references_table(result))
    matrix = confusion and tables.confusion_table(confusion, sentences.confusion_source(result))
    asked = [*_asked_diagnostics(result)]
    warnings = _warnings(result.warnings, may_give_way=is_search and not asked)
    blocks = [
        [
            Item(sentences.data_sentence(data)),
            Item(sentences.weight_sentence(data)),
            reading,
            Item(_left_out(data)),
        ],
        [*_verdict(result)],
        [Item(tables.comparison_table(result, leaders(result), brief=is_search))],
        *([Item(table, is_asked=True)] for table in asked_tables if table),
        [Item(matrix, _CONFUSION, is_asked=not is_search)] if matrix else [],
        *asked,
        [
            *_summaries(result),
            *warnings,
            Item(_next_steps(result)),
        ],
    ]
    return [[item for item in block if item.content] for block in blocks]


def _verdict(result: Result) -> Iterator[Item]:
    selection = sentences.selection_sentence(result)
    # With no final estimate, it holds the only score.
    only_explains = sentences.final_sentence(result) and is_a_search(result)
    for text in sentences.verdict(result):
        yield Item(text, _EXPLANATION if text == selection and only_explains else 0)


def _summaries(result: Result) -> Iterator[Item]:
    for each in result.selected.diagnostics.values() if result.selected else ():
        if not each.asked and each.finding and each.finding.summary:
            yield Item(f"{each.title}: {each.finding.summary}", _SUMMARY)


def _asked_diagnostics(result: Result) -> Iterator[list[Item]]:
    for each in result.selected.diagnostics.values() if result.selected else ():
        if not each.asked:
            continue
        parts: list[str | TextTable] = [f"{each.title}: {each.reason}"]
        if finding := each.finding:
            heading = f"{each.title}: {finding.summary}".strip()
            parts = [heading, *tables_of(finding, _MOST_FOUND, brief=True), *finding.notes]
        yield [Item(part, is_asked=True) for part in parts]


def _warnings(warnings: Sequence[Notice], *, may_give_way: bool) -> Iterator[Item]:
    def spare(warning: Notice) -> int:
        if warning.code in _GRAVE:
            return 0
        return _SLIGHT_WARNING if warning.code in _SLIGHT else _WARNING

    for place, warning in enumerate(sorted(warnings, key=spare)):
        is_kept = not may_give_way or (place == 0 and spare(warning) == _WARNING)
        text = sentences.warning_sentence(warning)
        yield Item(text, 0 if is_kept else spare(warning), code=warning.code)


def _next_steps(result: Result) -> str:
    """Two things that the run has not done yet."""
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
    return f"Next: {'; '.join(left)}." if left else ""


def _left_out(data: DataSummary) -> str:
    by_reason = defaultdict(list)
    for name, reason in data.left_out.items():
        by_reason[reason].append(name)
    groups = [f"{_some(names)} ({reason})" for reason, names in by_reason.items()]
    return f"Left out: {'; '.join(groups)}." if groups else ""


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES:,} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(names[:_MOST_NAMES]) + more
