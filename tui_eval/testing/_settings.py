"""The settings of its options under which a component is tried."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from tui_eval._core.kinds.family import DataShape, Family
from tui_eval._core.kinds.step import Step
from tui_eval._core.study.options import spell
from tui_eval._engine.plan.plan import data_shape
from tui_eval._host.configured import Configured
from tui_eval._host.spec_syntax import Spec, parse_spec
from tui_eval._host.specs import build_grid, build_method, build_step_grid
from tui_eval.testing._check import Subject
from tui_eval.testing._samples import Sample, samples_for_families, samples_for_steps

_T = TypeVar("_T")
_FROM_DEFAULT_GRID = 3
_FROM_GIVEN_GRID = 12
# Bases to try an ensemble with: one for each task alone, and one that takes no weights.
_BASES = ("ridge", "logistic", "knn")
_BEHIND = {"regression": "ridge alpha=1,10", "classification": "logistic c=0.1"}


def methods(subject: Subject) -> list[Configured[Any]]:
    """The settings to try, for any kind of component but a family, an ensemble or a step."""
    variants = (Spec(subject.spec, variant) for variant in _variants(subject))
    specs = [subject.spec, *map(str, variants)]
    return [build_method(spec, subject.component.kind, subject.catalogue) for spec in specs]


def samples(subject: Subject) -> list[Sample]:
    if subject.component.kind == "step":
        return samples_for_steps()
    return samples_for_families()


def candidates(subject: Subject, sample: Sample) -> list[Configured[Family]]:
    """A spread of the grid, whichever tasks they declare. A step is put before a linear model."""
    shape, task = data_shape(sample.dataset), sample.dataset.task
    if subject.component.kind != "step":
        return _settings(subject, lambda spec: build_grid(spec, subject.catalogue, shape))
    steps = _settings(subject, lambda spec: build_step_grid(spec, subject.catalogue, shape))
    return [
        candidate
        for step in steps
        if task in step.instance.traits().tasks and _suits(step.instance, shape)
        for candidate in build_grid(f"{step.spec} | {_BEHIND[task]}", subject.catalogue, shape)
    ]


def _suits(step: Step, shape: DataShape) -> bool:
    try:
        step.shape_after(shape)
    except ValueError:
        return False
    return True


def _settings(
    subject: Subject, build: Callable[[str], list[Configured[_T]]]
) -> list[Configured[_T]]:
    grid = build(subject.spec)
    if _names_options(subject):
        return _spread(grid, _FROM_GIVEN_GRID)
    first = {key: spell(grid[0].params[key]) for key in grid[0].named if "." not in key}
    variants = (Spec(subject.spec, first | variant) for variant in _variants(subject))
    others = [build(str(spec))[0] for spec in variants]
    return [*_spread(grid, _FROM_DEFAULT_GRID), *others]


def _names_options(subject: Subject) -> bool:
    return bool(parse_spec(subject.spec).options)


def _variants(subject: Subject) -> list[dict[str, str]]:
    """Each other choice of each option that has a few, unless the spec settles the options."""
    if _names_options(subject):
        return []
    settings = [
        {option.name: choice}
        for option in subject.component.options
        for choice in (("true", "false") if option.type is bool else option.choices)
        if choice != spell(option.default)
    ]
    if subject.component.kind == "ensemble":
        settings += [{"base": base} for base in _BASES]
    return settings


def _spread(grid: Sequence[_T], most: int) -> list[_T]:
    places = np.linspace(0, len(grid) - 1, min(most, len(grid))).round().astype(int)
    return [grid[place] for place in places]
