"""The checks of a statistic."""

import numpy as np

from tui_eval._core.support.arrays import Floats, read_only
from tui_eval.testing import _every_kind
from tui_eval.testing._check import Subject, check, during, require_agreement, require_shape
from tui_eval.testing._settings import methods

_SAMPLES = 5
_AXES = "values is (..., rows, columns). Take a column as values[..., 0], and reduce with axis=-1."


def _values(subject: Subject) -> Floats:
    shape = (_SAMPLES, 30, subject.component.cls.columns)
    return read_only(np.random.default_rng(0).uniform(1, 2, shape))


def exercise(subject: Subject) -> dict[str, Floats]:
    answers, values = {}, _values(subject)
    for statistic in methods(subject):
        compute = statistic.instance.compute
        with during(statistic.label):
            require_shape(compute(values[0]), (), "compute, for one sample,")
            answers[statistic.label] = require_shape(compute(values), (_SAMPLES,), "compute")
    return answers


@check("alone", "a sample's value does not depend on the others", fix=_AXES)
def samples_are_independent(subject: Subject) -> None:
    for statistic in methods(subject):
        with during(statistic.label):
            require_agreement(
                [statistic.instance.compute(sample) for sample in _values(subject)],
                subject.once(exercise)[statistic.label],
                "a sample has another value alone",
            )


CHECKS = (*_every_kind.standard(exercise, _AXES), samples_are_independent)
