"""Running a study on a generated dataset, with the built-ins and some components made for tests."""

import os
import time
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from tui_eval._core.study.study import Compute, Study
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run
from tui_eval._host.loading import add_plugin, load_plugins
from tui_eval.api import Family, Model, Traits, hookimpl, option

FITTED = []
"""The rows of every fit of `spy` in this process."""


@dataclass(frozen=True)
class Constant(Model):
    value: float

    def predict(self, x):
        return np.full(len(x), self.value)


@dataclass(frozen=True, kw_only=True)
class Spy(Family):
    """Predicts the training mean plus a shift, and remembers what it was shown."""

    shift: float = option(0.0, help="Added to the mean")

    def traits(self):
        return Traits(tasks=("regression",))

    def fit(self, rows):
        FITTED.append(rows)
        return Constant(rows.y.mean() + self.shift)


@dataclass(frozen=True, kw_only=True)
class Faulty(Family):
    """Fails on demand."""

    fault: Literal["none", "raise", "nan", "crash", "hang", "print", "slow"] = option(
        "none", help="What goes wrong"
    )

    def fit(self, rows):
        match self.fault:
            case "raise":
                raise ValueError("as asked")
            case "crash":
                os.abort()
            case "hang":
                time.sleep(600)
            case "print":
                print("chatter")
            case "slow":
                time.sleep(0.05)
        return Constant(np.nan if self.fault == "nan" else rows.y.mean())


class Plugin:
    @hookimpl
    def tui_eval_register(self, registry):
        registry.add_family("spy", Spy)
        registry.add_family("faulty", Faulty)


@cache
def catalogue():
    loaded = load_plugins()
    add_plugin(loaded, Plugin, "tests")
    assert not loaded.failed
    return loaded


def plan_of(dataset, *models, splits=None, test=None, **options):
    for name, value in options.items():
        if name in ("evaluators", "criteria", "metrics") and isinstance(value, str):
            options[name] = (value,)
    study = Study(models=models, **options)
    return make_plan(dataset, study, catalogue(), splits=splits, test=test)


def result_of(dataset, *models, jobs=1, journal=None, **options):
    return run(plan_of(dataset, *models, **options), Compute(jobs=jobs), journal=journal)


def scores(result, method=None):
    method = method or result.select_by
    return [row.estimate(method, result.metric.name).value for row in result.candidates]


def codes(result):
    return {warning.code for warning in result.warnings}


class MemoryJournal(dict):
    def read(self, keys):
        return {key: self[key] for key in keys if key in self}

    def write(self, records):
        self.update(records)
