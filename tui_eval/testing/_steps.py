"""The checks of a step. Most are a family's, as a step before a family makes one."""

from dataclasses import replace

import numpy as np

from tui_eval._core.models.fitting import fit_model
from tui_eval._core.models.pipeline import Pipeline, unpack
from tui_eval.testing import _capabilities, _families
from tui_eval.testing._check import Skip, Subject, check, during, require_agreement
from tui_eval.testing._fits import plain_fits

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


CHECKS = (
    *_families.common_checks(_SHAPES),
    _capabilities.coefficients,
    unsupervised,
    _families.grid_route,
)
