"""Families: what fits rows to a model, plainly or by a faster route."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, Self, get_args

import numpy as np

from tui_eval._core.data.rows import Rows
from tui_eval._core.scores.predictions import Output
from tui_eval._core.splitting.block import Block
from tui_eval._core.study.options import Value, options_of
from tui_eval._core.study.study import Task
from tui_eval._core.support.arrays import Floats, Ints, Targets
from tui_eval._core.support.saved_names import saved_as

_OUTPUTS = get_args(Output)
_TASKS = frozenset(get_args(Task))


@dataclass(frozen=True, kw_only=True)
class Traits:
    """What a family can do."""

    tasks: tuple[Task, ...] = ("regression", "classification")
    output: Output = "labels"
    """What its classifiers predict. Scores rank rows; probabilities also sum to 1."""
    weights: bool = False
    """It honours `Rows.weights`. Otherwise a row that counts twice is given to it twice."""
    likelihood: bool = False
    """It maximises a Gaussian or multinomial likelihood, penalised or not, so AIC applies."""
    memorises: bool = False
    """It can reproduce its training rows, as 1-NN and full trees do."""
    many_splits_only: bool = False
    """Its `predict_splits` gains only on many splits, so ten folds are better run one by one."""
    codes: bool = False
    """It takes each category, however many levels it has, as one column of level numbers.

    `rows.columns.is_code` marks them. A level that the training part lacks is NaN.
    """
    gaps: bool = False
    """It takes numeric gaps as NaN, in columns with some in training. Others get the median."""
    log_link: bool = False
    """For a numeric target, it fits the logarithm of the mean, so no target may be negative."""
    text: bool = False
    """It takes free text, as the columns that `rows.columns.is_text` marks. Others go without."""
    coefficients: bool = False
    """Its predictions or log odds are linear in the columns, and it fits a `LinearModel`."""
    standard_errors: bool = False
    """Those are plain least-squares or maximum-likelihood estimates, so they have intervals."""

    def __post_init__(self) -> None:
        if not _TASKS.issuperset(self.tasks):
            raise ValueError(
                f'tasks is ("regression",), ("classification",) or both, not {self.tasks!r}'
            )
        if self.output not in _OUTPUTS:
            raise ValueError(f"output is one of {_OUTPUTS}, not {self.output!r}")


@saved_as("facts")
@dataclass(frozen=True, eq=False, kw_only=True)
class Facts:
    """What is known of a fitted model. Asked only of the fit on all rows."""

    dof: float | None = None
    """Effective number of parameters, the intercept included."""
    vc_dimension: int | None = None
    converged: bool = True
    log_likelihood: float | None = None
    """The log-likelihood of the untransformed target, where the residuals do not give it."""
    extras: Mapping[str, Floats] = field(default_factory=dict)
    """Anything else worth showing, by title: one number, or a series."""


@dataclass(frozen=True, eq=False, kw_only=True)
class DataShape:
    """What a default grid may adapt to."""

    rows: int
    columns: int
    classes: int
    """0 for regression."""
    ranges: Floats
    """Highest less lowest value of each numeric feature."""
    target_deviation: float
    target: Targets = field(default_factory=lambda: np.empty(0))
    exact: bool = True
    """False behind a step that cannot tell how many columns it will make."""


class Model(ABC):
    """A fitted model. It must pickle."""

    @abstractmethod
    def predict(self, x: Floats) -> Floats | Ints:
        """(rows,) numbers or class codes, or (rows, classes) scores or probabilities."""

    def facts(self) -> Facts:
        return Facts()


class LinearModel(Model):
    """The model of a family that declares `coefficients`."""

    @abstractmethod
    def coefficients(self) -> tuple[Floats, Floats]:
        """(sums,) intercepts and (sums, columns) slopes.

        A number has one sum. Classes have one each, whose softmax gives the probabilities.
        """


class GridModel(ABC):
    """Several candidates fitted together."""

    @abstractmethod
    def predict(self, x: Floats) -> Floats | Ints:
        """As `Model.predict`, with a first axis over the candidates."""

    def facts(self, candidate: int) -> Facts:
        return Facts()


class Family(ABC):
    """A kind of model. An instance is one candidate, and its fields are the hyper-parameters.

    Only `fit` is needed. `fit_grid` and `predict_splits` are faster routes to the same answers.
    """

    sampling_weights: ClassVar[bool] = False
    """It honours the study's weights: in `Rows.weights`, and `Block.weights` in `predict_splits`.

    Otherwise it is fitted on rows drawn by weight. This is not among the `Traits`, which an
    ensemble may copy from a base that can do more than it can itself.
    """
    grid_invariant: ClassVar[bool] = False
    """Its `fit_grid` gives a candidate the same digits, to the last, whichever others are there.

    Idle workers can then fit a race's later folds before it is known which will be dropped.
    """

    def traits(self) -> Traits:
        return Traits()

    @abstractmethod
    def fit(self, rows: Rows) -> Model:
        """Raise `ValueError`, with the reason, where this candidate cannot fit these rows."""

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        """Override to fit many candidates on one training part by sharing work."""
        raise NotImplementedError

    @classmethod
    def predict_splits(cls, grid: Sequence[Self], block: Block) -> Iterator[Floats | Ints]:
        """Override to serve many splits by sharing work.

        Yield arrays shaped as `GridModel.predict` returns them. Each covers `block.asked(split)`
        for the next split, or for the next few laid end to end. For a split that the route does
        not serve, yield `refit(grid, block, split)`.
        """
        raise NotImplementedError

    def refitter(self, rows: Rows) -> Callable[[Floats, int], Model]:
        """Override to prepare once, as by sorting, for fits of these rows under many weights.

        The function takes a weight for each row, which may be 0, and a seed. Ensembles use it
        for a family that declares `weights`.
        """
        return lambda weights, seed: self.fit(rows.reweighted(weights, seed=seed))

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        """The options to try when a spec names none, as a spec writes them."""
        return " ".join(f"{o.name}={o.grid}" for o in options_of(cls) if o.grid)

    @classmethod
    def from_spec(cls, suffix: str, options: Mapping[str, Value]) -> Self:
        """Builds a candidate of a family registered as "prefix:", which takes any option."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class Ensemble(Family):
    """A family made of members of any other family."""

    default_base: ClassVar[str]
    """The spec of the base when the user names none."""
    base: Family

    def traits(self) -> Traits:
        """The base's tasks, and nothing more. Override it to declare more."""
        return Traits(tasks=self.base.traits().tasks)


def has_route(family: type[Family], route: Literal["fit_grid", "predict_splits"]) -> bool:
    """Whether the family overrides this method, and so has that fast route."""
    return getattr(family, route).__func__ is not getattr(Family, route).__func__
