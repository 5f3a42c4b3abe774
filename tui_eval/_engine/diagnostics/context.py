"""What diagnostics are given. Nothing is fitted or computed until one asks for it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.data.rows import Rows
from tui_eval._core.data.variable import Variable
from tui_eval._core.explanations.equation import Equation
from tui_eval._core.kinds.diagnostic import DiagnosticContext
from tui_eval._core.kinds.evaluator import CROSS_VALIDATION_INFLATION
from tui_eval._core.kinds.step import FittedStep
from tui_eval._core.models.fitted_steps import steps_of
from tui_eval._core.models.pipeline import Unpacked
from tui_eval._core.results.result import Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.support.arrays import Floats, Ints, chunks, read_only
from tui_eval._core.support.errors import NoAnswer, NotApplicable
from tui_eval._core.support.seeds import derive_seed
from tui_eval._core.support.text import counted
from tui_eval._engine.diagnostics.fold_models import FoldModels
from tui_eval._engine.diagnostics.learning_curve import cross_validate
from tui_eval._engine.diagnostics.linear_shortcut import FEWEST_COLUMNS, LinearShortcut
from tui_eval._engine.diagnostics.linear_winner import (
    equation_of,
    has_coefficients,
    has_standard_errors,
    takes_weights,
    unpacked_winner,
)
from tui_eval._engine.diagnostics.variables import change, feature_columns, variables
from tui_eval._engine.execution.scheduler import Scheduler
from tui_eval._engine.final.refit import refit
from tui_eval._engine.plan.blends import fittable
from tui_eval._engine.plan.final_methods import SetAside
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.scoring.estimates import estimate_metric


class WinnerContext(DiagnosticContext):
    def __init__(self, plan: Plan, result: Result, scheduler: Scheduler) -> None:
        assert result.winner is not None
        self._plan, self._result, self._scheduler = plan, result, scheduler
        self._row, dataset = result.winner, plan.dataset
        self._candidate = fittable(plan, self._row)
        self.label, self.output = self._row.label, self._candidate.traits.output
        self.task, self.target = dataset.task, dataset.target
        self.classes, self.positive = dataset.classes, dataset.positive
        self.metrics = {name: metric.instance for name, metric in plan.metrics.items()}
        self.spellings = dataset.spellings
        self.confidence = plan.study.confidence
        self.seed = derive_seed(plan.study.seed, "diagnostics")
        self.in_time_order = plan.keeps_order
        self.asked = False
        self.is_weighted = plan.is_weighted
        self.has_costs = plan.costs is not None
        self.from_elsewhere = plan.test is not None or plan.study.score_only

    @cached_property
    def held_out(self) -> PredictionSet:
        assert self._result.selected is not None
        if (own := self._result.selected.held_out) is None:
            raise NotApplicable(f"{self.label} has no predictions for held-out rows.")
        predictions = own.predictions
        return replace(
            own,
            predictions=replace(
                predictions,
                truth=read_only(predictions.truth),
                values=read_only(predictions.values),
            ),
            positions=read_only(own.positions),
            folds=read_only(own.folds),
            groups=None if own.groups is None else read_only(own.groups),
        )

    @property
    def source_note(self) -> str:
        held_out = self.held_out
        kind = "test row" if self._is_test else "held-out row"
        rows = counted(len(held_out.positions), "row" if self._plan.study.score_only else kind)
        chosen = "" if self._is_test or len(self._plan.candidates) < 2 else _CHOSEN
        rows += "" if held_out.predictions.weights is None else ", weighted"
        if held_out.groups is None:
            return f"From {rows}{chosen}."
        unit = "blocks of time" if self._has_blocks_of_time else "groups"
        return f"From {rows}{chosen}. Intervals count their {held_out.groups.max() + 1:,} {unit}."

    @cached_property
    def features(self) -> Sequence[Variable]:
        self._require_model()
        return tuple(variables(self._dataset, self._rows))

    @cached_property
    def by(self) -> Sequence[Variable]:
        return tuple(variable.on_rows(self.held_out.positions) for variable in self._dataset.by)

    def estimates(self, rows: Ints) -> dict[str, Estimate]:
        self._keep_going()
        # A diagnostic compares the rows that were tested, and says nothing of the next period.
        some, notices = replace(self.held_out.on_rows(rows), _periods=None), self._scheduler.notices
        inflation = CROSS_VALIDATION_INFLATION if self.held_out.folds.any() else 1.0
        is_one_group = not (some.groups is None or self._has_blocks_of_time or some.groups.any())
        if is_one_group:
            some = replace(some, groups=None)
        found = {m: estimate_metric(some, m, self._plan, notices, inflation) for m in self.metrics}
        if is_one_group:
            return {m: replace(each, note=each.note or _ONE_GROUP) for m, each in found.items()}
        return found

    def predict(
        self, rows: Ints, changes: Mapping[str, Floats], *, final_model: bool = False
    ) -> Predictions:
        self._require_model()
        predictions = self.held_out.predictions.on_rows(rows)
        with _fitting():
            if not final_model and self._shortcut and self._shortcut.serves(changes):
                self._keep_going()
                values = self._shortcut.predict(rows, changes, self._layout)
            else:
                values = np.empty_like(predictions.values)
                self._predict_into(values, rows, changes, final_model=final_model)
        values = self._dataset.info.to_target_units(values, self._rows[rows])
        return replace(predictions, values=values)

    def equation(self) -> Equation:
        return equation_of(self._plan, self._result, self._unpacked)

    def steps(self) -> Sequence[FittedStep]:
        self._require_model()
        with _fitting():
            return tuple(steps_of(refit(self._plan, self._row, self._scheduler).model))

    def training_rows(self) -> Rows:
        if not has_standard_errors(self._candidate.family.instance):
            raise NotApplicable(
                "they would miss for a model that shrinks, mixes or chooses columns. "
                "The models linear, logistic c=inf and poisson alpha=0 have them"
            )
        if self._unpacked.rows.weighted and not takes_weights(self._candidate.family.instance):
            raise NotApplicable("it was fitted on rows drawn by weight")
        return self._unpacked.rows

    def cross_validate(self, share: float) -> tuple[float, Estimate, float | None]:
        self._require_model()
        return cross_validate(self._plan, self._candidate, share, self._scheduler)

    def warn(self, code: str, message: str) -> None:
        self._scheduler.notices.warn(str(code), str(message))

    @property
    def _has_blocks_of_time(self) -> bool:
        is_ordered = self.in_time_order or self.held_out._periods is not None
        return is_ordered and self._dataset.info.groups is None

    @property
    def _is_test(self) -> bool:
        return self._plan.test is not None or isinstance(self._plan.final.instance, SetAside)

    @property
    def _dataset(self) -> Dataset:
        """The dataset that the held-out rows come from: the test file if there is one."""
        return self._plan.dataset if self._plan.test is None else self._plan.test

    @cached_property
    def _rows(self) -> Ints:
        return self._dataset.info.positions.searchsorted(self.held_out.positions)

    @cached_property
    def _layout(self) -> Mapping[str, tuple[Feature, slice]]:
        return feature_columns(self._dataset.features)

    @cached_property
    def _fold_models(self) -> FoldModels:
        return FoldModels(self._plan, self._row, self.held_out, self._scheduler)

    @cached_property
    def _unpacked(self) -> Unpacked:
        self._require_model()
        with _fitting():
            return unpacked_winner(self._plan, self._result)

    @cached_property
    def _shortcut(self) -> LinearShortcut | None:
        family, matrix = self._candidate.family.instance, self._dataset.x
        has_text = self._dataset.columns.is_text.any()
        if matrix.shape[1] < FEWEST_COLUMNS or has_text or not has_coefficients(family):
            return None
        numbers, folds = np.unique(self._fold_models.folds, return_inverse=True)
        models = [self._fold_models[fold] for fold in numbers.tolist()]
        return LinearShortcut.of(models, matrix, self._rows, folds)

    def _predict_into(
        self, values: Floats, rows: Ints, changes: Mapping[str, Floats], *, final_model: bool
    ) -> None:
        matrix = self._dataset.x
        folds = np.zeros(len(values), np.intp) if final_model else self._fold_models.folds[rows]
        for fold in np.unique(folds).tolist():
            model = (
                refit(self._plan, self._row, self._scheduler)
                if final_model
                else self._fold_models[fold]
            )
            own = np.flatnonzero(folds == fold)
            for part in (own[run] for run in chunks(len(own), matrix.shape[1])):
                self._keep_going()
                x = matrix[self._rows[rows[part]]]
                for name, new in changes.items():
                    self._change(x, name, np.asarray(new)[part])
                values[part] = model.predict(x).values

    def _change(self, x: Floats, name: str, values: Floats) -> None:
        feature, columns = self._layout[name]
        if feature.words:  # Its values say which held-out row's text to take.
            x[:, columns] = self._dataset.x[self._rows[values.astype(np.intp)], columns]
        else:
            change(x, self._layout, name, values)

    def _require_model(self) -> None:
        if self._plan.study.score_only:
            raise NotApplicable(f"It needs a model, and {self.label} is a column of predictions.")

    def _keep_going(self) -> None:
        self._scheduler.check_cancelled()
        self._scheduler.progress.report(1)


_ONE_GROUP = "all in one group, so the interval counts rows and holds for that group only"
_CHOSEN = ", on which the winner was also chosen, so that it looks a little better than it is"


@contextlib.contextmanager
def _fitting() -> Iterator[None]:
    """Reports a failed fit as `NotApplicable`, so that the diagnostic is not blamed for it."""
    try:
        yield
    except NoAnswer as error:
        raise NotApplicable(str(error)) from error
