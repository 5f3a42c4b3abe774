"""Pipelines: a step before a family, which together make a family."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from tui_eval._core.data.rows import Columns, Rows
from tui_eval._core.kinds.family import Facts, Family, GridModel, Model, Traits
from tui_eval._core.kinds.step import Downstream, FittedStep, Step
from tui_eval._core.models.fitting import (
    FittedGrid,
    FittedModel,
    Preprocessed,
    SeparateFits,
    fit_model,
    fit_models,
)
from tui_eval._core.splitting.inner_splits import inner_folds
from tui_eval._core.support.arrays import Floats, Ints, chunks, read_only
from tui_eval._core.support.saved_names import saved_as

_T = TypeVar("_T")


@saved_as("unfitted-pipeline")
@dataclass(frozen=True)
class Pipeline(Family):
    step: Step
    family: Family
    """The model behind the step, or a pipeline of the later steps."""

    @property
    def sampling_weights(self) -> bool:  # type: ignore[override]
        """The step's. Where the family behind it takes none, its own rows are drawn by weight."""
        return self.step.sampling_weights

    @property
    def grid_invariant(self) -> bool:  # type: ignore[override]
        """The family's, unless the step has a `fit_grid` of its own."""
        owner = next(each for each in type(self.step).__mro__ if "fit_grid" in vars(each))
        return self.family.grid_invariant and owner is Step

    def traits(self) -> Traits:
        return self._traits

    @cached_property
    def _traits(self) -> Traits:
        own, model = self.step.traits(), self.step.traits_before(self.family.traits())
        if model.text and own.codes is not None and not own.text:
            raise ValueError("it would lose the free text. Put text before it.")
        return replace(
            model,
            tasks=tuple(task for task in model.tasks if task in own.tasks),
            weights=model.weights and own.weights,
            likelihood=model.likelihood and not own.supervised,
            codes=model.codes if own.codes is None else own.codes,
            gaps=model.gaps if own.gaps is None else own.gaps,
            text=model.text or own.text,
        )

    def fit(self, rows: Rows) -> PipelineModel:
        fitted = self.step.fit(rows)
        changed = _training_rows(fitted, rows)
        model = fit_model(self.family, changed)
        models = FittedGrid(SeparateFits([model]), 1, rows.classes)
        (tuned,) = _DownstreamGrid([self.family], changed, models).tune(fitted, rows)
        return PipelineModel(tuned, model, self.step.traits().supervised)

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        """Fits each setting of the step once, and the families behind it as one grid."""
        branches = []
        for places, fitted in _fit_steps([candidate.step for candidate in grid], rows):
            changed = _training_rows(fitted, rows)
            families = [grid[place].family for place in places]
            behind = _DownstreamGrid(families, changed, fit_models(families, changed))
            branches.append(_Branch(places, behind.tune(fitted, rows), behind.models))
        return _PipelineGrid(branches, [each.step.traits().supervised for each in grid])


@saved_as("pipeline")
@dataclass(frozen=True, eq=False)
class PipelineModel(Model):
    """A fitted step, and the fitted model or pipeline behind it."""

    step: FittedStep
    model: FittedModel
    supervised: bool

    def predict(self, x: Floats) -> Floats:
        predicted = self.model.predict(_transform(self.step, x))
        return self.step.correct(predicted + self.step.added_back(read_only(x)))

    def facts(self) -> Facts:
        return _facts(self.step, self.model.facts(), self.supervised)


@dataclass(frozen=True, eq=False)
class Unpacked:
    """A fitted model, taken apart to be explained."""

    steps: tuple[FittedStep, ...]
    """Its fitted steps, in the order of the spec. Empty for a model without steps."""
    given: tuple[Columns, ...]
    """The columns that each step was given."""
    model: Model
    """The model that the family itself returned."""
    rows: Rows
    """The training part, as the family got it."""


def unpack(model: Model, rows: Rows) -> Unpacked:
    """Takes a fitted model apart. `rows` are those that it was fitted on."""
    steps, given = [], []
    while isinstance(model, FittedModel | Preprocessed | PipelineModel):
        if isinstance(model, PipelineModel):
            steps.append(model.step)
            given.append(rows.columns)
            rows = model.step.training_rows(rows)
        elif isinstance(model, Preprocessed):
            rows = replace(rows, x=model.preprocessing.apply(rows.x), columns=model.columns)
        model = model.model
    return Unpacked(tuple(steps), tuple(given), model, rows)


