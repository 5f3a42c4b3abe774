"""The checks of a search."""

import numpy as np

from tui_eval._core.kinds.search import Interim, Search
from tui_eval._core.support.arrays import Floats, read_only
from tui_eval.testing import _every_kind
from tui_eval.testing._check import Fault, Subject, during, require_shape
from tui_eval.testing._settings import methods

_SHAPES = "survivors returns one bool for each candidate, and at least one is True."


def exercise(subject: Subject) -> dict[str, Floats]:
    answers = {}
    for search in methods(subject):
        for candidates, groups in ((2, None), (12, None), (12, 40)):
            with during(where := f"{search.label}, {candidates} candidates, groups: {groups}"):
                answers[where] = _survivors(search.instance, candidates, groups)
    return answers


def _survivors(search: Search, candidates: int, groups: int | None) -> Floats:
    rng = np.random.default_rng(0)
    rows = rng.exponential(size=(candidates, 200)) * np.linspace(1, 3, candidates)[:, np.newaxis]
    interim = Interim(
        losses=read_only(rows @ rng.dirichlet(np.ones(200), size=500).T),
        grids=read_only(np.arange(candidates) % 3),
        rows=200,
        groups=groups,
        row_losses=lambda candidate: read_only(rows[candidate]),
        blend_weights=lambda: np.eye(candidates)[-1],
    )
    kept = require_shape(search.survivors(interim), (candidates,), "survivors")
    if not kept.any():
        raise Fault("it dropped every candidate")
    return kept


CHECKS = _every_kind.standard(exercise, _SHAPES)
