"""Blends in a plan: which candidates they may use, and their form once weights are known."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, cast

from tui_eval._core.kinds.combiner import Combiner
from tui_eval._core.kinds.family import Family
from tui_eval._core.models.blend import Blend
from tui_eval._core.results.result import CandidateResult
from tui_eval._engine.plan.plan import Candidate, Plan
from tui_eval._host.configured import Configured


def blend_candidate(index: int, grid: int, combiner: Configured[Combiner]) -> Candidate:
    blend = Blend()
    family: Configured[Family] = replace(cast(Configured[Any], combiner), instance=blend)
    return Candidate(index, grid, family, blend.traits(), combiner=combiner)


def blendable(candidates: Iterable[Candidate], plan: Plan) -> list[Candidate]:
    """The candidates that a blend may use.

    Classifiers must give probabilities, as the scores of different models share no scale.
    """
    return [
        each
        for each in candidates
        if each.combiner is None
        and (not plan.dataset.classes or each.traits.output == "probabilities")
    ]


def fittable(plan: Plan, row: CandidateResult) -> Candidate:
    """A row's candidate. A blend gets its members and weights, and is then fitted as any other."""
    candidate = plan.candidates[row.index]
    if not row.members:
        return candidate
    members = [(plan.candidates[index].family, weight) for index, weight in row.members]
    blend = Blend(
        tuple(m.instance for m, _ in members),
        tuple(weight for _, weight in members),
        plan.dataset.non_negative,
    )
    family = replace(
        candidate.family,
        instance=blend,
        # The journal tells fits apart by their version too.
        version=repr([blend.non_negative, *((m.spec, m.version, weight) for m, weight in members)]),
    )
    return replace(candidate, family=family, traits=blend.traits(), combiner=None)
