"""The checks of a criterion."""

from tui_eval._core.arrays import Floats
from tui_eval.testing import _every_kind
from tui_eval.testing._check import Subject, during
from tui_eval.testing._settings import methods
from tui_eval.testing._studies import GRIDS, numbers, require_some_answer, study_samples, table

_SHAPES = (
    "score returns one float, and prepare a criterion. A fit's dof, log_likelihood and "
    "vc_dimension may each be None: raise NotApplicable, with the reason, for such a fit."
)
# Neither has a likelihood, and the second has no count of its parameters.
_OTHER_MODELS = ("knn k=5", "bagging base=knn size=2")


def exercise(subject: Subject) -> dict[str, Floats]:
    answers = {}
    for criterion in methods(subject):
        for sample in study_samples():
            models = (GRIDS[sample.dataset.task][0], *_OTHER_MODELS)
            with during(where := f"{criterion.label}, on {sample.title}"):
                rows = table(subject, sample.dataset, criteria=[criterion.spec], models=models)
                answers[where] = numbers(row.criteria[criterion.name] for row in rows)
    require_some_answer(answers.values())
    return answers


CHECKS = (
    _every_kind.options,
    _every_kind.answers(exercise, _SHAPES),
    _every_kind.repeats(exercise),
    _every_kind.travels,
)
