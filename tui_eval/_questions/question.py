"""The plain question, a number or a class for each row, and the base class of all others.

    file ─▶ Table ─▶ pose ─▶ Dataset ─▶ the engine ─▶ Result ─▶ reviewed
                                             │
    new file ─▶ Table ─▶ new_rows ─▶ the winner ─▶ answer

A question overrides the stages at which it differs, and is listed in `choice.py`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from tui_eval._core.scores.prediction_intervals import PredictionIntervals
from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.study.found import Found
from tui_eval._core.study.study import OPTIONS, Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.dataset.new_rows import build_test_set, encode_features
from tui_eval._data.dataset.prediction_columns import with_predictions
from tui_eval._data.dataset.roles import build_dataset

if TYPE_CHECKING:
    from tui_eval._core.data.dataset import Dataset, Feature
    from tui_eval._core.models.winner import FittedWinner
    from tui_eval._core.results.result import Result
    from tui_eval._core.scores.prediction_set import PredictionSet
    from tui_eval._core.scores.predictions import Predictions
    from tui_eval._core.support.arrays import Floats, OutputColumn
    from tui_eval._core.support.notice import Notice
    from tui_eval._data.table import Table


@dataclass(frozen=True, eq=False)
class Posed:
    """A question, put to one table."""

    question: Question
    dataset: Dataset
    table_rows: int
    found: Mapping[str, Any] = field(default_factory=dict)
    """The options that were found in the table, by field of the study."""


@dataclass(frozen=True, eq=False, kw_only=True)
class NewRows:
    """The rows that a winner is to predict."""

    x: Floats
    info: RowInfo
    """Its offsets and scales put predictions in the target's units, and its positions say where
    the columns to keep are read, with -1 for a row that the file lacks.
    """
    keys: Sequence[OutputColumn] = ()
    """The columns that say what each row is. They open the answer."""
    notices: tuple[Notice, ...] = ()
    made: frozenset[str] = field(default_factory=frozenset)
    """The features that the question made. Users never gave them, so no warning names them."""
    lowest: float = -np.inf
    """No prediction, and no end of an interval, goes below it."""


@dataclass(frozen=True, eq=False)
class Question:
    """A subclass is saved with the winner, so it needs a `saved_as`, and fields that are data."""

    asked_by: ClassVar[tuple[str, ...]] = ()
    """The fields of a study that ask it. Runs that differ in one cannot be compared."""
    takes_found_structure: ClassVar[bool] = True
    """Groups, a time and copies are looked for before `pose`, which gets them as if named."""
    has_own_rows: ClassVar[bool] = False
    """The rows of its answer are not those of the new file, and `NewRows.keys` tells them apart."""
    on_coverage: ClassVar[str] = (
        "That is an average over rows like the training rows, and no promise for any one row or "
        "kind of row."
    )
    """What follows the share of true values that its intervals should hold."""

    @classmethod
    def is_asked(cls, study: Study) -> bool:
        return any(getattr(study, name) != OPTIONS[name].default for name in cls.asked_by)

    @classmethod
    def own_columns(cls, table: Table, study: Study) -> dict[str, str]:
        """The columns that are no features for it, nor its time, each with the reason."""
        return {}

    @classmethod
    def pose(cls, table: Table, study: Study) -> Posed:
        """Raises `InputError` for a table or an option that does not suit the question.

        The dataset's `info` holds any weights and units, and its `framing` any other defaults.
        """
        return Posed(PLAIN, build_dataset(table, study), len(table))

    def test_set(self, table: Table, train: Dataset, study: Study) -> Dataset:
        """The rows of a test file."""
        rows = build_test_set(table, train, study.group, study.time, Found.of(study.found))
        return with_predictions(rows, table, study)

    def reviewed(
        self, result: Result, dataset: Dataset, winner: Callable[[], FittedWinner]
    ) -> Result:
        """The result with the question's own warnings, and its findings among the diagnostics.

        `dataset` is the one that the held-out rows are in. Calling `winner` costs a fit.
        """
        return result

    def held_out_keys(self, held_out: PredictionSet) -> Sequence[OutputColumn]:
        """The columns that say what each held-out row is."""
        return [("position", held_out.positions)]

    def columns_read(self, features: tuple[Feature, ...]) -> tuple[Feature, ...]:
        """The columns that it looks for in a test file or in new rows, given the model's."""
        return features

    def new_rows(self, table: Table | None, winner: FittedWinner) -> NewRows:
        if table is None:
            raise InputError(
                "Name the file of new rows to predict: only a forecast needs none.", "data"
            )
        x, notices = encode_features(table, winner.features)
        return NewRows(x=x, info=RowInfo(positions=np.arange(len(x))), notices=notices)

    def answer(self, columns: list[OutputColumn]) -> list[OutputColumn]:
        """From "prediction", which "low" and "high" or each class's probability follow."""
        return columns

    def intervals(self, held_out: Predictions) -> PredictionIntervals:
        """What a numeric prediction's range is worked out from."""
        return PredictionIntervals.of(held_out)

    def interval_ends(
        self, intervals: PredictionIntervals, predicted: Predictions, coverage: float
    ) -> tuple[Floats, Floats]:
        return intervals.around(predicted.values, coverage)


PLAIN = Question()
