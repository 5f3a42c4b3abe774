from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tui_eval.api import (
    Cell,
    Chart,
    Diagnostic,
    DiagnosticContext,
    Estimate,
    Finding,
    Floats,
    Ints,
    Targets,
    option,
    weighted_quantiles,
)
from tui_eval_builtin.diagnostics import means
from tui_eval_builtin.diagnostics.choices import classes_to_show, has_model
from tui_eval_builtin.diagnostics.recalibration import (
    linear_slope,
    logistic_intercept,
    logistic_slope,
)

_ROUNDING = 1e-9
_SMALLEST_FOLD = 5
"""Folds with fewer rows, on average, cannot each carry an intercept."""
_POOLED = (
    "The folds are too small for an intercept each, as under loo, and pooling them biases the "
    "calibration slope down. Use fewer folds or a test file to judge it."
)
_SHUFFLED = (
    "On shuffled rows, most models get an intercept near 0 by construction. Only a test file or "
    "later times can tell whether the predictions will be too high or too low for new rows."
)


@dataclass(frozen=True, kw_only=True)
class Calibration(Diagnostic):
    """Can its predictions be taken at face value?

    The slope is that of a logistic regression of the outcome on logit p: below 1 the probabilities
    are too extreme, and above 1 too timid. The intercept is that of the same regression with
    logit p as an offset: above 0 they are too low. For a numeric target they are the slope of y on
    ŷ, and the mean of y − ŷ. The slope's regression has an intercept for each fold, as pooling
    folds biases it down. The rows set predicted against observed, by tenths of the predictions.

    Source: Cox (1958), Two further applications of a model for binary regression.

    French: calibration, pente de calibration.
    """

    needs = "probabilities"
    by_default = True
    sampling_weights = True

    classes: int = option(20, minimum=1, help="Of more than two classes, how many to look at")

    def diagnose(self, context: DiagnosticContext) -> Finding:
        held_out = context.held_out
        notes, folds = [context.source_note], held_out.folds
        count = np.count_nonzero(np.bincount(folds))
        is_pooled = count > 1 and len(folds) < _SMALLEST_FOLD * count
        if is_pooled:
            folds = np.zeros_like(folds)
            notes.append(_POOLED)
            if context.asked:
                context.warn("pooled-calibration", _POOLED)
        if context.classes:
            codes, more = classes_to_show(context, self.classes)
            notes += more
            parts = {code: _of_class(context, code, folds, notes) for code in codes}
        else:
            parts = {0: _of_numbers(context, folds)}
        is_shifted = any(_shift(values["intercept"]) for values, _ in parts.values())
        if not (is_shifted or context.from_elsewhere or context.in_time_order):
            notes.append(_SHUFFLED)
        if len(context.classes) > 2:
            return _by_class(context, parts, notes)
        ((values, rows),) = parts.values()
        slope = values["slope"]
        if context.has_costs and _excludes_one(slope):
            context.warn("miscalibrated", _under_costs(slope, has_model(context)))
        summary = _summary(slope) + (" Small folds make it look lower." if is_pooled else "")
        summary += _shift(values["intercept"])
        chart = Chart(x="predicted", y=("observed",), guide="diagonal")
        return Finding(summary=summary, values=values, rows=rows, notes=notes, chart=chart)


_Part = tuple[dict[str, Estimate], list[dict[str, Cell]]]


def _of_numbers(context: DiagnosticContext, folds: Ints) -> _Part:
    predictions, groups = context.held_out.predictions, context.held_out.groups
    truth, predicted = predictions.truth, predictions.values
    values = {
        "slope": linear_slope(
            truth, predicted, folds, groups, context.confidence, predictions.weights
        ),
        "intercept": means.mean(truth - predicted, groups, context.confidence, predictions.weights),
    }
    return values, list(_tenths(context, truth, predicted))


