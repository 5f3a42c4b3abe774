import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tui_eval import api


@dataclass(frozen=True, kw_only=True)
class MedianOutOfBag(api.SimpleEvaluator):
    """Median out-of-bag score over bootstrap samples"""

    samples: int = api.option(200, minimum=2, help="Bootstrap samples to draw")

    def resampling(self) -> api.Resampling:
        return api.Bootstrap(self.samples)

    def measure(self, fit: api.Fit, metric: api.Metric) -> float:
        return metric.score(fit.held_out)

    def summarise(self, measures: Sequence[float], confidence: float) -> api.Estimate:
        # A score is NaN where it is undefined, as AUC is on rows of one class.
        tail = (1 - confidence) / 2
        low, median, high = np.nanquantile(measures, [tail, 0.5, 1 - tail]).tolist()
        return api.Estimate(median, low, high)


@dataclass(frozen=True, kw_only=True)
class FinalPredictionError(api.Criterion):
    """Akaike's final prediction error

    RSS/N · (N + W)/(N − W), for N rows and W effective parameters.
    """

    def score(self, fit: api.FitSummary, context: api.CriterionContext) -> float:
        if fit.dof is None:
            raise api.NotApplicable("the family does not count its parameters")
        if fit.classes or fit.dof >= fit.rows:
            raise api.NotApplicable("it needs a regression with fewer parameters than rows")
        return fit.training_error * (fit.rows + fit.dof) / (fit.rows - fit.dof)


@dataclass(frozen=True, kw_only=True)
class Pinball(api.Metric):
    """Pinball loss, for when too low and too high cost differently"""

    tasks = ("regression",)

    level: float = api.option(0.9, above=0, below=1, help="The weight of an error that is too low")

    def losses(self, predictions: api.Predictions) -> api.Floats:
        errors = predictions.truth - predictions.values
        return np.asarray(np.maximum(self.level * errors, (self.level - 1) * errors))


@dataclass(frozen=True, kw_only=True)
class Money(api.Metric):
    """Absolute error, times what is at stake in each row"""

    tasks = ("regression",)

    stake: str = api.option("stake", column="numbers", help="What a unit of error costs")

    def losses(self, predictions: api.Predictions) -> api.Floats:
        assert predictions.info is not None
        errors = np.abs(predictions.truth - predictions.values)
        return np.asarray(errors * predictions.info.columns[self.stake])


@dataclass(frozen=True, kw_only=True)
class Winsorise(api.Step):
    """Holds each number between two of its training quantiles"""

    share: float = api.option(0.01, minimum=0, below=0.5, help="Share of the rows in each tail")

    def traits(self) -> api.StepTraits:
        return api.StepTraits(supervised=False)  # It ignores the target, so criteria still apply.

    def fit(self, rows: api.Rows) -> api.FittedStep:
        lowest, highest = np.quantile(rows.x, [self.share, 1 - self.share], axis=0)
        is_number = rows.columns.is_number
        return Limits(np.where(is_number, lowest, 0), np.where(is_number, highest, 1))


@dataclass(frozen=True)
class Limits(api.FittedStep):
    lowest: api.Floats
    highest: api.Floats

    def transform(self, x: api.Floats) -> api.Floats:
        return np.clip(x, self.lowest, self.highest)


@dataclass(frozen=True, kw_only=True)
class WithinTolerance(api.Diagnostic):
    """How often is a prediction close enough?"""

    title = "Within tolerance"
    tasks = ("regression",)

    def diagnose(self, context: api.DiagnosticContext) -> api.Finding:
        predictions = context.held_out.predictions
        errors = np.abs(predictions.values - predictions.truth)
        rows = [
            {"tolerance": float(np.quantile(errors, share)), "share": share}
            for share in (0.5, 0.8, 0.9, 0.95)
        ]
        return api.Finding(
            summary=f"Nine predictions in ten are within {rows[2]['tolerance']:.3g}.",
            rows=rows,
            notes=[context.source_note],
            chart=api.Chart(x="tolerance", y=("share",)),
        )


