"""A family and a step that remember what they are given, and a table of every kind of column."""

from dataclasses import dataclass

import numpy as np

from tests.samples import dataset_of
from tests.studies import Constant, catalogue
from tui_eval._core.data.dataset import Feature
from tui_eval._core.data.preprocessing import prepare
from tui_eval._core.models.fitting import encoding_for, fit_model
from tui_eval._engine.plan.plan import data_shape
from tui_eval._host.specs import build_grid
from tui_eval.api import Family, FittedStep, Step, StepTraits, Traits, option

GIVEN = []
"""The rows of every fit of `Watcher` and of `Counted`."""


@dataclass(frozen=True, kw_only=True)
class Watcher(Family):
    codes: bool = option(False, help="Take codes")
    gaps: bool = option(False, help="Take gaps")

    def traits(self):
        return Traits(codes=self.codes, gaps=self.gaps, weights=True)

    def fit(self, rows):
        GIVEN.append(rows)
        return Constant(np.average(rows.y, weights=rows.weights))


@dataclass(frozen=True, kw_only=True)
class Counted(Step):
    def traits(self):
        return StepTraits(codes=None, gaps=None, weights=True)

    def fit(self, rows):
        GIVEN.append(rows)
        return FittedStep()


def mixed(rows=90, seed=0, **more):
    """A number with gaps, a category, a number, a date and a category of many levels."""
    rng = np.random.default_rng(seed)
    number, other = rng.normal(size=(2, rows))
    colour, shop = rng.integers(3, size=rows), rng.integers(30, size=rows)
    y = np.exp((number + colour + shop % 2 + rng.normal(size=rows)) / 3)
    number[::7] = np.nan
    features = (
        Feature("number"),
        Feature("colour", ("blue", "green", "red")),
        Feature("other"),
        Feature("day", date_order="ymd"),
        Feature("shop", tuple(f"s{code:02}" for code in range(30)), coded=True),
    )
    x = np.c_[number, np.eye(3)[colour], other, 19_000 + np.arange(rows), shop]
    return dataset_of(x, y, features=features, **more)


def families(spec, dataset):
    return [each.instance for each in build_grid(spec, catalogue(), data_shape(dataset))]


def fitted(spec, dataset, counts=None, seed=0):
    """The spec's first candidate, fitted as in a run, with its rows and a way to predict."""
    family = families(spec, dataset)[0] if isinstance(spec, str) else spec
    counts = np.ones(len(dataset), dtype=int) if counts is None else np.asarray(counts)
    rows, preprocessing = prepare(dataset, counts, seed, encoding_for([family]), for_new_rows=True)
    model = fit_model(family, rows)
    return model, rows, lambda x: model.predict(preprocessing.apply(np.asarray(x, dtype=float)))
