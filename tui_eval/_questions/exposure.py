"""The question of a study with an exposure: how many events, in so much time or size?

Models learn each row's rate, and trust it in proportion to its exposure. Their predictions are
multiplied by the exposure again, and scored on the counts.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.data.framing import Framing
from tui_eval._core.models.winner import FittedWinner
from tui_eval._core.results.result import Result
from tui_eval._core.scores.weights import scaled_weights
from tui_eval._core.study.study import Study
from tui_eval._core.support.arrays import Bools, Floats, Ints, OutputColumn
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.saved_names import saved_as
from tui_eval._core.support.text import counted
from tui_eval._data.dataset.new_rows import encode_features
from tui_eval._data.dataset.roles import build_dataset
from tui_eval._data.dataset.target import FEWEST_ROWS, target_column
from tui_eval._data.parsing.categories import as_numbers
from tui_eval._data.table import Problem, Table, quoted
from tui_eval._questions.question import NewRows, Posed, Question
from tui_eval._questions.refusals import of_classes, refuse_options

_FIELD = "exposure"
_LEAST_SHARE = 1e-6


@saved_as("exposure-question")
@dataclass(frozen=True, eq=False, kw_only=True)
class Exposure(Question):
    asked_by = (_FIELD,)

    column: Feature
    least: float
    """The lowest count to predict, a millionth of the mean: no count is ever impossible."""

    @classmethod
    def own_columns(cls, table: Table, study: Study) -> dict[str, str]:
        column = table.column(study.exposure or "", _FIELD)
        if column is target_column(table, study):
            message = f"{quoted(column.name)} is the target. Name the count with --target, and "
            raise InputError(f"{message}the time or size that it is over with --exposure.", _FIELD)
        if study.weight and column is table.find(study.weight):
            message = "--weight and --exposure name the same column. Remove --weight: a longer "
            raise InputError(f"{message}exposure counts for more already.", "weight")
        return {column.name: _FIELD}

    @classmethod
    def pose(cls, table: Table, study: Study) -> Posed:
        refuse_options(study, _FIELD, of_classes("the target is a count"))
        if study.task == "classification":
            raise InputError("Under --exposure the target is a count. Remove --task.", "task")
        own = cls.own_columns(table, study)
        column = as_numbers(table, table.column(study.exposure or "", _FIELD))
        table.checked(column)
        target = target_column(table, study)
        if target.kind in ("text", "date") and not target.as_numbers:
            message = f"Under --exposure the target is a count, but {quoted(target.name)} holds "
            raise InputError(f"{message}{'text' if target.levels else 'dates'}.", "target")
        dataset = build_dataset(table, replace(study, task="regression"), own)
        question = cls(
            column=Feature(column.name, notation=column.notation),
            least=_LEAST_SHARE * float(dataset.y.mean()),
        )
        dataset = question._over_exposure(dataset, table)
        return Posed(question, replace(dataset, framing=question._framing(dataset)), len(table))

    def test_set(self, table: Table, train: Dataset, study: Study) -> Dataset:
        return self._over_exposure(super().test_set(table, train, study), table)

    def reviewed(
        self, result: Result, dataset: Dataset, winner: Callable[[], FittedWinner]
    ) -> Result:
        method = (
            f"Any model was fitted to the rate, the count over {quoted(self.column.name)}, with "
            "that exposure as its weight. Predictions were scored as counts."
        )
        return replace(result, data=replace(result.data, method=method))

    def columns_read(self, features: tuple[Feature, ...]) -> tuple[Feature, ...]:
        return tuple(dict.fromkeys((*features, self.column)))

    def new_rows(self, table: Table | None, winner: FittedWinner) -> NewRows:
        rows = super().new_rows(table, winner)
        assert table is not None
        scales = self._exposures(table, rows.info.positions)
        return replace(rows, info=replace(rows.info, scales=scales), lowest=0.0)

    def answer(self, columns: list[OutputColumn]) -> list[OutputColumn]:
        (name, counts), *ends = columns
        return [(name, np.maximum(counts, self.least)), *ends]

    def _exposures(self, table: Table, rows: Ints) -> Floats:
        name = self.column.name
        if table.find(name) is None:
            message = f"There is no column {quoted(name)}, the exposure. Add it, with 1 in every "
            raise InputError(f"{message}row for the count over one unit.", "data")
        exposures = encode_features(table, (self.column,), rows)[0][:, 0]
        _refuse(table, name, rows, np.isnan(exposures), "the exposure is missing")
        _refuse(table, name, rows, exposures < 0, "the exposure is negative")
        return exposures

    def _over_exposure(self, dataset: Dataset, table: Table) -> Dataset:
        """Rows of no exposure and no count say nothing of the rate, so they are left out."""
        rows, name = dataset.info.positions, self.column.name
        exposures = self._exposures(table, rows)
        _refuse(table, dataset.target, rows, dataset.y < 0, "the count is negative")
        is_impossible = (exposures == 0) & (dataset.y > 0)
        _refuse(table, name, rows, is_impossible, "the exposure is 0, but the count is not")
        if len(kept := np.flatnonzero(exposures)) < len(rows):
            if len(kept) < FEWEST_ROWS:
                few = counted(len(kept), "row has", "rows have")
                raise InputError(f"Only {few} an exposure above 0 in {quoted(name)}.", _FIELD)
            dataset = replace(
                dataset.take(kept),
                rows_left_out=(*dataset.rows_left_out, ("exposure 0", len(rows) - len(kept))),
                reading=(*dataset.reading, f"left out {len(rows) - len(kept):,} of exposure 0"),
            )
        scales = exposures[kept]
        info = replace(dataset.info, scales=scales, precisions=scaled_weights(scales))
        return replace(dataset, info=info)

    def _framing(self, dataset: Dataset) -> Framing:
        rate = np.average(dataset.y_to_fit, weights=dataset.info.fit_weights)
        return Framing(
            sentence=f"{'Predicting' if dataset.features else 'Scoring predictions of'} the count "
            f"of {quoted(dataset.target)} over {quoted(self.column.name)}, in "
            f"{counted(len(dataset), 'row')}. The mean rate is {rate:.3g} for each unit.",
            metrics=("poisson-deviance",),
            baseline="the mean rate",
            is_count=True,
            equation_note=f"That is the rate: multiply it by {quoted(self.column.name)}.",
        )


def _refuse(table: Table, name: str, rows: Ints, is_faulty: Bools, fault: str) -> None:
    if is_faulty.any():
        complaint = f"{fault}. Correct it, or remove the row."
        raise table.error(table.column(name), Problem(int(rows[is_faulty][0]), complaint, _FIELD))
