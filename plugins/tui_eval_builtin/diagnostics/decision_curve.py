from dataclasses import dataclass

import numpy as np

from tui_eval.api import (
    Bools,
    Chart,
    Diagnostic,
    DiagnosticContext,
    Finding,
    Floats,
    NotApplicable,
    weight_below,
)

_ROUNDING = 1e-12


@dataclass(frozen=True, kw_only=True)
class DecisionCurve(Diagnostic):
    """Is acting on it better than acting on every row, or on none?

    The net benefit at a threshold t is (TP − FP·t/(1 − t))/N, where rows with p ≥ t are called
    positive. Whoever acts from t holds one case found to be worth (1 − t)/t false alarms. The
    model is of use at the thresholds where its curve lies above both 0 and that of calling all
    rows positive.

    Source: Vickers and Elkin (2006), Decision curve analysis: a novel method for evaluating
    prediction models.

    French: courbe de décision, bénéfice net.
    """

    tasks = ("classification",)
    needs = "probabilities"
    by_default = True
    sampling_weights = True

    def diagnose(self, context: DiagnosticContext) -> Finding:
        if context.positive is None:
            raise NotApplicable(f"It needs two classes, and there are {len(context.classes)}.")
        predictions = context.held_out.predictions
        events = predictions.truth == context.positive
        risks = predictions.values[:, context.positive]
        thresholds = np.arange(1, 100) / 100
        odds = thresholds / (1 - thresholds)
        weights = predictions.weighted(np.ones(len(events)))
        cases, others = weights[events].sum(), weights[~events].sum()
        found = cases - weight_below(risks[events], thresholds, weights[events])
        false_alarms = others - weight_below(risks[~events], thresholds, weights[~events])
        model = (found - false_alarms * odds) / (cases + others)
        every = (cases - others * odds) / (cases + others)
        prevalence = float(cases / (cases + others)) or 1.0
        return Finding(
            summary=_summary(thresholds, model > np.maximum(every, 0) + _ROUNDING),
            rows=[
                {"threshold": threshold, "model": own, "all": of_all}
                for threshold, own, of_all in zip(thresholds, model, every, strict=True)
            ],
            notes=[
                context.source_note,
                f'The net benefit counts cases of "{context.classes[context.positive]}" found for '
                'each row, less the harm of false alarms. "all" calls every row positive, and '
                "calling none has a net benefit of 0.",
            ],
            chart=Chart(
                x="threshold",
                y=("model", "all"),
                guide=0.0,
                y_label="net benefit",
                y_limits=(-0.15 * prevalence, 1.05 * prevalence),
            ),
        )


def _summary(thresholds: Floats, is_better: Bools) -> str:
    """Names the longest run of thresholds."""
    if not is_better.any():
        return "At no threshold is it more use than acting on every row, or on none."
    starts, stops = np.flatnonzero(np.diff(is_better, prepend=False, append=False)).reshape(-1, 2).T
    longest = np.argmax(stops - starts)
    first, last = thresholds[starts[longest]], thresholds[stops[longest] - 1]
    return (
        f"At thresholds from {first:.2f} to {last:.2f}, acting on the rows that it flags is "
        "better than acting on every row, or on none."
    )
