"""The checks of a criterion."""

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.support.arrays import Floats
from tui_eval.testing import _every_kind
from tui_eval.testing._check import Subject
from tui_eval.testing._studies import GRIDS, in_studies, numbers, table

_SHAPES = (
    "score returns one float, and prepare a criterion. A fit's dof, log_likelihood and "
    "vc_dimension may each be None: raise NotApplicable, with the reason, for such a fit."
)
# Neither has a likelihood, and the second has no count of its parameters.
_OTHER_MODELS = ("knn k=5", "bagging base=knn size=2")


def exercise(subject: Subject) -> dict[str, Floats]:
    def scores(spec: str, dataset: Dataset) -> Floats:
        models = (GRIDS[dataset.task][0], *_OTHER_MODELS)
        rows = table(subject, dataset, criteria=[spec], models=models)
        return numbers(row.criteria[subject.component.name] for row in rows)

    return in_studies(subject, scores)


CHECKS = (
    _every_kind.options,
    _every_kind.answers(exercise, _SHAPES),
    _every_kind.repeats(exercise),
    _every_kind.pickles,
)
