"""Figures, and parts of them, made from a run's results."""

from tui_eval._core.explanations.figure import Axis, Figure, Numbers, Series
from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._tui.jobs.data import Scatter

_RATIO_FOR_LOG = 30


def value_axis(label: str, values: Numbers) -> Axis:
    """Logarithmic where one wild model would otherwise flatten the rest."""
    known = [value for value in values if value is not None]
    return Axis(label, log=bool(known) and 0 < _RATIO_FOR_LOG * min(known) < max(known))


def fit_figure(result: Result, row: CandidateResult, scatter: Scatter) -> Figure:
    """A candidate's fitted curve over the data.

    The axes follow the data alone, so they keep still from one candidate to the next.
    """
    low, high = float(scatter.y.min()), float(scatter.y.max())
    margin = (high - low) / 20
    fitted = Series("fitted", scatter.curve_x, () if row.curve is None else row.curve)
    series = [fitted, Series("rows", scatter.x, scatter.y, joined=False)]
    if scatter.truth is not None:
        # The first series is solid and lies on top, so that the truth keeps its corners.
        series = [Series("truth", scatter.curve_x, scatter.truth), *reversed(series)]
    return Figure(
        series=tuple(series),
        x=Axis(result.data.features[0]),
        y=Axis(result.data.target, limits=(low - margin, high + margin)),
    )
