"""The parts of a plan that scores columns of predictions, and fits nothing."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.rows import Rows
from tui_eval._core.kinds.evaluator import Estimates, Evaluator, Evidence
from tui_eval._core.kinds.family import Family, Model, Traits
from tui_eval._core.scores.predictions import Output
from tui_eval._core.splitting.splits import Population, Resampling, Split
from tui_eval._core.study.study import OPTIONS, Study
from tui_eval._core.support.errors import InputError, NotApplicable
from tui_eval._engine.plan import defaults
from tui_eval._engine.plan.final_methods import BiasCorrected, FinalMethod
from tui_eval._engine.plan.plan import Candidate, Plan
from tui_eval._host.configured import Configured

TEST = "test"


@dataclass(frozen=True)
class EveryRow(Resampling):
    """One split that tests every row, and trains on none."""

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        return [Split(test=np.arange(len(population)))]


@dataclass(frozen=True)
class _EveryRowInOrder(EveryRow):
    ordered = True


@dataclass(frozen=True)
class _TestRows(Evaluator):
    """Scores every row as a test row."""

    in_order: bool
    uses_full_fit = False

    def resampling(self) -> Resampling:
        return _EveryRowInOrder() if self.in_order else EveryRow()

    def estimate(self, evidence: Evidence) -> Estimates:
        return Estimates(evidence.held_out_scores(), evidence.bounds())


@dataclass(frozen=True)
class _Column(Family):
    output: Output

    def traits(self) -> Traits:
        return Traits(output=self.output)

    def fit(self, rows: Rows) -> Model:
        raise NotApplicable("it is a column of predictions, with no model to fit")


class _ColumnName(Configured[Family]):
    @property
    def label(self) -> str:
        return str(self.params["name"])


def check_nothing_to_fit(study: Study) -> None:
    for name, option in OPTIONS.items():
        applies = option.is_taken_by("score") or name in ("score_only", "categorical")
        if not applies and getattr(study, name) != option.default:
            raise InputError(
                f"{option.flag} has no use where predictions are only scored. Remove it, or "
                "--score-only.",
                name,
            )


def column_candidates(dataset: Dataset) -> tuple[Candidate, ...]:
    candidates = []
    for index, column in enumerate(dataset.predictions):
        family = _Column(column.output)
        named = _ColumnName("column", family, {"name": column.name}, complexity=(index,))
        candidates.append(Candidate(index, index, named, family.traits()))
    return tuple(candidates)


def column_evaluators(dataset: Dataset) -> dict[str, Configured[Evaluator]]:
    return {TEST: Configured(TEST, _TestRows(dataset.info.times is not None), {})}


def column_metrics(dataset: Dataset) -> tuple[str, ...]:
    """The default metrics: those by which every column of predictions can be scored."""
    if not dataset.classes:
        return (defaults.METRIC[dataset.task],)
    outputs = {column.output for column in dataset.predictions}
    weakest = next(each for each in ("labels", "scores", "probabilities") if each in outputs)
    return defaults.METRICS_OF_A_COLUMN[weakest]


def column_final(plan: Plan) -> Configured[FinalMethod]:
    """The bias correction. With nothing to choose, it leaves a column's own estimate as it is."""
    chooses = len(plan.candidates) > 1 or plan.threshold.sensitivity is not None
    return Configured("bias-corrected" if chooses else TEST, BiasCorrected(), {})
