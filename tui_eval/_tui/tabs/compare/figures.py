"""The plots beside the table, each about the candidate under the cursor."""

import math
from collections.abc import Sequence

from tui_eval._core.explanations.figure import Axis, Figure, Mark, Series
from tui_eval._core.results.result import CandidateResult
from tui_eval._core.study.options import Value
from tui_eval._report.grids import estimate_series
from tui_eval._report.names import method_name, value_in_full
from tui_eval._report.units import units_of_truth
from tui_eval._tui.plots.heat_map import Heat
from tui_eval._tui.tabs.compare.view import Scores

_MOST_POINTS = 120
_MOST_CELLS_A_SIDE = 30
_RATIO_FOR_A_LOG_AXIS = 100


def curve(scores: Scores, row: CandidateResult, name: str) -> Figure:
    """The score against one option, with its interval, the training score and the true error."""
    result, grid = scores.result, scores.grids[row.grid]
    line, values = grid.through(row, name), grid.axes[name]
    axis = _axis(name, values)

    def place(candidate: CandidateResult) -> float:
        value = candidate.options.get(name)
        return values.index(value) if axis.names else float(value or 0)

    rows = sorted((result.candidates[i] for i in line[:: len(line) // _MOST_POINTS + 1]), key=place)
    x, estimates = [place(r) for r in rows], [scores.estimate(r) for r in rows]
    series = [estimate_series(method_name(result, scores.method), x, estimates)]
    if not scores.is_criterion:
        shown, metric = scores.units.of_value, scores.metric.name
        series.append(Series("training", x, [shown(r.training.get(metric)) for r in rows]))
        if metric == units_of_truth(result).metric.name and any(
            r.true_error is not None for r in rows
        ):
            series.append(Series("true", x, [shown(r.true_error) for r in rows]))
    marks = [Mark(place(row), scores.estimate(row).value, glyph="◆")]
    if (winner := result.winner) and winner.index in line:
        marks.append(Mark(place(winner), scores.estimate(winner).value))
    limits = _limits(scores, [v for e in estimates for v in (e.value, e.low, e.high)])
    return Figure(series=tuple(series), x=axis, y=Axis(scores.name, limits=limits), marks=(*marks,))


def _axis(name: str, values: Sequence[Value]) -> Axis:
    numbers = [v for v in values if isinstance(v, int | float) and not isinstance(v, bool)]
    if len(numbers) < len(values) or not all(map(math.isfinite, numbers)):
        return Axis(name, names=tuple(value_in_full(value, 3) for value in values))
    return Axis(name, log=0 < min(numbers) * _RATIO_FOR_A_LOG_AXIS <= max(numbers))


def _limits(scores: Scores, values: Sequence[float | None]) -> tuple[float | None, float | None]:
    """The limits of the score's axis. Scores far worse than the baseline's are cut off."""
    known = [value for value in values if value is not None]
    baseline = scores.estimate(scores.result.baseline).value
    if baseline is None or not known:
        return None, None
    best, worst = (max(known), min(known)) if scores.higher_is_better else (min(known), max(known))
    if (baseline - best) * (worst - best) <= 0 or abs(worst - best) < 2 * abs(baseline - best):
        return None, None
    end = best + 1.5 * (baseline - best)
    return (end, None) if scores.higher_is_better else (None, end)


def heat(scores: Scores, row: CandidateResult) -> Heat:
    """The score against the two options with most values."""
    result, grid = scores.result, scores.grids[row.grid]
    down, across = list(grid.axes)[:2]
    ys, xs = (_around(grid.axes[name], row.options.get(name)) for name in (down, across))
    plane = (result.candidates[index] for index in grid.through(row, down, across))
    at = {(r.options.get(down), r.options.get(across)): r for r in plane}
    cells = [[at.get((y, x)) for x in xs] for y in ys]

    def place(wanted: CandidateResult | None) -> tuple[int, int] | None:
        found = ((y, x) for y, line in enumerate(cells) for x, r in enumerate(line) if r is wanted)
        return next(found, None) if wanted else None

    values = [[scores.estimate(r).value if r else None for r in line] for line in cells]
    return Heat(
        values,
        [value_in_full(y, 3) for y in ys],
        [value_in_full(x, 3) for x in xs],
        down,
        across,
        texts=[[scores.text(r) if r else "" for r in line] for line in cells],
        marked=place(result.winner),
        cursor=place(row),
        strong="high" if scores.higher_is_better else "low",
    )


def _around(values: list[Value], value: Value) -> list[Value]:
    start = min(values.index(value) - _MOST_CELLS_A_SIDE // 2, len(values) - _MOST_CELLS_A_SIDE)
    return values[max(start, 0) :][:_MOST_CELLS_A_SIDE]