def _of_class(context: DiagnosticContext, code: int, folds: Ints, notes: list[str]) -> _Part:
    predictions, groups = context.held_out.predictions, context.held_out.groups
    events, own = predictions.truth == code, np.ascontiguousarray(predictions.values[:, code])
    # Of two classes, the other's probability keeps digits that 1 − p has lost.
    rest = predictions.values[:, 1 - code] if predictions.classes == 2 else 1 - own
    log_odds = np.log(own) - np.log(rest)
    if not (is_finite := np.isfinite(log_odds)).all():
        log_odds = np.where(is_finite, log_odds, np.sign(own - 0.5) * np.log(2 * len(own) - 1))
        note = f"Probabilities of exactly 0 or 1 count as 1/{2 * len(own):,} away from there."
        notes += [] if note in notes else [note]
    values = {
        "slope": logistic_slope(
            events, log_odds, folds, groups, context.confidence, predictions.weights
        ),
        "intercept": logistic_intercept(
            events, log_odds, groups, context.confidence, predictions.weights
        ),
    }
    return values, list(_tenths(context, events, own))


def _tenths(
    context: DiagnosticContext, truth: Targets, predicted: Floats
) -> Iterator[dict[str, Cell]]:
    """Predicted against observed, by tenths. Equal predictions share a bin, so some may merge."""
    weights = context.held_out.predictions.weights
    tenth = weighted_quantiles(predicted, np.arange(1, 10) / 10, weights).searchsorted(predicted)
    estimate = means.rate if context.classes else means.mean
    for number in np.flatnonzero(np.bincount(tenth)):
        rows = np.flatnonzero(tenth == number)
        groups, own = means.take(context.held_out.groups, rows), means.take(weights, rows)
        observed = estimate(truth[rows], groups, context.confidence, own)
        yield {
            "predicted": np.average(predicted[rows], weights=own),
            "observed": observed.value,
            "low": observed.low,
            "high": observed.high,
            "rows": len(rows),
        }


def _by_class(context: DiagnosticContext, parts: dict[int, _Part], notes: list[str]) -> Finding:
    named = {context.classes[code]: part for code, part in parts.items()}
    slopes = [values["slope"] for values, _ in named.values()]
    known = [slope for slope in slopes if slope.low is not None]
    off = sum(map(_excludes_one, known))
    summary = f"The slope's interval excludes 1 for {off} of {len(known)} classes."
    if not known:
        summary = "No class has a slope with an interval."
    if shifted := sum(bool(_shift(values["intercept"])) for values, _ in named.values()):
        summary += f" On average, predictions are too high or too low for {shifted}."
    return Finding(
        summary=summary,
        values={
            f"{name} ({label})": estimate
            for label, (values, _) in named.items()
            for name, estimate in values.items()
        },
        rows=[{"class": label, **row} for label, (_, rows) in named.items() for row in rows],
        notes=notes,
        chart=Chart(x="predicted", y=("observed",), series="class", guide="diagonal"),
    )


def _excludes_one(slope: Estimate) -> bool:
    if slope.low is None or slope.high is None:
        return False
    return slope.low > 1 + _ROUNDING or slope.high < 1 - _ROUNDING


def _spelt(slope: Estimate) -> str:
    ends = "" if slope.low is None else f" ({slope.low:.2f} to {slope.high:.2f})"
    return f"the slope is {slope.value:.2f}{ends}, and 1 is ideal"


def _summary(slope: Estimate) -> str:
    if slope.value is None:
        return f"There is no slope, as {slope.note}."
    if not _excludes_one(slope):
        return f"Predictions are not clearly too timid or too extreme: {_spelt(slope)}."
    fault = "are too timid" if slope.value > 1 else "are too extreme"
    is_reversed = slope.high is not None and slope.high < 0
    return f"Predictions {'run the wrong way' if is_reversed else fault}: {_spelt(slope)}."


def _shift(intercept: Estimate) -> str:
    if intercept.low is None or intercept.high is None or intercept.low <= 0 <= intercept.high:
        return ""
    return f" On average, predictions are too {'low' if intercept.low > 0 else 'high'}."


def _under_costs(slope: Estimate, is_a_model: bool) -> str:
    advice = "Recalibrate the column, or tune --threshold to a sensitivity."
    if is_a_model:
        advice = "Try the model behind the step calibrate: 'calibrate | MODEL'."
    return (
        f"The winner's calibration slope is {_spelt(slope)}, not 1. The threshold that the costs "
        f"imply suits only calibrated probabilities, so it may cost more than it need. {advice}"
    )
