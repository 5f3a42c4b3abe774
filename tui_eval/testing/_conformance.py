"""Finding a component, and putting it through the checks of its kind."""

import os
import re
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from tui_eval._core.kinds import Kind, kind_of
from tui_eval._core.support.capture import silenced
from tui_eval._core.support.errors import InputError, describe
from tui_eval._engine.execution.workers.threads import one_thread
from tui_eval._engine.plan.plan import data_shape
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.loading import load_plugins
from tui_eval._host.specs import build_grid, build_method, build_step_grid
from tui_eval.testing._check import Fault, Requirement, Skip, Subject
from tui_eval.testing._kinds import (
    combiners,
    criteria,
    diagnostics,
    evaluators,
    families,
    intervals,
    metrics,
    rules,
    searches,
    statistics,
    steps,
)
from tui_eval.testing._samples import generate

CHECKS: dict[Kind, Sequence[Requirement]] = {
    "family": families.CHECKS,
    "ensemble": families.CHECKS,
    "step": steps.CHECKS,
    "evaluator": evaluators.CHECKS,
    "criterion": criteria.CHECKS,
    "metric": metrics.CHECKS,
    "interval": intervals.CHECKS,
    "rule": rules.CHECKS,
    "search": searches.CHECKS,
    "combiner": combiners.CHECKS,
    "statistic": statistics.CHECKS,
    "diagnostic": diagnostics.CHECKS,
}


@dataclass(frozen=True)
class Verdict:
    check: Requirement
    status: Literal["passed", "failed", "skipped"]
    detail: str = ""
    traceback: str = ""


def assert_conforms(
    component: str | type, *, plugins: Sequence[str | os.PathLike[str]] = ()
) -> None:
    """Raises `AssertionError`, with each failure and its fix, unless every check passes.

    `component` is a class, registered or not, or a spec. `plugins` are files to load first.
    """
    __tracebackhide__ = True
    catalogue = load_plugins([os.fspath(file) for file in plugins])
    for problem in catalogue.failed:
        if problem.origin in (Path(file).name for file in catalogue.files):
            raise AssertionError(f"{problem.origin} did not load: {problem.reason}")
    spec = component if isinstance(component, str) else _name_in(catalogue, component)
    failures = [
        f"{subject.component.name} failed {verdict.check.name}: {verdict.detail}\n"
        f"Fix: {verdict.check.fix}\n{verdict.traceback}"
        for subject in find_subjects(spec, catalogue)
        for verdict in examine(subject)
        if verdict.status == "failed"
    ]
    if failures:
        raise AssertionError("\n".join(failures))


def find_subjects(spec: str, catalogue: Catalogue) -> list[Subject]:
    """Several where components of different kinds have the name. Raises `InputError` for none."""
    name, *options = spec.split() or [""]
    found = catalogue.named(name)
    if "|" in options:
        raise InputError(f'Check one part of "{spec}" at a time. A step is tried before a model.')
    subjects, mistakes = [], []
    for component in found:
        try:
            # A mistake in the spec is the caller's, not the component's.
            if options or ":" in name:
                _build(spec, component.kind, catalogue)
            subjects.append(Subject(component, spec, catalogue))
        except InputError as mistake:
            mistakes.append(mistake)
    if not subjects:
        raise mistakes[0]
    return subjects


def _build(spec: str, kind: Kind, catalogue: Catalogue) -> None:
    if kind in ("family", "ensemble"):
        build_grid(spec, catalogue, data_shape(generate()))
    elif kind == "step":
        build_step_grid(spec, catalogue, data_shape(generate()))
    else:
        build_method(spec, kind, catalogue)


def examine(subject: Subject) -> Iterator[Verdict]:
    """Each verdict as soon as it is known."""
    blocker: Requirement | None = None
    for check in CHECKS[subject.component.kind]:
        if blocker is not None:
            yield Verdict(check, "skipped", f'it must pass "{blocker.name}" first')
            continue
        verdict = _verdict(check, subject)
        if verdict.status == "failed" and check.blocking:
            blocker = check
        yield verdict


def _verdict(check: Requirement, subject: Subject) -> Verdict:
    try:
        with silenced(), one_thread(), np.errstate(all="ignore"):
            return Verdict(check, "passed", check.look(subject) or "")
    except Skip as reason:
        return Verdict(check, "skipped", str(reason))
    except Fault as fault:
        cause = traceback.format_exception(fault.__cause__) if fault.__cause__ else []
        return Verdict(check, "failed", str(fault), "".join(cause))
    except (Exception, SystemExit) as error:
        return Verdict(check, "failed", describe(error), traceback.format_exc())


def _name_in(catalogue: Catalogue, cls: type) -> str:
    """The name under which it is registered, now if not before."""
    for component in catalogue.components:
        if component.cls is cls:
            return component.name
    if (kind := kind_of(cls)) is None:
        raise TypeError(f"{cls.__name__} must subclass a kind of component from tui_eval.api")
    name = "unregistered." + re.sub("[^a-z0-9]", "", cls.__name__.lower())
    catalogue.merge([(kind, name, cls)], origin=cls.__module__, version="")
    return name
