"""A result's tables as cells of text, for the terminal and for the report to lay out."""

from collections.abc import Sequence

from tui_eval._core.results.result import CandidateResult, Confusion, Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.study.options import Value
from tui_eval._core.support.text import counted
from tui_eval._report.numbers import (
    criterion_text,
    difference_text,
    interval_text,
    level,
    number,
    value_text,
)
from tui_eval._report.sentences import for_whom, is_final_apart
from tui_eval._report.text_table import TextTable, estimate_values

_MARKS = {"*": "winner", "=": "tied with it", "x": "failed"}
_MOST_CLASSES_IN_A_MATRIX = 12


def comparison_table(
    result: Result, shown: Sequence[CandidateResult], *, brief: bool = False
) -> TextTable:
    """These candidates and the baseline. `brief` gives intervals for differences alone."""
    rows, metric = [*shown, result.baseline], result.metric.name
    marks = [_mark(row, result) for row in rows]
    columns = [["", *marks], ["model", *(row.label for row in rows)]]
    values: list[tuple[str, Sequence[Value]]] = [
        ("model", [row.label for row in rows]),
        ("status", [row.status for row in rows]),
        ("selected", [row is result.winner for row in rows]),
        ("tied", [row.tied for row in rows]),
    ]
    differences, intervals = list(map(_difference, rows)), not brief
    for method, name in _views(result):
        estimates = [row.estimate(method, name) for row in rows]
        if method in result.criteria:
            columns.append([method, *map(criterion_text, estimates)])
            values.append((method, [each.value for each in estimates]))
        else:
            heading = name if method == result.select_by else method
            columns.append([heading, *map(value_text, estimates)])
            values += estimate_values(f"{method}.{name}", estimates)
        if intervals and any(each.low is not None for each in estimates):
            columns.append(["interval", *(interval_text(e, " to ") for e in estimates)])
            intervals = False
        if (method, name) == (result.select_by, metric) and any(differences):
            columns.append(["minus the winner", *differences])
            values += estimate_values("difference", (row.difference for row in rows))
    if any(row.true_error is not None for row in shown):
        columns.append(["true mse", *(number(row.true_error) for row in rows)])
        values.append(("true_mse", [row.true_error for row in rows]))
    header, *cells = zip(*columns, strict=True)
    footnote = ", ".join(f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark in marks)
    footnote += f". {_about_the_rest(result, shown)}"
    title = _comparison_title(result, rows)
    spare = [each.name for each in result.metrics[1:] if brief and each.name in header]
    return TextTable(title, header, cells, 2, footnote.strip(), spare, values)


def _difference(row: CandidateResult) -> str:
    if row.status == "dropped":
        return f"dropped after {counted(row.splits_done, 'split')}"
    return difference_text(row.difference)


def _comparison_title(result: Result, rows: Sequence[CandidateResult]) -> str:
    metric = result.metric
    direction = f"{metric.name}, {'higher' if metric.higher_is_better else 'lower'} is better"
    by = f"By {result.select_by}"
    if result.select_by in result.criteria:
        by = f"By {result.criteria[result.select_by]}, lower is better"
        if not result.evaluators:
            return f"{by}."
        by += "; evaluators give"
    elif result.is_score_only:
        by = "On all rows:"
    else:
        by += f" ({counted(result.splits_scored, 'split')}):" if result.splits_scored else ":"
    estimates = (row.estimate(*view) for row in rows for view in _views(result))
    has_intervals = any(each.low is not None for each in estimates)
    return f"{by} {direction}{f', with {level(result.confidence)} intervals' * has_intervals}."


def _about_the_rest(result: Result, shown: Sequence[CandidateResult]) -> str:
    total, families = len(result.candidates), {row.family for row in result.candidates}
    if len(shown) == total:
        return ""
    if 1 < len(families) == len(shown):
        return f"The best of each family, of {total:,} candidates."
    return f"{counted(total - len(shown), 'more candidate')} not shown."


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
    rows, labels, estimates = [], [], []
    for method, index in result.picks.items():
        pick = None if index is None else result.candidates[index]
        estimate = pick.estimate(method, result.metric.name) if pick else Estimate(None)
        text = criterion_text if method in result.criteria else value_text
        labels.append(pick.label if pick else "none")
        estimates.append(estimate)
        rows.append([method, labels[-1], text(estimate), interval_text(estimate, " to ")])
    return TextTable(
        "What each method would pick.",
        ["method", "pick", "score", "interval"],
        rows,
        names=2,
        values=[
            ("method", [*result.picks]),
            ("pick", labels),
            *estimate_values("score", estimates),
        ],
    )


def final_table(result: Result) -> TextTable | None:
    final = result.selected.final if result.selected else None
    if final is None:
        return None
    rows = [[name, value_text(e), interval_text(e, " to ")] for name, e in final.metrics.items()]
    method = f" ({final.method})" if is_final_apart(result) else ""
    return TextTable(
        f"What to expect {for_whom(result)}{method}, with {level(result.confidence)} intervals.",
        ["metric", "value", "interval"],
        rows,
        values=[("metric", [*final.metrics]), *estimate_values("value", final.metrics.values())],
    )


def references_table(result: Result) -> TextTable | None:
    if not (references := result.references):
        return None
    name, rows = result.metric.name, []
    for reference in references:
        estimate = reference.final[name]
        scored = [value_text(estimate), interval_text(estimate, " to ")]
        rows.append(
            [reference.name, f"{reference.rows:,}", *scored, difference_text(reference.difference)]
        )
    return TextTable(
        "References, on the rows of the final estimate.",
        ["reference", "rows", name, "interval", "minus the winner"],
        rows,
        values=[
            ("reference", [each.name for each in references]),
            ("rows", [each.rows for each in references]),
            *estimate_values(name, (each.final[name] for each in references)),
            *estimate_values("difference", (each.difference for each in references)),
        ],
    )


def confusion_table(confusion: Confusion, source: str) -> TextTable | None:
    if len(confusion.labels) > _MOST_CLASSES_IN_A_MATRIX:
        return None
    rows = [
        [label, *(f"{count:,.0f}" for count in counts)]
        for label, counts in zip(confusion.labels, confusion.counts, strict=True)
    ]
    predicted = zip(confusion.labels, zip(*confusion.counts, strict=True), strict=True)
    return TextTable(
        f"Confusion on {source} (true classes down, predicted across).",
        ["", *confusion.labels],
        rows,
        values=[("truth", confusion.labels), *predicted],
    )