@dataclass(frozen=True, kw_only=True)
class Subagging(api.Ensemble):
    """The mean of fits on subsamples drawn without replacement"""

    default_base = "tree"

    size: int = api.option(10, minimum=1, simpler="lower", help="Members")
    share: float = api.option(0.5, above=0, maximum=1, help="Share of the rows for each member")

    def fit(self, rows: api.Rows) -> api.Model:
        rng = np.random.default_rng(rows.seed)
        origins = np.unique(rows.origin)  # Copies of a row, and rows of a group, stay together.
        members = []
        for _ in range(self.size):
            drawn = rng.choice(origins, math.ceil(self.share * len(origins)), replace=False)
            part = replace(rows.take(np.isin(rows.origin, drawn)), seed=int(rng.integers(2**31)))
            members.append(api.fit_model(self.base, part))
        return Average(members)


@dataclass(frozen=True)
class Average(api.Model):
    members: Sequence[api.Model]

    def predict(self, x: api.Floats) -> api.Floats:
        return np.asarray(np.mean([member.predict(x) for member in self.members], axis=0))


@dataclass(frozen=True, kw_only=True)
class Kernel(api.Family):
    """A mean of the training rows, weighted by a Gaussian kernel"""

    width: float = api.option(
        1.0, above=0, grid="log(0.25,4,9)", simpler="higher", help="In standard deviations"
    )

    def traits(self) -> api.Traits:
        return api.Traits(tasks=("regression",), weights=True)

    def fit(self, rows: api.Rows) -> api.Model:
        return KernelModel(rows, self.width)

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: api.Rows) -> api.GridModel:
        return KernelModels(rows, [candidate.width for candidate in grid])


def squared_distances(rows: api.Rows, x: api.Floats) -> api.Floats:
    """(rows of x, training rows), less each row's smallest, so that no kernel sums to 0."""
    scaling = api.Scaling.of(rows.x, rows.weights)
    asked, known = scaling.apply(x), scaling.apply(rows.x)
    distances = np.square(known).sum(axis=1) - 2 * asked @ known.T
    return np.asarray(distances - distances.min(axis=1, keepdims=True))


def smooth(rows: api.Rows, distances: api.Floats, width: float) -> api.Floats:
    return api.weighted_mean(rows.y, rows.weights * np.exp(-distances / (2 * width**2)))


@dataclass(frozen=True)
class KernelModel(api.Model):
    rows: api.Rows
    width: float

    def predict(self, x: api.Floats) -> api.Floats:
        return smooth(self.rows, squared_distances(self.rows, x), self.width)


@dataclass(frozen=True)
class KernelModels(api.GridModel):
    rows: api.Rows
    widths: Sequence[float]

    def predict(self, x: api.Floats) -> api.Floats:
        distances = squared_distances(self.rows, x)  # Once, for every width.
        return np.stack([smooth(self.rows, distances, width) for width in self.widths])


@dataclass(frozen=True, kw_only=True)
class ShrunkenMean(api.Family):
    """The mean of the target, shrunk towards zero"""

    prior: float = api.option(0.0, minimum=0, grid="0,1,10", help="Imaginary rows of value 0")

    def traits(self) -> api.Traits:
        return api.Traits(tasks=("regression",))

    def fit(self, rows: api.Rows) -> api.Model:
        return Constant(float(rows.y.sum() / (len(rows) + self.prior)))

    @classmethod
    def predict_splits(cls, grid: Sequence[Self], block: api.Block) -> Iterator[api.Floats]:
        total, priors = block.y.sum(), np.array([candidate.prior for candidate in grid])
        for place, split in enumerate(block.splits):
            if split.train is None and split.test is not None and len(split.test) == 1:
                means = (total - block.y[split.test]) / (len(block.y) - 1 + priors)
                yield np.tile(means[:, np.newaxis], len(block.asked(place)))
            else:
                yield api.refit(grid, block, place)


@dataclass(frozen=True)
class Constant(api.Model):
    value: float

    def predict(self, x: api.Floats) -> api.Floats:
        return np.full(len(x), self.value)


@api.hookimpl
def tui_eval_register(registry: api.Registry) -> None:
    registry.require_api(3)
    registry.add_evaluator("acme.median-oob", MedianOutOfBag)
    registry.add_criterion("acme.fpe", FinalPredictionError)
    registry.add_metric("acme.pinball", Pinball)
    registry.add_metric("acme.money", Money)
    registry.add_step("acme.winsorise", Winsorise)
    registry.add_diagnostic("acme.tolerance", WithinTolerance)
    registry.add_ensemble("acme.subagging", Subagging)
    registry.add_family("acme.kernel", Kernel)
    registry.add_family("acme.mean", ShrunkenMean)
