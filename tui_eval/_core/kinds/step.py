"""Steps: changes to the features, the target or the predictions, learnt from a training part."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from tui_eval._core.data.rows import Columns, Rows
from tui_eval._core.explanations.equation import Equation
from tui_eval._core.kinds.family import DataShape, Facts, Family, Traits
from tui_eval._core.study.options import Value, options_of
from tui_eval._core.study.study import Task
from tui_eval._core.support.arrays import Floats, Ints


@dataclass(frozen=True, kw_only=True)
class StepTraits:
    """What a step takes and does."""

    tasks: tuple[Task, ...] = ("regression", "classification")
    codes: bool | None = False
    """As `Traits.codes`. `None` takes categories in whichever form the next part does."""
    gaps: bool | None = False
    """As `Traits.gaps`. `None` takes gaps in whichever form the next part does."""
    text: bool = False
    """As `Traits.text`. A step whose `codes` is `None` also hands text on to a later one."""
    weights: bool = False
    """It honours `Rows.weights`. Otherwise a row that counts twice is given to it twice."""
    supervised: bool = True
    """It learns from the target, which degrees of freedom miss, so criteria do not apply."""
    coefficients: bool = False
    """A linear model behind it keeps its equation: see `FittedStep.explain`."""
    standard_errors: bool = False
    """That equation keeps its intervals too, as the step neither chooses nor mixes columns."""

    def __post_init__(self) -> None:
        Traits(tasks=self.tasks)


class Downstream(ABC):
    """The model behind a step, fitted on the step's `training_rows`."""

    @abstractmethod
    def family(self) -> Family:
        """The family at the end of the spec, after any later steps."""

    @abstractmethod
    def traits(self) -> Traits:
        """The traits of that family together with any later steps."""

    @abstractmethod
    def facts(self) -> Facts:
        """The facts of its fit, together with any later steps."""

    @abstractmethod
    def fitted(self) -> Floats:
        """Its predictions for the rows that it was fitted on."""

    @abstractmethod
    def held_out(self, folds: int, most: int | None = None) -> tuple[Ints, Floats]:
        """Places among the training rows, and their predictions from fits on inner folds.

        With `most`, only the last so many folds are fitted: 1 makes a holdout.
        """


class FittedStep:
    """What a step has learnt. Override the parts that it changes. It must pickle."""

    def transform(self, x: Floats) -> Floats:
        """The features of any rows, as the next part gets them."""
        return x

    def training_rows(self, rows: Rows) -> Rows:
        """The training part, as the next part gets it.

        Override it to change the target or to describe new columns. Here, columns keep their
        descriptions if they are as many and no category or date has changed. Else they are numbers.
        """
        x, columns = self.transform(rows.x), rows.columns
        special = ~columns.is_number | columns.is_date
        if x.shape != rows.x.shape or not np.array_equal(
            x[:, special], rows.x[:, special], equal_nan=True
        ):
            numbers = Columns.numbers([f"column {place + 1}" for place in range(x.shape[1])])
            may_be_nan = (columns.has_gaps | columns.is_code).any()
            columns = replace(numbers, has_gaps=np.full(x.shape[1], may_be_nan))
        return replace(rows, x=x, columns=columns)

    def tuned(self, rows: Rows, model: Downstream) -> FittedStep:
        """A copy that holds what `correct` needs for this model.

        `rows` are those given to `fit`.
        """
        return self

    def added_back(self, x: Floats) -> Floats | float:
        """What to add to the next part's predictions for these rows, before `correct`."""
        return 0.0

    def correct(self, predicted: Floats) -> Floats:
        """The final predictions, from the next part's: (rows,) or (rows, classes)."""
        return predicted

    def facts(self, facts: Facts) -> Facts:
        """What is known of the whole, from what is known of the model behind it."""
        return facts

    def explain(self, equation: Equation, given: Columns) -> Equation:
        """The equation of the model behind it, in the terms of the columns that it was given.

        A step that only drops columns, or adds some that their names explain, need not change it.
        """
        return equation


class Step(ABC):
    """A part of a spec such as "clip | ridge". Its fields are its options.

    Only `fit` is needed. It is called once on each training part, for all the models behind it.
    """

    sampling_weights: ClassVar[bool] = False
    """It honours the study's weights in `Rows.weights`. Otherwise its rows are drawn by weight."""

    def traits(self) -> StepTraits:
        return StepTraits()

    @abstractmethod
    def fit(self, rows: Rows) -> FittedStep:
        """Raise `ValueError`, with the reason, where it cannot fit these rows."""

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> Sequence[FittedStep]:
        """Override to fit many settings on one training part by sharing work."""
        return [step.fit(rows) for step in grid]

    def shape_after(self, data: DataShape) -> DataShape:
        """The data as the next part will see it. Raise `ValueError` for data that cannot suit."""
        return replace(data, exact=False)

    def traits_before(self, model: Traits) -> Traits:
        """A model's traits with this step before it. Raise `ValueError` for one it cannot serve."""
        return model

    def describe(self) -> str:
        """What it does, as a sentence for the methods paragraph; "" leaves only its name."""
        return ""

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        """The options to try when a spec names none, as a spec writes them."""
        return " ".join(f"{o.name}={o.grid}" for o in options_of(cls) if o.grid)

    @classmethod
    def from_spec(cls, suffix: str, options: Mapping[str, Value]) -> Self:
        """Builds a step that is registered as "prefix:", which takes any option."""
        raise NotImplementedError
