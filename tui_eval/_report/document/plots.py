"""The report's figures of the comparison and of the winner, as plain values."""

import math
import statistics
from collections.abc import Iterator, Sequence

from tui_eval._core.explanations.figure import Axis, Figure, Mark, Series
from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._report.document.parts import ReportPlot
from tui_eval._report.grids import differing_only_in, estimate_series, rows_by_grid
from tui_eval._report.names import family_of, kin_of, method_name
from tui_eval._report.numbers import level
from tui_eval._report.sentences import confusion_source
from tui_eval._report.units import Units

_MOST_POINTS = 1000


def comparison_plots(result: Result, rows: Sequence[CandidateResult]) -> Iterator[ReportPlot]:
    """`rows` are those of the table."""
    with_intervals = f", with {level(result.confidence)} intervals"
    intervals = with_intervals * any(each.low is not None for each in _scores(result, rows))
    rows = [row for row in rows if row.status == "ok"]
    if any(row.difference for row in rows):
        units, name = Units.of(result), result.metric.name
        estimates = [
            Estimate(0)
            if row is result.winner
            else units.behind(row.difference, row.estimate(result.select_by, name))
            for row in rows
        ]
        label = f"{units.name} behind the winner"
        widened = f"{with_intervals}, widened for the number of candidates"
        has_ends = any(each.low is not None for each in estimates)
        caption = f"Differences from the winner on the same rows{widened * has_ends}."
        guide = Series("", (0, len(rows)), (0, 0))
    else:
        rows.append(result.baseline)
        estimates, label, guide = _scores(result, rows), _score_name(result), None
        by = (
            "on all rows" if result.is_score_only else f"by {method_name(result, result.select_by)}"
        )
        caption = f"Scores {by}{intervals}."
    kin = kin_of([row for row in rows if row.index >= 0])
    winner = next(place for place, row in enumerate(rows) if row is result.winner)
    figure = Figure(
        series=(estimate_series("", range(len(rows)), estimates, joined=False),),
        x=Axis(
            names=tuple(
                kin[family_of(r)].name(r) if r.index >= 0 else result.baseline_name for r in rows
            )
        ),
        y=Axis(label),
        marks=(Mark(winner, estimates[winner].value),),
        guide=guide,
    )
    yield ReportPlot("candidates", f"{caption} A star marks the winner.", [figure])
    if slice_of_grid := _through_the_winner(result):
        option, along = slice_of_grid
        caption = f"The score against {option}, with the winner's other options{intervals}."
        yield ReportPlot("grid", caption, [_curve(result, option, along)])


def winner_plots(result: Result) -> Iterator[ReportPlot]:
    held_out = result.selected.held_out if result.selected else None
    if held_out is None or result.data.classes:
        return
    step = math.ceil(len(held_out.positions) / _MOST_POINTS)
    shown = held_out.predictions.on_rows(slice(None, None, step))
    ends = (shown.truth.min(), shown.truth.max())
    figure = Figure(
        series=(Series("", shown.values, shown.truth, joined=False),),
        x=Axis("predicted"),
        y=Axis(result.data.target),
        guide=Series("", ends, ends),
    )
    some = f", one in {step:,} of them" if step > 1 else ""
    caption = f"True values against the winner's predictions, on {confusion_source(result)}{some}."
    yield ReportPlot("predictions", caption, [figure])


def _score_name(result: Result) -> str:
    by = result.select_by
    return by if by in result.criteria else f"{Units.of(result).name} by {method_name(result, by)}"


def _scores(result: Result, rows: Sequence[CandidateResult]) -> list[Estimate]:
    scores = [row.estimate(result.select_by, result.metric.name) for row in rows]
    is_criterion = result.select_by in result.criteria
    return scores if is_criterion else list(map(Units.of(result).of_estimate, scores))


def _through_the_winner(result: Result) -> tuple[str, list[CandidateResult]] | None:
    """The numeric option with most values tried, and the rows that differ from the winner in it."""
    winner = result.winner
    assert winner is not None

    def along(option: str) -> list[CandidateResult]:
        rows = [
            row
            for row in differing_only_in(rows_by_grid(result)[winner.grid], winner, option)
            if row.status == "ok"
            and isinstance(value := row.options.get(option), int | float)
            and math.isfinite(value)
        ]
        return sorted(rows, key=lambda row: float(row.options[option] or 0))

    slices = [(option, along(option)) for option in winner.options]
    longest = max(slices, key=lambda found: len(found[1]), default=None)
    return longest if longest and len(longest[1]) >= 3 else None


def _curve(result: Result, option: str, rows: Sequence[CandidateResult]) -> Figure:
    x, scores = [float(row.options[option] or 0) for row in rows], _scores(result, rows)
    series = [estimate_series(method_name(result, result.select_by), x, scores)]
    training = [Units.of(result).of_value(row.training.get(result.metric.name)) for row in rows]
    if result.select_by in result.evaluators and training.count(None) < len(rows) - 1:
        series.append(Series("on the training rows", x, training))
    is_log = x[0] > 0 and x[-1] / x[0] >= 100 and statistics.median(x) < x[-1] / 5
    return Figure(
        series=tuple(series),
        x=Axis(f"{option} of {rows[0].model}", log=is_log),
        y=Axis(_score_name(result)),
        marks=tuple(
            Mark(at, score.value, "winner")
            for row, at, score in zip(rows, x, scores, strict=True)
            if row is result.winner
        ),
    )
