"""Specs with steps: reading their parts, refusing what cannot run, and joining the rest."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tui_eval._core.kinds import Kind
from tui_eval._core.kinds.family import DataShape, Family
from tui_eval._core.kinds.step import Step
from tui_eval._core.models.pipeline import Pipeline
from tui_eval._core.support.errors import describe
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.configured import Configured
from tui_eval._host.spec_syntax import Spec, parse_spec, split_pipeline

MODELS: tuple[Kind, ...] = ("family", "ensemble")


def parse_pipeline(text: str, catalogue: Catalogue) -> list[Spec]:
    """Any steps, and then the model."""
    parts = split_pipeline(text)
    # In a model's own option, as in "acme.grep pattern=a|b", a bar is text.
    with contextlib.suppress(ValueError):
        whole, last = parse_spec(text), parts[-1].partition(" ")[0]
        is_step = catalogue.has(whole.name, "step") and catalogue.has(last, *MODELS)
        if "=" in parts[0] and catalogue.has(whole.name, *MODELS) and not is_step:
            return [whole]
    if len(parts) > 1 and not all(parts):
        raise ValueError('each "|" stands between two parts, as in "clip | pca size=3 | ridge".')
    *steps, model = map(parse_spec, parts)
    for step in steps:
        if catalogue.has(step.name, *MODELS) and not catalogue.has(step.name, "step"):
            raise ValueError(f"{step.name} is a model, not a step, so it can only come last.")
    if steps and catalogue.has(model.name, "combiner"):
        raise ValueError(
            f"{model.name} takes no steps. Put them before the models that it combines."
        )
    if catalogue.has(model.name, "step") and not catalogue.has(model.name, *MODELS):
        raise ValueError(
            f'{model.name} is a step, and a spec ends with a model, as in "{model} | ridge".'
        )
    return [*steps, model]


def shape_after(settings: Sequence[Configured[Step]], data: DataShape) -> DataShape:
    """The data's shape after the step's widest setting.

    Raises only if no setting suits the data.
    """
    task = "classification" if data.classes else "regression"
    shapes, refusals = [], []
    for step in settings:
        with _naming(step):
            if task not in step.instance.traits().tasks:
                raise ValueError(f"it is not for {task}. Leave it out, or set --task.")
        try:
            with _naming(step):
                shapes.append(step.instance.shape_after(data))
        except ValueError as refusal:
            refusals.append(refusal)
    if not shapes:
        raise refusals[0]
    return max(shapes, key=lambda shape: shape.columns)


def put_before(step: Configured[Step], model: Configured[Family]) -> Configured[Family]:
    pipeline = Pipeline(step.instance, model.instance)
    model.instance.traits()  # A model's own fault is not the step's.
    with _naming(step):
        pipeline.traits()
    return replace(
        model,
        instance=pipeline,
        steps=(step, *model.steps),
        version=step.version + model.version,
        complexity=step.complexity + model.complexity,
    )


@contextlib.contextmanager
def _naming(step: Configured[Step]) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise ValueError(f"the step {step.label} cannot run: {describe(error)}") from error
