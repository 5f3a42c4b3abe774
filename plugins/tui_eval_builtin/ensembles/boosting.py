"""AdaBoost, over any family."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Literal, Self

import numpy as np

from tui_eval.api import (
    DataShape,
    Ensemble,
    Facts,
    Floats,
    GridModel,
    Rows,
    Traits,
    option,
    saved_as,
    weighted_mean,
)
from tui_eval_builtin.ensembles.boosting_rounds import Round, boost, row_weights_after
from tui_eval_builtin.ensembles.prefixes import at_sizes, running_means
from tui_eval_builtin.ensembles.votes import ballots, losses
from tui_eval_builtin.shared_fits import GridFamily, fit_groups


@dataclass(frozen=True, kw_only=True)
class Boosting(GridFamily, Ensemble):
    """AdaBoost: each member attends to the rows the others got wrong.

    A member with weighted error e votes with the weight ln((1 − e)/e) + ln(classes − 1), and the
    rows that it missed gain weight. For numbers, e is the mean error relative to the largest, and
    the prediction is the members' weighted median. A perfect member, or one no better than chance,
    ends the series. It makes a strong model of a weak base such as a stump, but chases rows whose
    labels are wrong.

    Source: Freund and Schapire (1997); Zhu, Zou, Rosset and Hastie (2009) for more classes (SAMME);
    Drucker (1997) for numbers (AdaBoost.R2).

    French: boosting, dopage.
    """

    default_base: ClassVar[str] = "tree depth=1"

    size: int = option(50, minimum=1, maximum=100_000, simpler="lower", help="Most members")
    vote: Literal["log-odds", "accuracy"] = option(
        "log-odds", help="Weigh a member's vote by its log-odds of being right, or by 1 − e"
    )

    def traits(self) -> Traits:
        return replace(self.base.traits(), output="scores", likelihood=False)

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        # The vote has no part in how rows are reweighted, so both votes share their members.
        def boost_once(alike: Sequence[Self]) -> GridModel:
            rounds = boost(alike[0].base, rows, max(each.size for each in alike))
            return fit_groups(alike, lambda each: each.vote, lambda g: _Boosted(g, rounds, rows))

        return fit_groups(grid, lambda each: repr(each.base), boost_once)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        return "size=10,25,50,100,200" if data.rows <= 20_000 else "size=10,25,50,100"


@saved_as("boosted")
@dataclass(frozen=True, eq=False)
class _Boosted(GridModel):
    """Fitted rounds of AdaBoost, read at each size under one voting rule."""

    grid: Sequence[Boosting]
    rounds: Sequence[Round]
    rows: Rows

    def predict(self, x: Floats) -> Floats:
        sizes = [min(candidate.size, len(self.rounds)) for candidate in self.grid]
        if self.rows.classes:
            return at_sizes(self._vote_shares(max(sizes), x), sizes)
        return np.stack(list(self._medians(sizes, x)))

    def facts(self, candidate: int) -> Facts:
        rounds = self.rounds[: self.grid[candidate].size]
        return Facts(
            converged=all(each.member.facts().converged for each in rounds),
            extras={
                "training error by members": self._training_errors[: len(rounds)],
                "vote weights": self._vote_weights(len(rounds)),
                "row weights": row_weights_after(rounds, self.rows),
            },
        )

    @cached_property
    def _training_errors(self) -> Floats:
        rows, size = self.rows, len(self.rounds)
        if rows.classes:
            stages = self._vote_shares(size, rows.x)
        else:
            stages = self._medians(range(1, size + 1), rows.x)
        return np.array([weighted_mean(losses(stage, rows), rows.weights) for stage in stages])

    def _vote_weights(self, size: int) -> Floats:
        rounds = self.rounds[:size]
        if self.grid[0].vote == "accuracy":
            # Only a first member can be wrong on every row. It still needs a vote above 0.
            return np.array([1 - each.error if each.error < 1 else 1.0 for each in rounds])
        weights = np.array([each.log_odds for each in rounds])
        if weights[-1] in (0, np.inf):
            # A perfect member outvotes all before it. One at chance is only ever kept alone.
            weights[-1] = 1 + weights[:-1].sum()
        return weights

    def _vote_shares(self, size: int, x: Floats) -> Iterator[Floats]:
        members = [each.member for each in self.rounds[:size]]
        return running_means(members, self._vote_weights(size), x)

    def _medians(self, sizes: Sequence[int], x: Floats) -> Iterator[Floats]:
        """For each size, the lowest prediction with half the vote weight at or below it."""
        predicted = np.column_stack([ballots(r.member, x) for r in self.rounds[: max(sizes)]])
        order = predicted.argsort(axis=1)
        every_row = np.arange(len(x))
        for size in sizes:
            weights = np.zeros(max(sizes))
            weights[:size] = self._vote_weights(size)
            so_far = weights.take(order).cumsum(axis=1)
            middle = (so_far >= weights.sum() * (0.5 - 1e-12)).argmax(axis=1)
            yield predicted[every_row, order[every_row, middle]]
