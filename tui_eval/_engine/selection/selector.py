"""Choosing among scored candidates by the study's rule."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from tui_eval._core.kinds.rule import Standings
from tui_eval._core.results.result import CandidateResult
from tui_eval._core.support.arrays import Bools, Floats, read_only
from tui_eval._core.support.errors import NoAnswer, NotApplicable
from tui_eval._engine.plan.plan import Candidate
from tui_eval._engine.scoring.benchmark import Benchmark


class Selector:
    """One evaluator's or criterion's view of a finished benchmark."""

    def __init__(self, benchmark: Benchmark, rows: Sequence[CandidateResult], method: str) -> None:
        self._benchmark, self._rows, self._method = benchmark, rows, method
        plan = benchmark.plan
        self._sign = -1 if method in plan.evaluators and plan.metric.higher_is_better else 1
        values = [row.estimate(method, plan.metric_name).value for row in rows]
        self.scores = np.array(values, dtype=np.float64)
        self._simplest = _simplest_among(plan.candidates, [row.dof for row in rows])
        self._standard_error = cache(self._standard_error_of)

    def standings(self, scores: Floats) -> Standings | None:
        """`None` where no candidate has a score."""
        losses = np.where(np.isfinite(scores), self._sign * scores, np.inf)
        if np.isinf(losses).all():
            return None
        return Standings(
            losses=read_only(losses), standard_error=self._standard_error, simplest=self._simplest
        )

    def choose(self) -> int | None:
        return self.choose_each(self.scores[np.newaxis])[0]

    def choose_each(self, scores: Floats) -> list[int | None]:
        """The rule's choice for each row of `scores`, which is (tables, candidates)."""
        try:
            with self._benchmark.notices.guard(self._benchmark.plan.rule):
                return [self._apply_rule(self.standings(table)) for table in scores]
        except NotApplicable as reason:
            raise NoAnswer(f"No winner could be chosen: {reason}.") from reason

    def winner(self) -> Candidate:
        if (chosen := self.choose()) is not None:
            return self._benchmark.plan.candidates[chosen]
        sound = [row for row in self._rows if row.status not in ("failed", "dropped")]
        if not sound:
            first = next(row for row in self._rows if row.status == "failed")
            raise NoAnswer(f"Every candidate failed. The first, {first.label}: {first.reason}")
        metric = self._benchmark.plan.metric_name
        raise NoAnswer(
            f"No candidate has a score by {self._method} and {metric}: "
            f"{sound[0].estimate(self._method, metric).note}. Select in another way."
        )

    def _apply_rule(self, standings: Standings | None) -> int | None:
        if standings is None:
            return None
        chosen = int(self._benchmark.plan.rule.instance.choose(standings))
        if chosen < 0 or np.isinf(standings.losses[chosen]):
            raise ValueError("it chose a candidate that has no score")
        return chosen

    def _standard_error_of(self, index: int) -> float:
        benchmark = self._benchmark
        if (split_set := benchmark.split_sets.get(self._method)) is None:
            return 0.0
        held_out = benchmark.held_out(
            [benchmark.plan.candidates[index]], split_set, benchmark.plan.metric_name
        )
        return float(np.nan_to_num(held_out.standard_errors()[0]))


def _simplest_among(
    candidates: Sequence[Candidate], dofs: Sequence[float | None]
) -> Callable[[Bools], int]:
    """A function that picks the simplest of some marked candidates.

    Within a family, the options' `simpler` order decides. Between families, fewer degrees of
    freedom win, or else the one named first. A blend is less simple than any single candidate.
    """
    kinds = [
        (c.family.name, *c.family.simpler, *(s.name for s in c.family.steps)) for c in candidates
    ]

    is_single = np.array([candidate.combiner is None for candidate in candidates])

    def complexity(index: int) -> tuple[tuple[float, ...], float, str]:
        family = candidates[index].family
        return family.complexity, round(dofs[index] or 0, 6), family.spec

    def simplest(marked: Bools) -> int:
        if (single := marked & is_single).any():
            marked = single
        by_kind: dict[object, list[int]] = {}
        for index in np.flatnonzero(marked).tolist():
            by_kind.setdefault(kinds[index], []).append(index)
        chosen, *rivals = (
            own[0] if len(own) == 1 else min(own, key=complexity) for own in by_kind.values()
        )
        for rival in rivals:
            ours, theirs = dofs[chosen], dofs[rival]
            if ours is not None and theirs is not None and theirs < ours - 1e-6:
                chosen = rival
        return chosen

    return simplest
