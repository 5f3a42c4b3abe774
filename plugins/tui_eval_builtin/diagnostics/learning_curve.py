from dataclasses import dataclass

from tui_eval.api import Chart, Diagnostic, DiagnosticContext, Estimate, Finding, NotApplicable
from tui_eval_builtin.diagnostics.residuals import rounded

_SHARES = (0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1.0)


@dataclass(frozen=True, kw_only=True)
class LearningCurve(Diagnostic):
    """Would more rows help?

    The winner is fitted on ever more rows of each of up to ten folds, and tested on the same
    held-out rows. If the held-out score still improves at the right, more rows would help. If it
    has met the training score, only a richer model or better features would. Groups stay whole, and
    a time-ordered study trains on the latest rows before each test block.

    Source: Cortes et al. (1993), Learning curves: asymptotic values and rate of convergence.

    French: courbe d'apprentissage.
    """

    sampling_weights = True

    def diagnose(self, context: DiagnosticContext) -> Finding:
        points: dict[float, tuple[Estimate, float | None]] = {}
        for share in _SHARES:
            try:
                size, held_out, training = context.cross_validate(share)
            except NotApplicable:
                # A size at which the winner cannot be fitted is left out.
                if share == _SHARES[-1]:
                    raise
            else:
                points[size] = held_out, training
        metric, (last, _) = next(iter(context.metrics)), points[size]
        # The intervals at the smallest sizes are so wide that they would flatten the curve.
        shown = [last.low, last.high, *(v for e, own in points.values() for v in (e.value, own))]
        known = [value for value in shown if value is not None]
        return Finding(
            summary=_summary(metric, {size: e.value for size, (e, _) in points.items()}),
            rows=[
                {"rows": size, "value": e.value, "low": e.low, "high": e.high, "training": training}
                for size, (e, training) in points.items()
            ],
            notes=[
                "The value is the score on the held-out rows of up to ten folds of the data.",
                "The winner keeps the options that won on all rows, so the curve is a little too "
                "good at the right, and may be too poor at the left.",
            ],
            chart=Chart(
                x="rows",
                y=("value", "training"),
                x_label="training rows",
                y_label=metric,
                y_limits=(min(known, default=None), max(known, default=None)),
            ),
        )

    def describe(self) -> str:
        return "The learning curve instead used folds of its own."


def _summary(metric: str, scores: dict[float, float | None]) -> str:
    most = max(scores)
    half = min(scores, key=lambda size: abs(size - most / 2))
    if half == most:
        return f"There is no curve, as only one training size ({most:,.0f} rows) could be fitted."
    before, after = scores[half], scores[most]
    if before is None or after is None:
        return f"At some sizes, {metric} is undefined."
    if metric == "mse":
        metric, before, after = "the typical miss (rmse)", before**0.5, after**0.5
    return (
        f"From {half:,.0f} rows to {most:,.0f}, {metric} goes from {rounded(before)} to "
        f"{rounded(after)}."
    )
