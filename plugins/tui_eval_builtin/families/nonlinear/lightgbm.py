"""Gradient-boosted trees by LightGBM."""

from __future__ import annotations

import copy
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, Self

import numpy as np

from tui_eval.api import DataShape, Floats, GridModel, Ints, Rows, Scaling, Traits, option, saved_as
from tui_eval_builtin.families.nonlinear.lightgbm_booster import (
    BinnedRows,
    Booster,
    Parameters,
    library,
)
from tui_eval_builtin.families.nonlinear.scikit_models import TargetUnits, probabilities
from tui_eval_builtin.families.nonlinear.targets import renumbered
from tui_eval_builtin.log_link import exponential, relative_to_mean
from tui_eval_builtin.shared_fits import GridFamily, fit_groups

_MOST_CELLS_HELD = 2_000_000
"""On a larger training part, the booster is copied to free the memory that training used."""
_HISTOGRAM_MEGABYTES = 256
_MOST_LEVELS_TRIED_ALONE = 3
"""With so few levels, LightGBM tries each against the rest, and `cat_smooth` has no part."""
_FEWEST_ROWS_TO_LEARN_A_LEVEL = 4
_ROUNDS_SUMMED_AT_ONCE = 50
"""Sums that always break at the same rounds give a size the same digits in any grid."""
_MOST_ROWS_BY_ROW = 30_000
"""With more, histograms are built faster a column at a time. The trees are the same."""


