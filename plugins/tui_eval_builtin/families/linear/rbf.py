"""Radial basis function networks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, Self

import numpy as np

from tui_eval.api import (
    Columns,
    DataShape,
    Facts,
    Floats,
    GridModel,
    Rows,
    Scaling,
    Traits,
    option,
    saved_as,
)
from tui_eval_builtin.families.linear.algebra.factors import Axes
from tui_eval_builtin.families.linear.algebra.hyperplanes import Hyperplanes
from tui_eval_builtin.families.linear.ridge import shrink
from tui_eval_builtin.shared_fits import GridFamily, fit_groups


@dataclass(frozen=True, kw_only=True)
class Rbf(GridFamily):
    """Gaussian bumps around a few centres, summed by ridge regression.

    Each unit is exp(−‖z − centre‖²/(2σ²)) on standardised columns. The centres come from k-means,
    or are rows drawn at random, and σ is `width` times the mean distance from a centre to its
    nearest neighbour. The output is ridge with penalty α on the units. Use it for a smooth surface
    in a few features that interact.

    Source: Moody and Darken (1989), Fast learning in networks of locally-tuned processing units.

    French: réseau à fonctions de base radiales.
    """

    centres: int = option(20, minimum=1, maximum=2000, simpler="lower", help="Gaussian units")
    width: float = option(2.0, above=0, simpler="higher", help="σ over the spacing of the centres")
    alpha: float = option(0.1, minimum=0, simpler="higher", help="Ridge penalty of the output")
    placement: Literal["k-means", "random"] = option("k-means", help="Where the centres go")

    def traits(self) -> Traits:
        return Traits(tasks=("regression",), likelihood=True)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        counts = [count for count in (5, 10, 20, 40, 80) if count <= data.rows / 2] or [2]
        return f"centres={','.join(map(str, counts))} width=1,2,4,8 alpha=log(1e-4,1e2,4)"

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        scaling = Scaling.of(rows.x, rows.weights)
        z = scaling.apply(rows.x)
        distinct = z[np.sort(np.unique(z, axis=0, return_index=True)[1])]

        @cache
        def place(count: int, placement: str) -> Floats:
            if placement == "random" or count >= len(distinct):
                return distinct[np.random.default_rng(rows.seed).permutation(len(distinct))[:count]]
            return _k_means(z, count, rows)

        def fit(alike: Sequence[Self]) -> GridModel:
            centres = place(alike[0].centres, alike[0].placement)
            units = _Units(scaling, centres, alike[0].width * _spacing(centres, z))
            columns = Columns(np.arange(len(centres)), np.zeros(len(centres), dtype=bool))
            axes = Axes.of(replace(rows, x=units.respond(rows.x), columns=columns))
            return _Networks(units, shrink(axes, np.array([each.alpha for each in alike])))

        return fit_groups(grid, lambda each: (each.centres, each.placement, each.width), fit)


@saved_as("rbf-units")
@dataclass(frozen=True, eq=False)
class _Units:
    scaling: Scaling
    centres: Floats
    sigma: float

    def respond(self, x: Floats) -> Floats:
        squares = _squared_distances(self.scaling.apply(x), self.centres)
        return np.exp(squares / (-2 * self.sigma**2))


@saved_as("rbf-networks")
@dataclass(frozen=True, eq=False)
class _Networks(GridModel):
    units: _Units
    outputs: Hyperplanes

    def predict(self, x: Floats) -> Floats:
        return self.outputs.predict(self.units.respond(x))

    def facts(self, candidate: int) -> Facts:
        return self.outputs.facts(candidate)


def _k_means(z: Floats, count: int, rows: Rows) -> Floats:
    from sklearn.cluster import KMeans

    means = KMeans(count, n_init=1, random_state=rows.seed).fit(z, sample_weight=rows.weights)
    return np.asarray(means.cluster_centers_)


def _spacing(centres: Floats, z: Floats) -> float:
    """The mean distance from a centre to the next, or from a lone centre to the rows."""
    if len(centres) == 1:
        return float(np.sqrt(_squared_distances(z, centres)).mean()) or 1.0
    squares = _squared_distances(centres, centres)
    np.fill_diagonal(squares, np.inf)
    return float(np.sqrt(squares.min(axis=1)).mean())


def _squared_distances(a: Floats, b: Floats) -> Floats:
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(a, b, "sqeuclidean"))
