"""A study resolved against a dataset and the plugins: all that will run, checked beforehand."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.rows import Scaling
from tui_eval._core.kinds.combiner import Combiner
from tui_eval._core.kinds.criterion import Criterion
from tui_eval._core.kinds.evaluator import Evaluator
from tui_eval._core.kinds.family import DataShape, Family, Traits
from tui_eval._core.kinds.interval import Interval
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.kinds.rule import Rule
from tui_eval._core.kinds.search import Search
from tui_eval._core.splitting.resamplings import KFold, TimeOrdered
from tui_eval._core.splitting.rolling_origins import RollingOrigins
from tui_eval._core.splitting.splits import Resampling, Split
from tui_eval._core.study.options import columns_named
from tui_eval._core.study.study import Study
from tui_eval._core.support.arrays import read_only
from tui_eval._core.support.notice import Notice
from tui_eval._engine.plan.costs import Costs
from tui_eval._engine.plan.final_methods import FinalMethod
from tui_eval._engine.plan.methods import why_not_pooled
from tui_eval._engine.plan.threshold import Threshold
from tui_eval._host.configured import Configured
from tui_eval._host.diagnostic_specs import PlannedDiagnostic


@dataclass(frozen=True, eq=False)
class Candidate:
    index: int
    """Its place in the table; -1 for the baseline."""
    grid: int
    """Which `--model` it comes from."""
    family: Configured[Family]
    traits: Traits
    round: int = 0
    """In a race, candidates of a later round start once those of earlier ones have finished."""
    combiner: Configured[Combiner] | None = None
    """For a blend, which is learnt from the others' predictions and takes no fit of its own."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Plan:
    study: Study
    """The study with its defaults spelt out."""
    asked: Study
    """The study as the user gave it."""
    dataset: Dataset
    candidates: tuple[Candidate, ...]
    evaluators: Mapping[str, Configured[Evaluator]]
    resamplings: Mapping[str, Resampling]
    """By evaluator, for those that have one."""
    criteria: Mapping[str, Configured[Criterion]]
    metrics: Mapping[str, Configured[Metric]]
    intervals: Mapping[str, Configured[Interval]]
    """By metric."""
    select_by: str
    search: Configured[Search]
    rule: Configured[Rule]
    threshold: Threshold
    costs: Costs | None
    final: Configured[FinalMethod]
    test: Dataset | None
    given_splits: Sequence[Split] | None
    """The splits of a splits file, as positions in the data file.

    They replace the splits that the first resampling would draw.
    """
    plugin_files: tuple[str, ...]
    warnings: tuple[Notice, ...] = ()
    diagnostics: tuple[PlannedDiagnostic, ...] = ()

    @cached_property
    def metric_name(self) -> str:
        return next(iter(self.metrics))

    @property
    def metric(self) -> Metric:
        """The metric that selects."""
        return self.metrics[self.metric_name].instance

    @property
    def is_weighted(self) -> bool:
        """Whether rows count differently in some score, on the data or on the test file."""
        return any(each.info.weights is not None for each in (self.dataset, self.test) if each)

    @property
    def races(self) -> bool:
        return self.search.instance.sequential

    @cached_property
    def round_count(self) -> int:
        return max(candidate.round for candidate in self.candidates) + 1

    @cached_property
    def fits_all_rows(self) -> bool:
        """Whether each candidate is fitted on all rows. A race does so only for what needs it."""
        return not self.study.score_only and (
            not self.races
            or bool(self.criteria)
            or self.rule.instance.uses_standard_error
            or any(evaluator.instance.uses_full_fit for evaluator in self.evaluators.values())
            or self.dataset.curve_points is not None
        )

    def why_not_pooled(self, method: str) -> str | None:
        return why_not_pooled(method, self.evaluators, self.resamplings)

    @property
    def keeps_order(self) -> bool:
        """Whether the final estimate must train on the past only."""
        if self.study.score_only:
            return False
        if self.select_by in self.resamplings:
            return self.resamplings[self.select_by].ordered
        return self.dataset.info.times is not None or any(
            r.ordered for r in self.resamplings.values()
        )

    @property
    def gap(self) -> int:
        """How many rows or groups to leave between the past and a test part."""
        in_order = (r for r in self.resamplings.values() if isinstance(r, TimeOrdered))
        return max((resampling.gap for resampling in in_order), default=0)

    @property
    def split_columns(self) -> tuple[str, ...]:
        """The columns that the evaluator that selects splits by, which shuffled folds ignore."""
        if self.select_by not in self.resamplings:
            return ()
        return tuple(columns_named(self.evaluators[self.select_by].instance))

    def folds(self, count: int) -> Resampling:
        """Folds to test the study's choice on, by its columns or in time order where it does so."""
        if self.split_columns and not self.resamplings[self.select_by].overlapping:
            return self.resamplings[self.select_by]
        if not self.keeps_order:
            return KFold(count)
        if self.dataset.info.origins is not None:
            return RollingOrigins(count)
        own = (r for r in self.resamplings.values() if isinstance(r, TimeOrdered))
        return replace(next(own, TimeOrdered()), folds=count, gap=self.gap)

    def cut_to(self, count: int) -> Plan:
        """What ran within the time limit: the first candidates, which make up whole rounds."""
        if self.study.time_limit is None or not self.study.rounds:
            return self
        candidates = self.candidates[:count]
        study = replace(
            self.study,
            models=self.study.models[: candidates[-1].grid + 1],
            rounds=self.study.rounds[: candidates[-1].round + 1],
            time_limit=None,
        )
        return replace(self, study=study, candidates=candidates)

    def for_selection_only(self) -> Plan:
        """The plan cut down to what selects the winner, for repeating that on other rows."""

        def selecting(methods: Mapping[str, Any]) -> dict[str, Any]:
            return {key: method for key, method in methods.items() if key == self.select_by}

        return replace(
            self,
            evaluators=selecting(self.evaluators),
            resamplings=selecting(self.resamplings),
            criteria=selecting(self.criteria),
            metrics={self.metric_name: self.metrics[self.metric_name]},
            given_splits=None,
        )


def data_shape(dataset: Dataset) -> DataShape:
    y = dataset.y_to_fit
    spans = np.fmax.reduce(dataset.x, axis=0) - np.fmin.reduce(dataset.x, axis=0)
    deviation = Scaling.of(y[:, None].astype(float), np.ones(len(y))).scale[0]
    return DataShape(
        rows=len(dataset),
        columns=int(np.count_nonzero(~(dataset.columns.has_many_levels | dataset.columns.is_text))),
        classes=len(dataset.classes),
        ranges=np.nan_to_num(spans[dataset.columns.is_number]),
        target_deviation=float(np.nan_to_num(deviation, posinf=0)),
        target=read_only(y),
    )
