"""Diagnostics: from the winner's held-out predictions to values, a table and a figure."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import ClassVar

from tui_eval._core.data.rows import Rows
from tui_eval._core.data.variable import Variable
from tui_eval._core.explanations.equation import Equation
from tui_eval._core.explanations.finding import Finding, Topic
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.kinds.step import FittedStep
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.scores.predictions import Output, Predictions
from tui_eval._core.study.study import Task
from tui_eval._core.support.arrays import Floats, Ints


class DiagnosticContext(ABC):
    """What a diagnostic may use. Whatever is not to be had raises `NotApplicable`, with the reason.

    An argument `rows` holds positions in `held_out`.
    """

    label: str
    """The winner's label."""
    target: str
    classes: tuple[str, ...]
    """Sorted labels; empty for regression."""
    positive: int | None
    metrics: Mapping[str, Metric]
    """The study's metrics. The first one selects."""
    spellings: Mapping[int, str]
    """The word behind each code of the training data's free text."""
    confidence: float
    seed: int
    """The only source of randomness that a diagnostic may use."""
    in_time_order: bool
    """Each held-out row was predicted from earlier rows only."""
    from_elsewhere: bool
    """The held-out rows are not split from the training data: a test file's, or under `score`."""
    has_costs: bool
    """The study gives the costs of mistakes, or a threshold that implies them."""
    asked: bool
    """The study named this diagnostic, so it is not merely running by default."""

    @property
    @abstractmethod
    def held_out(self) -> PredictionSet:
        """The winner's predictions for the test rows if there are some, else for held-out rows."""

    @property
    @abstractmethod
    def source_note(self) -> str:
        """A sentence that says which rows those are, and whether they chose the winner."""

    @property
    @abstractmethod
    def features(self) -> Sequence[Variable]:
        """The columns that the study predicts from, on the held-out rows."""

    @property
    @abstractmethod
    def by(self) -> Sequence[Variable]:
        """The columns that `--by` names, on the held-out rows."""

    @abstractmethod
    def estimates(self, rows: Ints) -> dict[str, Estimate]:
        """Each metric with its interval, on some held-out rows."""

    @abstractmethod
    def predict(
        self, rows: Ints, changes: Mapping[str, Floats], *, final_model: bool = False
    ) -> Predictions:
        """Predicts these rows again, with new values for the features named in `changes`.

        Each row goes to a model that was fitted without it, or to the fit on all rows if
        `final_model` is set. The first call fits those models.
        """

    @abstractmethod
    def equation(self) -> Equation:
        """The equation of the winner's fit on all rows, where it is linear."""

    @abstractmethod
    def steps(self) -> Sequence[FittedStep]:
        """The steps of the winner's fit on all rows; of a blend, the heaviest member's first."""

    @abstractmethod
    def training_rows(self) -> Rows:
        """The winner's training rows, with a column for each term, where it has standard errors."""

    @abstractmethod
    def cross_validate(self, share: float) -> tuple[float, Estimate, float | None]:
        """Fits the winner on this share of each training part of up to ten folds.

        Returns the mean size of those parts, and the first metric on held-out and on training rows.
        """

    @abstractmethod
    def warn(self, code: str, message: str) -> None:
        """Adds a warning to the result. Say what to do about it."""


class Diagnostic(ABC):
    """One look at the winner. The first line of its docstring is the question that it answers."""

    title: ClassVar[str] = ""
    """Its heading, where its name with a capital will not do."""
    tasks: ClassVar[tuple[Task, ...]] = ("regression", "classification")
    needs: ClassVar[Output] = "labels"
    """What a classifier must predict for it to apply."""
    sampling_weights: ClassVar[bool] = False
    """It honours `held_out.predictions.weights`. Otherwise a study with weights cannot run it."""
    by_default: ClassVar[bool] = False
    """It runs without being named. That suits only one that is quick on any table."""
    needs_text: ClassVar[bool] = False
    """It runs by default only where a candidate reads free text."""
    topic: ClassVar[Topic | None] = None
    """The item of the report's checklist that it answers, if any."""

    @abstractmethod
    def diagnose(self, context: DiagnosticContext) -> Finding:
        """Raise `NotApplicable`, with the reason, for a winner of which it has nothing to say."""

    def describe(self) -> str:
        """A sentence for the report's methods, where its title and source do not say enough."""
        return ""