@dataclass(frozen=True, kw_only=True)
class LightGbm(GridFamily):
    """LightGBM: fast gradient boosting, with trees grown leaf by leaf.

    F ← F + rate·tree, where each tree takes a Newton step on the squared error or the log-loss,
    and always splits the leaf that gains most. It takes gaps and categories as they are, and is
    usually the most accurate single family from a few thousand rows on. A lower rate needs more
    rounds and ends a little better; on few rows, use few leaves.

    Source: Ke and others (2017), LightGBM: a highly efficient gradient boosting decision tree.

    French: boosting de gradient LightGBM.
    """

    size: int = option(100, minimum=1, maximum=100_000, simpler="lower", help="Rounds of trees")
    rate: float = option(0.1, above=0, simpler="lower", help="Share of each tree that is added")
    leaves: int = option(31, minimum=2, maximum=100_000, simpler="lower", help="Most in a tree")
    min_leaf: int = option(
        20, minimum=1, maximum=10**9, simpler="higher", help="Fewest rows in a leaf"
    )
    columns: float = option(1.0, above=0, maximum=1, help="Share of the columns that a tree sees")
    sample: float = option(1.0, above=0, maximum=1, help="Share of the rows that a tree sees")
    l2: float = option(0.0, minimum=0, simpler="higher", help="Ridge penalty on the leaves' values")
    extra_trees: bool = option(False, help="Try one random threshold in each column")
    bins: int = option(255, minimum=2, maximum=65_535, simpler="lower", help="Most in a column")
    categories: Literal["split", "order"] = option(
        "split", help="Split a category into any two sets of levels, or along their sorted order"
    )
    cat_smooth: float = option(
        10.0,
        minimum=0,
        simpler="higher",
        help="Fewest rows in a level that is split off, and its shrinkage",
    )

    min_group: int | None = option(
        None,
        minimum=1,
        maximum=10**9,
        simpler="higher",
        help="Fewest rows in a set of levels; none is a twentieth of the rows, up to 100",
    )

    objective: Literal["squared", "huber", "poisson", "tweedie"] = option(
        "squared",
        help="The loss for a numeric target; huber resists wild values, poisson suits counts, "
        "and tweedie amounts that are often 0",
    )

    grid_invariant = True

    def traits(self) -> Traits:
        library()  # So that a study is refused, or a default avoids it, before any fit.
        memorises = self.size * self.rate >= 10
        return Traits(
            output="probabilities",
            memorises=memorises,
            codes=True,
            gaps=True,
            log_link=self.objective in ("poisson", "tweedie"),
        )

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        if data.rows * max(data.classes - 1, 1) > 20_000 or data.columns > 1_000:
            return "size=25,50,100,200,400"
        least = min(20, 1 + data.rows // 20)
        return f"rate=0.05 leaves=4,16 min-leaf={least} size=25,50,100,200,400"

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        return fit_groups(
            grid, lambda each: each.traits().log_link, lambda alike: cls._fit_on_link(alike, rows)
        )

    @classmethod
    def _fit_on_link(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        """These candidates all fit the mean, or all its logarithm, so they share a target."""
        if log_link := grid[0].traits().log_link and not rows.classes:
            rows, mean = relative_to_mean(rows)
            target = TargetUnits(scale=mean)
        else:
            rows, target = TargetUnits.standardise(rows)
        labels, seen = renumbered(rows)
        scaling = _clear_of_zero(rows)
        x = _moved(rows.x, scaling)
        weights = rows.weights if rows.weighted else None

        @cache
        def binned(bins: int, categories: str) -> BinnedRows:
            return BinnedRows(x, labels, _binning(bins, categories, rows), weights)

        def fit(alike: Sequence[Self]) -> GridModel:
            first, sizes = alike[0], sorted({each.size for each in alike})
            parameters = first._parameters(rows, len(seen))
            booster = Booster(binned(first.bins, first.categories), parameters)
            ends = [booster.train(int(more)) for more in np.diff(sizes, prepend=0)]
            if x.size > _MOST_CELLS_HELD:
                booster = copy.copy(booster)
            stages = [sizes.index(each.size) for each in alike]
            return _Rounds(booster, ends, stages, scaling, seen, rows.classes, target, log_link)

        return fit_groups(grid, lambda each: replace(each, size=1), fit)

    def _loss(self, rows: Rows, classes_seen: int) -> Parameters:
        if classes_seen:
            return {"objective": "binary" if classes_seen == 2 else "multiclass"}
        if self.objective == "squared":
            return {"objective": "regression"}
        if self.objective != "huber":
            return {"objective": self.objective}
        # Errors beyond the target's median absolute deviation count as if they were just that.
        deviation = np.median(np.abs(rows.y - np.median(rows.y)))
        return {"objective": "huber", "alpha": float(deviation) or 1.0}

    def _parameters(self, rows: Rows, classes_seen: int) -> Parameters:
        if self.sample * len(rows) < 1:
            # LightGBM would print its own complaint straight to the terminal.
            raise ValueError(f"sample={self.sample:g} draws none of the {len(rows):,} rows")
        return {
            **_binning(self.bins, self.categories, rows),
            **self._loss(rows, classes_seen),
            "num_class": _outputs(classes_seen),
            "metric": "none",
            "learning_rate": self.rate,
            "num_leaves": min(self.leaves, len(rows) + 1),
            "min_data_in_leaf": self.min_leaf,
            "feature_fraction": self.columns,
            "bagging_fraction": self.sample,
            "bagging_freq": int(self.sample < 1),
            "lambda_l2": self.l2,
            "extra_trees": self.extra_trees,
            "cat_smooth": min(self.cat_smooth, _most_smoothing(rows)),
            # LightGBM's own 100 would never split a category of a table under 200 rows.
            "min_data_per_group": self.min_group or min(100, 1 + len(rows) // 20),
            "histogram_pool_size": _HISTOGRAM_MEGABYTES,
            "deterministic": True,
            # Left to itself, it would choose the layout by timing both.
            "force_col_wise" if len(rows) > _MOST_ROWS_BY_ROW else "force_row_wise": True,
        }


def _clear_of_zero(rows: Rows) -> Scaling:
    """Makes numbers positive and not tiny, so that their offset and units change no bin.

    LightGBM gives all values within 1e-35 of 0 a bin of their own.
    """
    low, high = np.fmin.reduce(rows.x), np.fmax.reduce(rows.x)
    size = np.fmax(high, -low)
    nearest_to_zero = np.minimum(
        rows.x.min(axis=0, where=rows.x > 0, initial=np.inf),
        -rows.x.max(axis=0, where=rows.x < 0, initial=-np.inf),
    )
    # Moved by a wild value, such as 1e20 or −3e38, the others would lose all their digits.
    is_wild = size / 1e9 > nearest_to_zero
    is_moved = (low <= 0) & ~is_wild & ~rows.columns.is_code
    is_tiny = (size > 0) & (size < 1e-15)
    return Scaling(np.where(is_moved, 2 * low - high, 0), np.where(is_tiny, size, 1))


def _most_smoothing(rows: Rows) -> float:
    """Half the rows of a typical level, in the category whose levels are smallest.

    LightGBM never splits off a level with fewer rows than `cat_smooth`, so a higher one would hide
    most of that category. One whose levels are too small to learn from sets no limit.
    """
    most = np.inf
    for codes in rows.x.T[rows.columns.is_code]:
        known = codes[codes >= 0].astype(np.intp)
        sizes = np.bincount(known)
        if len(sizes) > _MOST_LEVELS_TRIED_ALONE:
            typical = np.median(sizes[known])
            most = min(most, typical / 2 if typical >= _FEWEST_ROWS_TO_LEARN_A_LEVEL else np.inf)
    return float(most)


def _moved(x: Floats, scaling: Scaling) -> Floats:
    return scaling.apply(x) if scaling.centre.any() or (scaling.scale != 1).any() else x


def _binning(bins: int, categories: str, rows: Rows) -> Parameters:
    codes = np.flatnonzero(rows.columns.is_code & (categories == "split"))
    return {
        "max_bin": bins,
        "categorical_feature": ",".join(map(str, codes)),
        # The filter depends on min-leaf, and candidates that differ in that share the bins.
        "feature_pre_filter": False,
        "seed": rows.seed % 2**31,
    }


def _outputs(classes_seen: int) -> int:
    return classes_seen if classes_seen > 2 else 1


@saved_as("lightgbm-rounds")
@dataclass(frozen=True, eq=False)
class _Rounds(GridModel):
    """One booster, read at several sizes. Each size adds its further rounds to the one before."""

    booster: Booster
    ends: Sequence[int]
    """How many rounds the booster held at each distinct size, rising."""
    stages: Sequence[int]
    """Each candidate's index in `ends`."""
    scaling: Scaling
    seen: Ints
    classes: int
    target: TargetUnits
    log_link: bool = False

    def predict(self, x: Floats) -> Floats:
        x, outputs = np.ascontiguousarray(_moved(x, self.scaling)), _outputs(len(self.seen))
        total, summed, by_stage = np.zeros((len(x), outputs)), 0, []
        for end in self.ends:
            # For one row, the calls would cost more than the trees.
            while len(x) > 1 and (stop := summed + _ROUNDS_SUMMED_AT_ONCE) <= end:
                total += self.booster.scores(x, summed, stop, outputs)
                summed = stop
            by_stage.append(self._read(total + self.booster.scores(x, summed, end, outputs)))
        return np.stack([by_stage[stage] for stage in self.stages])

    def _read(self, total: Floats) -> Floats:
        if self.classes:
            return probabilities(total, self.seen, self.classes)
        return self.target.restore(exponential(total[:, 0]) if self.log_link else total[:, 0])
