"""Penalised additive splines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from tui_eval.api import Block, DataShape, Floats, GridModel, Ints, Rows, Traits, option
from tui_eval_builtin.families.linear.bases.bsplines import Penalty
from tui_eval_builtin.families.linear.bases.spline_terms import SplineTerms
from tui_eval_builtin.families.linear.decades import decades
from tui_eval_builtin.families.linear.routes.layout import refit_each
from tui_eval_builtin.families.linear.routes.leave_one_out import predict_left_out, single_rows
from tui_eval_builtin.families.linear.routes.spline_bands import Shape, predict_curves
from tui_eval_builtin.families.linear.solvers.spline_classes import fit_classes
from tui_eval_builtin.families.linear.solvers.spline_fit import SplineSystem
from tui_eval_builtin.magnitudes import in_ordinary_units
from tui_eval_builtin.shared_fits import GridFamily, fit_groups, places_by


@dataclass(frozen=True, kw_only=True)
class Spline(GridFamily):
    """A smooth curve for each feature, summed, with a roughness penalty.

    Each numeric feature gets `basis` cubic B-splines on even knots over its training range, and
    the fit minimises RSS + ν·P. P is ∫f″² (second), ∫f′² (first) or ‖w‖² (weights), in the
    feature's own units: a large ν gives a line under the first of these and a constant under the
    others. The curve is constant beyond the range. Use it for bends of unknown shape in features
    that do not interact. For classes, the curves sum to the log odds, and the summed log-loss takes
    the place of RSS. With scale=true, every feature counts as running from 0 to 1, so that one ν
    suits them all, and P also holds the levels' squared coefficients.

    Source: O'Sullivan (1986), A statistical perspective on ill-posed inverse problems; Hastie and
    Tibshirani (1990), Generalized Additive Models.

    French: splines de lissage, B-splines pénalisées.
    """

    basis: int = option(20, minimum=4, maximum=1000, simpler="lower", help="B-splines per feature")
    penalty: Penalty = option("second", help="What counts as rough")
    nu: float = option(1.0, minimum=0, simpler="higher", help="Weight of the penalty")
    scale: bool = option(False, help="Measure roughness over each feature's range, not its units")

    def traits(self) -> Traits:
        return Traits(output="probabilities", weights=True, likelihood=True)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        ranges = in_ordinary_units(data.ranges[data.ranges > 0])
        if data.classes:
            # Under this penalty no term is free, so none can separate the classes.
            basis = int(np.clip(min(data.rows // 2, 100) // max(len(ranges), 1), 5, 12))
            return f"basis={basis} penalty=first scale=true nu=log(1e-3,1e2,6)"
        if not len(ranges):
            return "nu=1"
        basis = int(np.clip(min(data.rows // 2, 100) // len(ranges), 6, 40))
        # A wave of k half-periods over a range r is halved at ν = rows·r³/(πk)⁴.
        low = data.rows * float(np.median(ranges)) ** 3 / (np.pi * basis) ** 4 / 10
        high = data.rows * ranges.max() ** 3 / 10
        return f"basis={basis} nu={decades(low, high, 2 if high < 1e15 * low else 1)}"

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        def fit(alike: Sequence[Self]) -> GridModel:
            terms, nus = SplineTerms.of(*_shape(alike[0]), rows), _nus(alike)
            if rows.classes:
                return fit_classes(terms, nus, rows)
            return SplineSystem(terms, rows).fit(nus)

        return fit_groups(grid, _shape, fit)

    @classmethod
    def predict_splits(cls, grid: Sequence[Self], block: Block) -> Iterator[Floats]:
        if block.classes:
            return refit_each(grid, block)
        if parts := single_rows(block):
            return predict_left_out(grid, block, parts, partial(_hat, grid), _end_rows(block))
        if block.columns.is_level.tolist() == [False] and not any(each.scale for each in grid):
            return predict_curves(grid, _shapes(grid), block)
        # With several features hardly two parts have the same knots, so only the grid shares work.
        return refit_each(grid, block)


def _hat(grid: Sequence[Spline], rows: Rows, x: Floats) -> tuple[Floats, Floats]:
    fitted, leverages = np.empty((2, len(grid), len(x)))
    for places in places_by(grid, _shape):
        alike = [grid[place] for place in places]
        system = SplineSystem(SplineTerms.of(*_shape(alike[0]), rows), rows)
        fitted[places], leverages[places] = system.hat(_nus(alike), x)
    return fitted, leverages


def _end_rows(block: Block) -> Ints:
    """The rows that alone hold a feature's lowest or highest value, and so set its knots."""
    ends = np.hstack([block.x == end.reduce(block.x) for end in (np.fmin, np.fmax)])
    return np.flatnonzero(ends[:, ends.sum(axis=0) == 1].any(axis=1))


def _shape(candidate: Spline) -> tuple[int, Penalty, bool]:
    return candidate.basis, candidate.penalty, candidate.scale


def _nus(grid: Sequence[Spline]) -> Floats:
    return np.array([candidate.nu for candidate in grid])


def _shapes(grid: Sequence[Spline]) -> list[Shape]:
    return [
        (grid[places[0]].basis, grid[places[0]].penalty, places, _nus(grid)[places])
        for places in places_by(grid, _shape)
    ]
