"""A blend with fixed weights, as a family and as a fitted model."""

from dataclasses import dataclass

import numpy as np

from tui_eval._core.data.rows import Rows
from tui_eval._core.kinds.family import Family, Model, Traits
from tui_eval._core.models.fitting import FittedModel, encoding_for, fit_model
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.saved_names import saved_as


@dataclass(frozen=True)
class Blend(Family):
    """A weighted mean of other families. In a plan it is empty: the selection fills it."""

    members: tuple[Family, ...] = ()
    weights: tuple[float, ...] = ()
    non_negative: bool = False
    """Each member's predictions are raised to 0, as they were when the weights were learnt."""

    sampling_weights = True

    def traits(self) -> Traits:
        encoding = encoding_for(self.members)
        return Traits(output="probabilities", weights=True, **vars(encoding))

    def fit(self, rows: Rows) -> Model:
        members = tuple(fit_model(member, rows) for member in self.members)
        return BlendModel(members, self.weights, self.non_negative)


@saved_as("blend")
@dataclass(frozen=True, eq=False)
class BlendModel(Model):
    members: tuple[FittedModel, ...]
    weights: tuple[float, ...]
    non_negative: bool = False

    def predict(self, x: Floats) -> Floats:
        each = np.array([member.predict(x) for member in self.members])
        return np.tensordot(self.weights, np.maximum(each, 0) if self.non_negative else each, 1)
