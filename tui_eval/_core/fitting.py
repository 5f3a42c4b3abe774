"""Calling a family so that any candidate takes weights and answers in one shape."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tui_eval._core.arrays import Floats, Ints
from tui_eval._core.block import Block
from tui_eval._core.kinds.family import Facts, Family, GridModel, Model, has_route
from tui_eval._core.rows import Rows


@dataclass(frozen=True, eq=False)
class FittedModel(Model):
    """A model whose classifications are always (rows, classes)."""

    model: Model
    classes: int

    def predict(self, x: Floats) -> Floats:
        return conform(self.model.predict(x), (len(x),), self.classes)

    def facts(self) -> Facts:
        return self.model.facts()


@dataclass(frozen=True, eq=False)
class FittedGrid(GridModel):
    """Models whose classifications are always (candidates, rows, classes)."""

    models: GridModel
    candidates: int
    classes: int

    def predict(self, x: Floats) -> Floats:
        return conform(self.models.predict(x), (self.candidates, len(x)), self.classes)

    def facts(self, candidate: int) -> Facts:
        return self.models.facts(candidate)


def fit_model(family: Family, rows: Rows) -> FittedModel:
    """The plain fit, as an ensemble needs it for its members.

    Whole weights become repeated rows for a family that takes none, and rows of one class give
    a model that always predicts it.
    """
    if _has_one_class(rows):
        return FittedModel(_OneClass(int(rows.y[0])), rows.classes)
    model = family.fit(rows if family.traits().weights else rows.repeated())
    return FittedModel(model, rows.classes)


def member_fitter(family: Family, rows: Rows) -> Callable[[Floats, int], FittedModel]:
    """`fit_model` on these rows as a function of new weights and a seed, sharing what it can."""
    prepared = family.refitter(rows) if family.traits().weights else None

    def fit(weights: Floats, seed: int) -> FittedModel:
        used = rows.y[weights > 0]
        if prepared is None or (rows.classes and (used == used[0]).all()):
            return fit_model(family, rows.reweighted(weights, seed=seed))
        return FittedModel(prepared(weights, seed), rows.classes)

    return fit


def fit_models(grid: Sequence[Family], rows: Rows, *, plainly: bool = False) -> FittedGrid:
    """Candidates of one family on one training part, through `fit_grid` where it has one."""
    family = type(grid[0])
    models: GridModel
    if plainly or not has_route(family, "fit_grid") or _has_one_class(rows):
        models = _Separate([fit_model(candidate, rows) for candidate in grid])
    else:
        takes_weights = all(candidate.traits().weights for candidate in grid)
        models = family.fit_grid(grid, rows if takes_weights else rows.repeated())
    return FittedGrid(models, len(grid), rows.classes)


def refit(grid: Sequence[Family], block: Block, split: int) -> Floats:
    """One split's predictions, without `predict_splits`."""
    rows, asked = block.prepared(split)
    return fit_models(grid, rows).predict(asked)


def conform(answer: ArrayLike, shape: tuple[int, ...], classes: int) -> Floats:
    """Checks the shape of a family's answer, and spreads class codes into 0/1 columns."""
    predicted = np.asarray(answer)
    expected = (*shape, classes) if classes else shape
    if predicted.shape == expected:
        return predicted.astype(np.float64, copy=False)
    if predicted.shape != shape:
        raise ValueError(f"predictions have the shape {predicted.shape}, not {expected}")
    spread: Floats = (predicted[..., np.newaxis] == np.arange(classes)).astype(np.float64)
    if not spread.any(axis=-1).all():
        raise ValueError(f"predicted classes must be whole codes from 0 to {classes - 1}")
    return spread


def _has_one_class(rows: Rows) -> bool:
    return bool(rows.classes) and bool((rows.y == rows.y[0]).all())


@dataclass(frozen=True)
class _OneClass(Model):
    code: int

    def predict(self, x: Floats) -> Ints:
        return np.full(len(x), self.code)


@dataclass(frozen=True, eq=False)
class _Separate(GridModel):
    models: Sequence[FittedModel]

    def predict(self, x: Floats) -> Floats:
        return np.stack([model.predict(x) for model in self.models])

    def facts(self, candidate: int) -> Facts:
        return self.models[candidate].facts()
