"""Finding the steps inside a fitted model."""

from collections.abc import Iterator

from tui_eval._core.kinds.family import Model
from tui_eval._core.kinds.step import FittedStep
from tui_eval._core.models.blend import BlendModel
from tui_eval._core.models.fitting import FittedModel, Preprocessed
from tui_eval._core.models.pipeline import PipelineModel


def steps_of(model: Model) -> Iterator[FittedStep]:
    """In the order of the spec. Of a blend, those of the heaviest member come first."""
    if isinstance(model, PipelineModel):
        yield model.step
    if isinstance(model, FittedModel | Preprocessed | PipelineModel):
        yield from steps_of(model.model)
    elif isinstance(model, BlendModel):
        for place in sorted(range(len(model.members)), key=lambda own: -model.weights[own]):
            yield from steps_of(model.members[place])
