"""Calling a family so that any candidate takes weights and answers in one shape."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tui_eval._core.data.preprocessing import Encoding, Preprocessing, reencode
from tui_eval._core.data.rows import Columns, Rows
from tui_eval._core.kinds.family import Facts, Family, GridModel, Model, has_route
from tui_eval._core.splitting.block import Block
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.saved_names import saved_as


@saved_as("fitted-model")
@dataclass(frozen=True, eq=False)
class FittedModel(Model):
    """A model whose classifications are always (rows, classes)."""

    model: Model
    classes: int

    def predict(self, x: Floats) -> Floats:
        return conform(self.model.predict(x), (len(x),), self.classes)

    def facts(self) -> Facts:
        return self.model.facts()


@saved_as("fitted-grid")
@dataclass(frozen=True, eq=False)
class FittedGrid(GridModel):
    """Models whose classifications are always (candidates, rows, classes)."""

    models: GridModel
    candidates: int
    classes: int
    preprocessing: Preprocessing | None = None

    def predict(self, x: Floats) -> Floats:
        if self.preprocessing is not None:
            x = self.preprocessing.apply(x)
        return conform(self.models.predict(x), (self.candidates, len(x)), self.classes)

    def facts(self, candidate: int) -> Facts:
        return self.models.facts(candidate)


@saved_as("preprocessed")
@dataclass(frozen=True, eq=False)
class Preprocessed(Model):
    """A model that takes its columns in another encoding than the step or ensemble around it."""

    preprocessing: Preprocessing
    columns: Columns
    """As the model takes them."""
    model: Model

    def predict(self, x: Floats) -> Floats | Ints:
        return self.model.predict(self.preprocessing.apply(x))

    def facts(self) -> Facts:
        return self.model.facts()


def encoding_for(grid: Sequence[Family]) -> Encoding:
    """The encoding from which that of each of these candidates can be made."""
    traits = [candidate.traits() for candidate in grid]
    return Encoding(
        codes=any(each.codes for each in traits),
        gaps=any(each.gaps for each in traits),
        text=any(each.text for each in traits),
    )


def fit_model(family: Family, rows: Rows) -> FittedModel:
    """The plain fit, as an ensemble needs it for its members.

    Weights become drawn or repeated rows for a family that takes none, categories and gaps are
    encoded as its traits ask, and rows of one class give a model that always predicts it.
    """
    rows = _drawn_for(family, rows)
    if _has_one_class(rows):
        return FittedModel(_OneClass(int(rows.y[0])), rows.classes)
    rows, preprocessing = reencode(rows, encoding_for([family]))
    model = family.fit(rows if rows.weighted or family.traits().weights else rows.repeated())
    return _fitted(model, rows, preprocessing)


def member_fitter(family: Family, rows: Rows) -> Callable[[Floats, int], FittedModel]:
    """`fit_model` on these rows as a function of new weights and a seed, sharing what it can."""
    encoded, preprocessing = reencode(rows, encoding_for([family]))
    takes_weights = family.traits().weights and (family.sampling_weights or not rows.weighted)
    prepared = family.refitter(encoded) if takes_weights else None

    def fit(weights: Floats, seed: int) -> FittedModel:
        used = rows.y[weights > 0]
        if prepared is None or (rows.classes and (used == used[0]).all()):
            return fit_model(family, rows.reweighted(weights, seed=seed))
        return _fitted(prepared(weights, seed), encoded, preprocessing)

    return fit


def fit_models(grid: Sequence[Family], rows: Rows, *, plainly: bool = False) -> FittedGrid:
    """Candidates of one family on one training part, through `fit_grid` where it has one."""
    family, traits = type(grid[0]), [candidate.traits() for candidate in grid]
    are_alike = len({(each.codes, each.gaps, each.text) for each in traits}) == 1
    rows, preprocessing = reencode(_drawn_for(grid[0], rows), encoding_for(grid))
    models: GridModel
    if plainly or not are_alike or not has_route(family, "fit_grid") or _has_one_class(rows):
        models = SeparateFits([fit_model(candidate, rows) for candidate in grid])
    else:
        takes_weights = rows.weighted or all(each.weights for each in traits)
        models = family.fit_grid(grid, rows if takes_weights else rows.repeated())
    return FittedGrid(models, len(grid), rows.classes, preprocessing)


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


def _drawn_for(family: Family, rows: Rows) -> Rows:
    return rows.resampled() if rows.weighted and not family.sampling_weights else rows


def _fitted(model: Model, rows: Rows, preprocessing: Preprocessing | None) -> FittedModel:
    if preprocessing is not None:
        model = Preprocessed(preprocessing, rows.columns, model)
    return FittedModel(model, rows.classes)


def _has_one_class(rows: Rows) -> bool:
    return bool(rows.classes) and bool((rows.y == rows.y[0]).all())


@saved_as("one-class")
@dataclass(frozen=True)
class _OneClass(Model):
    code: int

    def predict(self, x: Floats) -> Ints:
        return np.full(len(x), self.code)


@saved_as("separate-fits")
@dataclass(frozen=True, eq=False)
class SeparateFits(GridModel):
    """A grid whose candidates were fitted one by one."""

    models: Sequence[FittedModel]

    def predict(self, x: Floats) -> Floats:
        return np.stack([model.predict(x) for model in self.models])

    def facts(self, candidate: int) -> Facts:
        return self.models[candidate].facts()
