"""The winner's outcomes at each threshold, and its heaviest rows. No job here fits anything."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.study.study import Study

if TYPE_CHECKING:
    from tui_eval._core.support.arrays import Floats
    from tui_eval._engine.explore.thresholds import Stops
    from tui_eval._tui.child.context import ChildContext

FIGURES = ("sensitivity", "specificity", "harmonic-mean", "precision", "error")
"""The metrics that are shown for each threshold."""
_POINTS_DRAWN = 1000
_HEAVIEST_ROWS = 100


@dataclass(frozen=True, eq=False)
class RocCurve:
    false_alarms: Floats
    sensitivity: Floats
    area: float


@dataclass(frozen=True, eq=False, kw_only=True)
class ByThreshold:
    stops: Stops
    figures: Mapping[str, Floats]
    """By metric, at each stop."""
    roc: RocCurve


@dataclass(frozen=True, kw_only=True)
class HeavyRow:
    position: int
    target: str | float
    times_average: float


def by_threshold(context: ChildContext, held_out: PredictionSet) -> ByThreshold:
    from tui_eval._core.results.outcomes import score_outcomes
    from tui_eval._engine.explore.thresholds import threshold_stops

    stops, positive = threshold_stops(held_out), held_out.predictions.positive
    assert positive is not None
    metrics = {name: context.catalogue.find(name, "metric").cls() for name in FIGURES}
    figures = {name: score_outcomes(stops.outcomes, metric) for name, metric in metrics.items()}
    return ByThreshold(stops=stops, figures=figures, roc=_roc(held_out, positive))


def heaviest_rows(
    context: ChildContext, study: Study, fingerprint: object, weights: Floats
) -> list[HeavyRow]:
    from tui_eval._engine.resampling.set_aside import set_aside

    dataset = set_aside(context.plan_of_run(study, fingerprint))[0].dataset
    average = weights.mean()
    return [
        HeavyRow(
            position=int(dataset.info.positions[row]),
            target=dataset.classes[dataset.y[row]] if dataset.classes else float(dataset.y[row]),
            times_average=float(weights[row] / average),
        )
        for row in (-weights).argsort(kind="stable")[:_HEAVIEST_ROWS]
    ]


def _roc(held_out: PredictionSet, code: int) -> RocCurve:
    import numpy as np

    from tui_eval._core.results.outcomes import roc_curve

    false_alarms, sensitivity = roc_curve(held_out.predictions, code)
    points = len(sensitivity)
    drawn = np.linspace(0, points - 1, min(points, _POINTS_DRAWN)).round().astype(np.intp)
    area = float(np.trapezoid(sensitivity, false_alarms))
    return RocCurve(false_alarms[drawn], sensitivity[drawn], area)