def _fit_steps(steps: Sequence[Step], rows: Rows) -> Iterator[tuple[list[int], FittedStep]]:
    """Each distinct step, fitted, with the places at which it occurs."""
    distinct = _groups(range(len(steps)), lambda place: repr(steps[place]))
    for alike in _groups(distinct, lambda places: type(steps[places[0]])):
        settings = [steps[places[0]] for places in alike]
        yield from zip(alike, type(settings[0]).fit_grid(settings, rows), strict=True)


def _groups(items: Iterable[_T], key: Callable[[_T], Hashable]) -> list[list[_T]]:
    groups: dict[Hashable, list[_T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())


def _transform(step: FittedStep, x: Floats) -> Floats:
    return read_only(np.asarray(step.transform(read_only(x)), dtype=np.float64))


def _training_rows(step: FittedStep, rows: Rows) -> Rows:
    if not isinstance(step, FittedStep):
        raise ValueError(f"a step's fit returned {type(step).__name__}, not a FittedStep")
    changed = step.training_rows(rows)
    expected = (len(rows), len(changed.columns.feature))
    if changed.x.shape != expected:
        raise ValueError(f"a step made features of the shape {changed.x.shape}, not {expected}")
    x = np.asarray(changed.x, dtype=np.float64)
    return replace(changed, x=read_only(x), y=read_only(changed.y))


def _facts(step: FittedStep, facts: Facts, supervised: bool) -> Facts:
    return step.facts(replace(facts, dof=None, vc_dimension=None) if supervised else facts)


@dataclass(frozen=True, eq=False)
class _Branch:
    """The candidates behind one setting of the step."""

    places: list[int]
    tuned: list[FittedStep]
    """The fitted step for each candidate. They differ only in how they correct predictions."""
    models: FittedGrid

    def predict(self, x: Floats) -> Iterator[Floats]:
        first = self.tuned[0]
        predicted = self.models.predict(_transform(first, x)) + first.added_back(read_only(x))
        return (step.correct(own) for step, own in zip(self.tuned, predicted, strict=True))


@dataclass(frozen=True, eq=False)
class _PipelineGrid(GridModel):
    branches: list[_Branch]
    supervised: list[bool]

    def predict(self, x: Floats) -> Floats:
        answers = {
            place: own
            for branch in self.branches
            for place, own in zip(branch.places, branch.predict(x), strict=True)
        }
        return np.stack([answers[place] for place in range(len(answers))])

    def facts(self, candidate: int) -> Facts:
        branch = next(each for each in self.branches if candidate in each.places)
        place = branch.places.index(candidate)
        return _facts(branch.tuned[place], branch.models.facts(place), self.supervised[candidate])


@dataclass(eq=False)
class _DownstreamGrid:
    """The models behind a fitted step. What the step asks of one is computed for them all."""

    families: Sequence[Family]
    rows: Rows
    models: FittedGrid
    _held_out: dict[tuple[int, int | None], tuple[Ints, Floats]] = field(default_factory=dict)

    def tune(self, step: FittedStep, given: Rows) -> list[FittedStep]:
        return [
            step.tuned(given, _OneDownstream(self, place)) for place in range(len(self.families))
        ]

    @cached_property
    def fitted(self) -> Floats:
        x = self.rows.x
        return np.concatenate([self.models.predict(x[part]) for part in chunks(*x.shape)], axis=1)

    def held_out(self, folds: int, most: int | None) -> tuple[Ints, Floats]:
        if (folds, most) not in self._held_out:
            rows, splits = self.rows, inner_folds(self.rows, folds)[-(most or folds) :]
            if not splits:
                raise ValueError("a step needs inner folds, and one row or group cannot be split")
            predicted = [
                fit_models(self.families, rows.take(train)).predict(rows.x[test])
                for train, test in splits
            ]
            tested = np.concatenate([test for _, test in splits])
            self._held_out[folds, most] = tested, np.concatenate(predicted, axis=1)
        return self._held_out[folds, most]


@dataclass(frozen=True)
class _OneDownstream(Downstream):
    """One candidate of that grid, as a step sees it."""

    behind: _DownstreamGrid
    place: int

    def family(self) -> Family:
        family = self.behind.families[self.place]
        while isinstance(family, Pipeline):
            family = family.family
        return family

    def traits(self) -> Traits:
        return self.behind.families[self.place].traits()

    def facts(self) -> Facts:
        return self.behind.models.facts(self.place)

    def fitted(self) -> Floats:
        return read_only(self.behind.fitted[self.place])

    def held_out(self, folds: int, most: int | None = None) -> tuple[Ints, Floats]:
        tested, predicted = self.behind.held_out(folds, most)
        return read_only(tested), read_only(predicted[self.place])
