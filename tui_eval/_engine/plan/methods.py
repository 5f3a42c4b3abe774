"""A study's evaluators, criteria and metrics, built from their specs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from tui_eval._core.kinds import Kind
from tui_eval._core.kinds.evaluator import Evaluator, has_tally
from tui_eval._core.splitting.splits import Resampling
from tui_eval._core.support.errors import InputError, as_input_error, suggest
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.configured import Configured
from tui_eval._host.specs import build_method


def build_methods(
    specs: Sequence[str], kind: Kind, catalogue: Catalogue
) -> dict[str, Configured[Any]]:
    """The components, keyed by name. A second one of the same name is keyed by its whole spec."""
    methods: dict[str, Configured[Any]] = {}
    for spec in specs:
        method = build_method(spec, kind, catalogue)
        if method.name not in methods:
            methods[method.name] = method
        elif all(method.spec != other.spec for other in methods.values()):
            key = " ".join(spec.split())
            methods[method.spec if key in methods else key] = method
    return methods


def resamplings_of(evaluators: Mapping[str, Configured[Any]]) -> dict[str, Resampling]:
    resamplings = {}
    for key, evaluator in evaluators.items():
        with as_input_error("evaluators", f"The evaluator {key} (from {evaluator.origin})"):
            if (resampling := evaluator.instance.resampling()) is None:
                continue
            if not isinstance(resampling, Resampling) or type(resampling).__eq__ is object.__eq__:
                raise ValueError("resampling() must return a Resampling that is a frozen dataclass")
            hash(resampling)
            resamplings[key] = resampling
    return resamplings


def selecting_key(name: str | None, methods: Mapping[str, Configured[Any]]) -> str:
    if name is None:
        return next(iter(methods))
    wanted = " ".join(name.casefold().split())
    for key, method in methods.items():
        if wanted in (key.casefold(), method.spec, method.label):
            return key
    raise InputError(
        f'Cannot select by "{name}": it is not in the study. {suggest(name, methods)} '
        "Add others with --evaluator or --criterion.",
        "select_by",
    )


def why_not_pooled(
    method: str,
    evaluators: Mapping[str, Configured[Evaluator]],
    resamplings: Mapping[str, Resampling],
) -> str | None:
    """Why a method cannot serve a race or a blend; `None` if it can.

    Both need its scores to be computed from the held-out predictions that were kept.
    """
    resampling = resamplings.get(method)
    if resampling is None:
        return f"{method} holds no rows out"
    if resampling.overlapping or has_tally(evaluators[method].instance):
        return f"{method} does not score pooled held-out predictions"
    return None
