"""Bagging, over any family."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

import numpy as np

from tui_eval.api import (
    DataShape,
    Ensemble,
    Facts,
    Floats,
    GridModel,
    Model,
    Rows,
    Traits,
    member_fitter,
    option,
    saved_as,
    weighted_mean,
)
from tui_eval_builtin.ensembles.prefixes import at_sizes, running_means
from tui_eval_builtin.ensembles.votes import ballots, losses
from tui_eval_builtin.shared_fits import GridFamily, fit_groups


@dataclass(frozen=True, kw_only=True)
class Bagging(GridFamily, Ensemble):
    """Bagging: one family fitted on many samples, then put to a vote.

    Members fit on bootstrap samples of the rows, or on the parts of a random partition. The
    prediction is their majority vote, or their mean. Each row is also predicted by the members
    that never saw it, which gives the out-of-bag error. It steadies an unstable base such as a
    deep tree, and does little for a stable one such as a linear model.

    Source: Breiman (1996), Bagging Predictors.

    French: bagging, agrégation bootstrap.
    """

    default_base: ClassVar[str] = "tree"

    size: int = option(50, minimum=1, maximum=100_000, simpler="lower", help="Members")
    sampling: Literal["bootstrap", "disjoint"] = option(
        "bootstrap", help="Draw each member's rows with replacement, or deal the rows out"
    )

    def traits(self) -> Traits:
        base = self.base.traits()
        memorises = base.memorises and (self.sampling == "bootstrap" or self.size == 1)
        return replace(base, output="probabilities", likelihood=False, memorises=memorises)

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        # The parts of a partition change with their number, so those sizes share nothing.
        return fit_groups(
            grid,
            lambda each: (repr(each.base), each.sampling == "disjoint" and each.size),
            lambda alike: _Bagged.of(alike, rows),
        )

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        return "size=10,25,50,100" if data.rows <= 20_000 else "size=5,10,20"

    def bags(self, rows: Rows) -> Iterator[tuple[Floats, int]]:
        """Each member's row weights and seed. Rows of one origin are drawn together.

        The study's weights set the chances of a bootstrap's draws. Given to the members instead,
        they would do nothing for a tree that has a leaf for each row.
        """
        origins, unit_of_row = np.unique(rows.origin, return_inverse=True)
        units = len(origins)
        if self.sampling == "disjoint" and self.size > units:
            raise ValueError(
                f"{units:,} distinct training rows or groups cannot make {self.size:,} disjoint "
                "parts. Use a smaller size."
            )
        rng = np.random.default_rng(rows.seed)
        parts = rng.permutation(units) % self.size
        chances = np.bincount(unit_of_row, rows.weights) / np.bincount(unit_of_row)
        chances /= chances.sum()
        for member in range(self.size):
            if self.sampling == "disjoint":
                counts = parts == member
            elif rows.weighted:
                counts = rng.multinomial(units, chances) / (units * chances)
            else:
                counts = np.bincount(rng.integers(units, size=units), minlength=units)
            yield rows.weights * counts[unit_of_row], int(rng.integers(2**31))


@saved_as("bagged")
@dataclass(frozen=True, eq=False)
class _Bagged(GridModel):
    """Fitted members, with the training rows for the out-of-bag error."""

    grid: Sequence[Bagging]
    members: Sequence[Model]
    rows: Rows

    @classmethod
    def of(cls, grid: Sequence[Bagging], rows: Rows) -> _Bagged:
        largest = max(grid, key=lambda candidate: candidate.size)
        fit = member_fitter(largest.base, rows)
        return cls(grid, [fit(weights, seed) for weights, seed in largest.bags(rows)], rows)

    def predict(self, x: Floats) -> Floats:
        stages = running_means(self.members, np.ones(len(self.members)), x)
        return at_sizes(stages, [candidate.size for candidate in self.grid])

    def facts(self, candidate: int) -> Facts:
        bagging = self.grid[candidate]
        members = self.members[: bagging.size]
        errors = np.array(list(self._out_of_bag_errors(bagging, members)))
        extras = {"out-of-bag error": np.array(errors[-1]), "out-of-bag error by members": errors}
        return Facts(
            converged=all(member.facts().converged for member in members),
            extras=extras if np.isfinite(errors[-1]) else {},
        )

    def _out_of_bag_errors(self, bagging: Bagging, members: Sequence[Model]) -> Iterator[Floats]:
        """The out-of-bag error after each member, over the rows left out by any so far."""
        rows = self.rows
        totals = np.zeros((rows.classes, len(rows)) if rows.classes else len(rows))
        voters = np.zeros(len(rows))
        for member, (weights, _) in zip(members, bagging.bags(rows), strict=True):
            if len(unseen := np.flatnonzero(weights == 0)):
                totals[..., unseen] += ballots(member, rows.x[unseen])
                voters[unseen] += 1
            combined = totals / np.maximum(voters, 1)
            yield weighted_mean(losses(combined, rows), rows.weights * (voters > 0))
