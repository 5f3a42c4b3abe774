"""A result's tables as cells of text, for the terminal and for the report to lay out."""

from collections.abc import Sequence

from tui_eval._core.results.result import CandidateResult, Confusion, Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.study.options import Value
from tui_eval._core.support.text import counted
from tui_eval._report.names import full_name, method_name, name_columns
from tui_eval._report.numbers import criterion_text, level, number
from tui_eval._report.sentences import for_whom, is_final_apart
from tui_eval._report.text_table import TextTable, estimate_values
from tui_eval._report.units import Units, in_reading_order, units_of_truth

BEHIND = "behind the winner"
_MARKS = {"*": "winner", "=": "may be just as good", "x": "failed"}
_MOST_CLASSES_IN_A_MATRIX = 12


def comparison_table(
    result: Result, shown: Sequence[CandidateResult], *, brief: bool = False, short: bool = False
) -> TextTable:
    """These candidates and the baseline.

    `brief` gives intervals for differences alone, and `short` gives short names in place of specs.
    """
    rows = [*shown, result.baseline]
    marks = [_mark(row, result) for row in rows]
    names, *options = name_columns(shown) if short else [["model", *map(full_name, shown)]]
    columns = [["", *marks], [*names, result.baseline_name], *([*each, ""] for each in options)]
    values: list[tuple[str, Sequence[Value]]] = [
        ("model", [row.label for row in rows]),
        ("status", [row.status for row in rows]),
        ("selected", [row is result.winner for row in rows]),
        ("tied", [row.tied for row in rows]),
    ]
    gaps, intervals = [_gap(row, result) for row in rows], not brief
    for method, units in _views(result):
        name = units.metric.name
        estimates = [row.estimate(method, name) for row in rows]
        if method in result.criteria:
            columns.append([method, *map(criterion_text, estimates)])
            values.append((method, [each.value for each in estimates]))
        else:
            heading = units.name if method == result.select_by else method
            columns.append([heading, *map(units.cell, estimates)])
            values += estimate_values(f"{method}.{name}", estimates)
        if intervals and any(each.low is not None for each in estimates):
            columns.append(["interval", *(units.texts(each)[1] for each in estimates)])
            intervals = False
        if (method, name) == (result.select_by, result.metric.name) and any(gaps):
            columns.append([BEHIND, *gaps])
            values += estimate_values("difference", (row.difference for row in rows))
    if any(row.true_error is not None for row in shown):
        truth = units_of_truth(result)
        columns.append([f"true {truth.name}", *(truth.exact(r.true_error) for r in rows)])
        values.append((f"true_{truth.metric.name}", [row.true_error for row in rows]))
    header, *cells = zip(*columns, strict=True)
    footnote = ", ".join(f"{mark} {meaning}" for mark, meaning in _MARKS.items() if mark in marks)
    ranges = f" Ranges are {level(result.confidence)} intervals."
    footnote += f".{ranges * (BEHIND in header or 'interval' in header)}"
    footnote += f" {_about_the_rest(result, shown)}"
    title = _comparison_title(result)
    others = (each.name for each in in_reading_order(result)[1:] if each.metric != result.metric)
    spare = [name for name in others if brief and name in header]
    return TextTable(title, header, cells, 2 + len(options), footnote.strip(), spare, values)


def why_dropped(row: CandidateResult) -> str:
    return f"clearly behind after {counted(row.splits_done, 'split')}"


def _gap(row: CandidateResult, result: Result) -> str:
    if row.status == "dropped":
        return why_dropped(row)
    return _behind(result, row.difference, row.estimate(result.select_by, result.metric.name))


def _behind(result: Result, difference: Estimate | None, own: Estimate) -> str:
    units = Units.of(result)
    gap = units.behind(difference, own)
    return units.ends(gap) or ("" if gap.value is None else number(gap.value))


def _comparison_title(result: Result) -> str:
    units, method = Units.of(result), result.select_by
    better = f"{'Higher' if result.metric.higher_is_better else 'Lower'} is better"
    if method in result.criteria:
        others = f" The other methods give {units.name}." if result.evaluators else ""
        return f"Ranked by {result.criteria[method]}. Lower is better.{others}"
    if result.is_score_only:
        return f"Ranked by {units.name} on all rows. {better}."
    splits = f" ({counted(result.splits_scored, 'split')})" if result.splits_scored else ""
    return f"Ranked by {units.name}, from {method_name(result, method)}{splits}. {better}."


def _about_the_rest(result: Result, shown: Sequence[CandidateResult]) -> str:
    total, families = len(result.candidates), {row.family for row in result.candidates}
    if len(shown) == total:
        return ""
    if 1 < len(families) == len(shown):
        return f"Each is the best of its kind, of {total:,} tried."
    return f"{counted(total - len(shown), 'more candidate')} not shown."


def _views(result: Result) -> list[tuple[str, Units]]:
    """The method that selects with every metric, and each other with the metric that selects."""
    selecting, first = result.select_by, Units.of(result)
    own = in_reading_order(result) if selecting in result.evaluators else [first]
    others = (each for each in (*result.evaluators, *result.criteria) if each != selecting)
    return [*((selecting, units) for units in own), *((method, first) for method in others)]


def _mark(row: CandidateResult, result: Result) -> str:
    if row is result.winner:
        return "*"
    return "x" if row.status == "failed" else "=" if row.tied else ""


def picks_table(result: Result) -> TextTable | None:
    if len(result.picks) < 2 or len(result.candidates) < 2:
        return None
    rows, labels, estimates, units = [], [], [], Units.of(result)
    for method, index in result.picks.items():
        pick = None if index is None else result.candidates[index]
        estimate = pick.estimate(method, result.metric.name) if pick else Estimate(None)
        score = criterion_text(estimate) if method in result.criteria else units.cell(estimate)
        labels.append(pick.label if pick else "none")
        estimates.append(estimate)
        rows.append([method, full_name(pick) if pick else "none", score, units.texts(estimate)[1]])
    return TextTable(
        f"What each method would pick. Evaluators give its {units.name}.",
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
    scored = (each for each in in_reading_order(result) if each.metric.name in final.metrics)
    rows = [[each.name, *each.texts(final.metrics[each.metric.name])] for each in scored]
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
    name, units, rows = result.metric.name, Units.of(result), []
    for reference in references:
        estimate = reference.final[name]
        gap = _behind(result, reference.difference, estimate)
        rows.append([reference.name, f"{reference.rows:,}", *units.texts(estimate), gap])
    return TextTable(
        "Other predictions, scored on the same rows as the winner.",
        ["reference", "rows", units.name, "interval", BEHIND],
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
        f"Confusion on {source}: true classes down, what the winner called them across.",
        ["", *confusion.labels],
        rows,
        values=[("truth", confusion.labels), *predicted],
    )
