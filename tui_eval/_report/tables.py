"""A result's tables as cells of text, for the terminal and for the report to lay out."""

import numpy as np

from tui_eval._core.diagnostics import outcomes_by_class
from tui_eval._core.result import CandidateResult, Confusion, Result
from tui_eval._core.text import counted
from tui_eval._report.numbers import (
    MISSING,
    criterion_text,
    difference_text,
    interval_text,
    level,
    number,
    value_text,
)
from tui_eval._report.ranking import shortlist
from tui_eval._report.text_table import TextTable

MARKS = "* winner, = tied with it, x failed"
_MOST_CLASSES_IN_A_MATRIX = 12


def comparison_table(result: Result, most_rows: int) -> TextTable:
    """The best candidates and the baseline. Later columns matter less, and may be cut."""
    dropped, result = len(result.dropped), result.without_dropped()
    metric, shown = result.metric, shortlist(result, most_rows)
    rows = [*shown, result.baseline]
    columns = [
        ["", *(_mark(row, result) for row in rows)],
        ["model", *(row.label for row in rows)],
    ]
    for method, name in _views(result):
        estimates = [row.estimate(method, name) for row in rows]
        if method in result.criteria:
            columns.append([method, *map(criterion_text, estimates)])
            continue
        heading = name if method == result.select_by else method
        columns.append([heading, *map(value_text, estimates)])
        is_first_estimate = not any(column[0] == "interval" for column in columns)
        if is_first_estimate and any(estimate.low is not None for estimate in estimates):
            columns.append(["interval", *(interval_text(e, " to ") for e in estimates)])
        if (method, name) == (result.select_by, metric.name) and any(r.difference for r in rows):
            columns.append(["minus the winner", *(difference_text(r.difference) for r in rows)])
    if any(row.true_error is not None for row in shown):
        columns.append(["true mse", *(number(row.true_error) for row in rows)])
    header, *cells = zip(*columns, strict=True)
    hidden = len(result.candidates) - len(shown)
    footnote = f"{MARKS}. {counted(hidden, 'more candidate')} not shown." if hidden else f"{MARKS}."
    if dropped:
        footnote += f" The search dropped {dropped:,}."
    direction = f"{metric.name}, {'higher' if metric.higher_is_better else 'lower'} is better"
    if result.select_by in result.criteria:
        title = f"By {result.criteria[result.select_by]}, lower is better; evaluators give"
    else:
        title = f"By {result.evaluators[result.select_by]}:"
    title = f"{title} {direction}, {level(result.confidence)} intervals"
    return TextTable(title, header, cells, 2, footnote)


def _views(result: Result) -> list[tuple[str, str]]:
    """Each method with the first metric, and the method that selects with every metric."""
    first, *others = (metric.name for metric in result.metrics)
    methods = dict.fromkeys([result.select_by, *result.evaluators, *result.criteria])
    views = [(method, first) for method in methods]
    if result.select_by in result.evaluators:
        views[1:1] = [(result.select_by, name) for name in others]
    return views


def _mark(row: CandidateResult, result: Result) -> str:
    if row is result.winner:
        return "*"
    return "x" if row.status == "failed" else "=" if row.tied else ""


def picks_table(result: Result) -> TextTable | None:
    if len(result.picks) < 2 or len(result.candidates) < 2:
        return None
    rows = []
    for method, index in result.picks.items():
        if index is None:
            rows.append([method, "none", "", ""])
            continue
        pick = result.candidates[index]
        estimate = pick.estimate(method, result.metric.name)
        text = criterion_text if method in result.criteria else value_text
        rows.append([method, pick.label, text(estimate), interval_text(estimate, " to ")])
    return TextTable(
        "What each method would pick", ["method", "pick", "score", "interval"], rows, 2
    )


def final_table(result: Result) -> TextTable | None:
    """Only for several metrics: a sentence says the first."""
    final = result.selected.final if result.selected else None
    if final is None or len(final.metrics) < 2:
        return None
    rows = [[name, value_text(e), interval_text(e, " to ")] for name, e in final.metrics.items()]
    return TextTable(f"Final estimates ({final.method})", ["metric", "value", "interval"], rows)


def references_table(result: Result) -> TextTable | None:
    if not result.references:
        return None
    name, rows = result.metric.name, []
    for reference in result.references:
        estimate = reference.final[name]
        scored = [value_text(estimate), interval_text(estimate, " to ")]
        rows.append(
            [reference.name, f"{reference.rows:,}", *scored, difference_text(reference.difference)]
        )
    header = ["reference", "rows", name, "interval", "minus the winner"]
    return TextTable("References, on the rows of the final estimate", header, rows)


def confusion_table(confusion: Confusion, source: str) -> TextTable | None:
    if len(confusion.labels) > _MOST_CLASSES_IN_A_MATRIX:
        return None
    rows = [
        [label, *(f"{count:,}" for count in counts)]
        for label, counts in zip(confusion.labels, confusion.counts, strict=True)
    ]
    title = f"Confusion on {source} (true classes down, predicted across)"
    return TextTable(title, ["", *confusion.labels], rows)


def class_table(confusion: Confusion, positive: str | None, source: str) -> TextTable:
    """Every class, or of two the positive one."""
    rows = []
    outcomes = outcomes_by_class(np.array(confusion.counts)).reshape(-1, 4).tolist()
    for label, (cleared, false_alarms, missed, found) in zip(
        confusion.labels, outcomes, strict=True
    ):
        if positive in (None, label):
            rates = (_rate(found, missed), _rate(cleared, false_alarms), _rate(found, false_alarms))
            rows.append([label, f"{found + missed:,}", *rates])
    subject = "Each class against the rest" if positive is None else "The positive class"
    header = ["class", "rows", "sensitivity", "specificity", "precision"]
    return TextTable(f"{subject}, on {source}", header, rows)


def _rate(right: int, wrong: int) -> str:
    return f"{right / (right + wrong):.3f}" if right + wrong else MISSING
