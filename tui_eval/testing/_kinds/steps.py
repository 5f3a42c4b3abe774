"""The checks of a step. Most are a family's, as a step before a family makes one."""

from dataclasses import replace

import numpy as np

from tui_eval._core.models.fitting import FittedModel, fit_model
from tui_eval._core.models.pipeline import Pipeline, PipelineModel, unpack
from tui_eval._core.support.arrays import Floats
from tui_eval.testing import _capabilities
from tui_eval.testing._check import Fault, Skip, Subject, check, during, require_agreement
from tui_eval.testing._fits import plain_fits
from tui_eval.testing._kinds import families
from tui_eval.testing._sampling_weights import (
    weights_check,
    weights_for,
)

_SHAPES = (
    "fit returns a subclass of FittedStep. Its transform returns (rows, columns) numbers, with as "
    "many columns for any rows, and correct returns the shape that it is given. A step that "
    "overrides training_rows describes each column that it makes in rows.columns."
)


@check(
    "unsupervised",
    "where it declares so, the features that it makes do not depend on the target",
    fix="Leave StepTraits(supervised=True). Criteria would count none of what it learns from y.",
)
def unsupervised(subject: Subject) -> None:
    fits = [
        fit
        for fit in plain_fits(subject)
        if isinstance(fit.family, Pipeline) and not fit.family.step.traits().supervised
    ]
    if not fits:
        raise Skip("it is supervised")
    for fit in fits:
        rows = fit.parts[0]
        shuffled = replace(rows, y=np.random.default_rng(0).permutation(rows.y))
        with during(fit.where):
            require_agreement(
                unpack(fit_model(fit.family, shuffled), shuffled).rows.x,
                unpack(fit.model, rows).rows.x,
                "shuffling the target changed the features",
            )


@weights_check("Use rows.weights in all that it learns, and pass them on with replace(rows, ...).")
def sampling_weights(subject: Subject) -> None:
    for fit in plain_fits(subject):
        rows = fit.parts[0]
        under_weights = replace(rows, weights=weights_for(len(rows)), weighted=True)
        with during(fit.where):
            if not unpack(fit_model(fit.family, under_weights), under_weights).rows.weighted:
                raise Fault("its training_rows lose the weights")
            families.require_heeding_fit(fit, _features)


def _features(model: FittedModel, asked: Floats) -> Floats:
    assert isinstance(model.model, PipelineModel)
    return model.model.step.transform(asked)


CHECKS = (
    *families.common_checks(_SHAPES),
    _capabilities.coefficients,
    unsupervised,
    families.grid_route,
    sampling_weights,
)
