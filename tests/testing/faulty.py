"""Components with one fault each, and the sound ones that they are made from."""

import itertools
import threading
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from tui_eval import api

component = dataclass(frozen=True, kw_only=True)
REGRESSION = ("regression",)
FAULTS = {}
"""By class: the check that must catch it, and words from what that check says."""
_unseeded = np.random.default_rng(0)


def fails(check, words=""):
    def mark(cls):
        FAULTS[cls] = (check, words)
        return component(cls)

    return mark


@dataclass(frozen=True)
class Constant(api.Model):
    value: object
    dof: float | None = None

    def predict(self, x):
        return np.broadcast_to(self.value, (len(x), *np.shape(self.value)))

    def facts(self):
        return api.Facts(dof=self.dof)


@dataclass(frozen=True)
class Constants(api.GridModel):
    values: object

    def predict(self, x):
        return np.tile(np.reshape(self.values, (-1, 1)), len(x))


@component
class Mean(api.Family):
    shift: float = api.option(0.0, grid="0,1,2", help="Added to the mean")

    def traits(self):
        return api.Traits(tasks=REGRESSION, weights=True)

    def fit(self, rows):
        return Constant(np.average(rows.y, weights=rows.weights) + self.shift)


@fails("options", "at least 2")
class DefaultOutOfRange(Mean):
    depth: int = api.option(1, minimum=2, help="")


@fails("options", "1..x")
class MalformedGrid(Mean):
    depth: int = api.option(1, grid="1..x", help="")


@fails("input", "read-only")
class CentresInPlace(Mean):
    def fit(self, rows):
        x = rows.x
        x -= x.mean(axis=0)
        return super().fit(rows)


@fails("input", "wrote to rows")
class UnlocksItsRows(Mean):
    def fit(self, rows):
        rows.y.flags.writeable = True
        rows.y[0] += 1
        return super().fit(rows)


@fails("tasks", "not class codes")
class ClaimsClassification(Mean):
    def traits(self):
        return api.Traits()


@fails("tasks", "refused all")
class RefusesClassification(ClaimsClassification):
    def fit(self, rows):
        if rows.classes:
            raise ValueError("numbers only")
        return super().fit(rows)


@fails("tasks", "broadcast")
class BreaksOnCategories(Mean):
    def fit(self, rows):
        return Constant((rows.x * np.ones(3)).mean())


@fails("shape", "(8, 1), not (8,)")
class PredictsAColumn(Mean):
    def fit(self, rows):
        return Constant([rows.y.mean()])


class Foreign:
    def predict(self, x):
        return np.zeros(len(x))


@fails("shape", "Foreign, not an instance of Model")
class ReturnsAnotherLibrarysEstimator(Mean):
    def fit(self, rows):
        return Foreign()


@fails("shape", "NaN")
class PredictsNan(Mean):
    def fit(self, rows):
        return Constant(np.nan)


@fails("repeatable")
class IgnoresItsSeed(Mean):
    def fit(self, rows):
        return Constant(_unseeded.random())


@fails("pickle", "lock")
class HoldsALock(Mean):
    def __post_init__(self):
        object.__setattr__(self, "lock", threading.Lock())


@fails("model-pickle", "Local")
class LocalModel(Mean):
    def fit(self, rows):
        class Local(Constant):
            pass

        return Local(super().fit(rows).value)


class Recentring(Constant):
    def predict(self, x):
        return self.value + x[:, 0] - x[:, 0].mean()


@fails("leakage", "other rows asked")
class CentresOnTestRows(Mean):
    def fit(self, rows):
        return Recentring(super().fit(rows).value)


@fails("weights", "ignores them")
class IgnoresWeights(Mean):
    def fit(self, rows):
        return Constant(rows.y.mean())


@fails("weights", "repeated rows differ")
class SquaresWeights(Mean):
    def fit(self, rows):
        return Constant(np.average(rows.y, weights=rows.weights**2))


@fails("weights", "not whole")
class NeedsWholeWeights(Mean):
    def fit(self, rows):
        return Constant(rows.repeated().y.mean())


@fails("weights", "refitter")
class RefitterIgnoresWeights(Mean):
    def refitter(self, rows):
        return lambda weights, seed: self.fit(rows)


@fails("likelihood", "degrees of freedom")
class LikelihoodWithoutDof(Mean):
    def traits(self):
        return replace(super().traits(), likelihood=True)


@component
class Priors(api.Family):
    def traits(self):
        return api.Traits(tasks=("classification",), output="probabilities", likelihood=True)

    def fit(self, rows):
        return Constant(np.bincount(rows.y, minlength=rows.classes) / len(rows), dof=1)


@fails("shape", "three classes")
class SkipsAbsentClasses(Priors):
    def fit(self, rows):
        return Constant(np.unique(rows.y, return_counts=True)[1] / len(rows), dof=1)


@fails("probabilities", "class codes")
class PredictsLabels(Priors):
    def fit(self, rows):
        return Constant(np.bincount(rows.y).argmax(), dof=1)


@fails("probabilities", "not probabilities")
class PredictsCounts(Priors):
    def fit(self, rows):
        return Constant(np.bincount(rows.y, minlength=rows.classes), dof=1)


@fails("likelihood", "needs probabilities")
class LikelihoodOfLabels(PredictsLabels):
    def traits(self):
        return replace(super().traits(), output="labels")


@component
class FastMean(Mean):
    @classmethod
    def fit_grid(cls, grid, rows):
        return Constants([each.fit(rows).value for each in grid])

    @classmethod
    def predict_splits(cls, grid, block):
        for split in range(len(block)):
            mean = cls.mean(block, split)
            yield Constants([mean + each.shift for each in grid]).predict(block.asked(split))

    @classmethod
    def mean(cls, block, split):
        return np.average(block.y, weights=block.counts(split))


@fails("fit-grid", "predictions differ")
class SortsItsGrid(FastMean):
    @classmethod
    def fit_grid(cls, grid, rows):
        return super().fit_grid(sorted(grid, key=lambda each: each.shift), rows)


@fails("fit-grid", "dof is None from GridModel.facts")
class GridForgetsDof(FastMean):
    def fit(self, rows):
        return replace(super().fit(rows), dof=1)


@fails("leakage", "held-out rows changed the fit")
class TrainsOnAllRows(FastMean):
    @classmethod
    def mean(cls, block, split):
        return block.y.mean()


@fails("predict-splits", "Bootstrap")
class IgnoresRepeatedRows(FastMean):
    @classmethod
    def mean(cls, block, split):
        return block.y[block.counts(split) > 0].mean()


@fails("shape", "before the last split")
class StopsEarly(FastMean):
    @classmethod
    def predict_splits(cls, grid, block):
        return itertools.islice(super().predict_splits(grid, block), 1)


@fails("predict-splits", "with gaps")
class FillsGapsWithZero(FastMean):
    def fit(self, rows):
        return Constant(np.average(rows.x[:, 0], weights=rows.weights) + self.shift)

    @classmethod
    def mean(cls, block, split):
        return np.average(np.nan_to_num(block.x[:, 0]), weights=block.counts(split))


@fails("predict-splits", "categories")
class CountsAbsentLevels(FastMean):
    def fit(self, rows):
        return Constant(rows.x.shape[1] + self.shift)

    @classmethod
    def mean(cls, block, split):
        return block.x.shape[1]


@fails("pickle", "lock")
class LockedVariant(Mean):
    """Only an option other than the default shows the fault."""

    mode: Literal["plain", "locked"] = api.option("plain", help="")

    def __post_init__(self):
        if self.mode == "locked":
            object.__setattr__(self, "lock", threading.Lock())


@component
class OneMember(api.Ensemble):
    default_base = "linear"

    def fit(self, rows):
        return api.fit_model(self.base, rows)


@fails("tasks", "logistic, on a numeric target")
class OverstatesItsBase(OneMember):
    def traits(self):
        return api.Traits()


@component
class MeanOfFolds(api.SimpleEvaluator):
    def resampling(self):
        return api.KFold(3)

    def measure(self, fit, metric):
        return metric.score(fit.held_out)

    def summarise(self, measures, confidence):
        return api.Estimate(float(np.mean(measures)))


@dataclass(frozen=True)
class Halves(api.Resampling):
    flaw: str

    def draw(self, population, rng):
        units = (_unseeded if self.flaw == "unseeded" else rng).permutation(population.unit_count)
        test = population.rows_of(units[::2])
        if self.flaw == "overlap":
            return [api.Split(train=np.arange(len(population)), test=test)]
        return [api.Split(test=np.arange(len(test)) if self.flaw == "groups" else test)]

    def count(self, population):
        return 2 if self.flaw == "count" else 1


@fails("leakage", "row in both")
class TestsTrainingRows(MeanOfFolds):
    def resampling(self):
        return Halves("overlap")


@fails("leakage", "group in both")
class SplitsGroups(MeanOfFolds):
    def resampling(self):
        return Halves("groups")


@fails("leakage", "the class KFold")
class NamesAClass(MeanOfFolds):
    def resampling(self):
        return api.KFold


class Pairs(api.Resampling):
    def draw(self, population, rng):
        return [(np.arange(10), np.arange(10, 20))]


@fails("leakage", "tuple, not an instance of Split")
class DrawsTuples(MeanOfFolds):
    def resampling(self):
        return Pairs()


@fails("resampling", "same seed")
class DrawsUnseeded(MeanOfFolds):
    def resampling(self):
        return Halves("unseeded")


@fails("resampling", "count says 2")
class Miscounts(MeanOfFolds):
    def resampling(self):
        return Halves("count")


class Unequal(api.Resampling):
    def draw(self, population, rng):
        return api.KFold(3).draw(population, rng)


@fails("resampling", "not equal")
class CannotShare(MeanOfFolds):
    def resampling(self):
        return Unequal()


@fails("input", "read-only")
class SortsPredictions(MeanOfFolds):
    def measure(self, fit, metric):
        fit.held_out.values.sort()
        return 0.0


@fails("input", "read-only")
class SortsTheSplit(MeanOfFolds):
    def measure(self, fit, metric):
        fit.split.test.sort()
        return 0.0


@fails("shape", "ZeroDivisionError")
class Raises(MeanOfFolds):
    def summarise(self, measures, confidence):
        return api.Estimate(1 / 0)


@fails("shape", "one value per candidate")
class OneEstimateForAll(MeanOfFolds):
    def estimate(self, evidence):
        return api.Estimates(evidence.tallies().mean())


@fails("shape", "no finite answer")
class NeverAnswers(MeanOfFolds):
    def summarise(self, measures, confidence):
        return api.Estimate(None)


@fails("repeatable")
class Jitters(MeanOfFolds):
    def measure(self, fit, metric):
        return _unseeded.random()


@fails("alone")
class AveragesOverCandidates(MeanOfFolds):
    def tally(self, fit, metric):
        return metric.scores(fit.held_out).mean()


@fails("optimism", "nearest neighbour")
class ScoresAllRows(MeanOfFolds):
    uses_training_rows = True

    def measure(self, fit, metric):
        return metric.score(fit.all_rows)


@fails("shape", "NoneType")
class AssumesDof(api.Criterion):
    def score(self, fit, context):
        return fit.training_error + fit.dof


@fails("repeatable")
class RandomCriterion(api.Criterion):
    def score(self, fit, context):
        return _unseeded.random()


@fails("input", "read-only")
class ShiftsScores(api.Interval):
    def bounds(self, spread):
        scores = spread.scores
        scores -= 1
        return scores, scores + 2


@fails("shape", "one value per candidate")
class ScalarBounds(api.Interval):
    def bounds(self, spread):
        return 0.0, 1.0


@fails("confidence")
class FixedWidth(api.Interval):
    def bounds(self, spread):
        return spread.scores - 0.1, spread.scores + 0.1


@component
class Absolute(api.Metric):
    tasks = REGRESSION

    def losses(self, predictions):
        return np.abs(predictions.values - predictions.truth)


@fails("input", "read-only")
class SubtractsInPlace(Absolute):
    def losses(self, predictions):
        return np.subtract(predictions.values, predictions.truth, out=predictions.values)


@fails("shape", "scores returned")
class ScoresAllAtOnce(Absolute):
    def scores(self, predictions, weights=None):
        return self.losses(predictions).mean()


@fails("alone")
class ScalesByTheWorst(Absolute):
    def losses(self, predictions):
        return super().losses(predictions) / super().losses(predictions).max()


@fails("weights")
class UnweightedMetric(Absolute):
    def scores(self, predictions, weights=None):
        return super().scores(predictions, None if weights is None else np.ones_like(weights))


@fails("declarations", "a good model scores")
class WrongDirection(Absolute):
    higher_is_better = True


@fails("declarations", "not within")
class WrongRange(Absolute):
    highest = 1.0


@fails("declarations", "rate")
class NotARate(Absolute):
    rate = True


@fails("declarations", "inverse")
class NoInverse(Absolute):
    def from_loss(self, mean_loss):
        return np.sqrt(mean_loss)


@fails("declarations", "more than labels")
class NeedsProbabilities(api.Metric):
    tasks = ("classification",)

    def losses(self, predictions):
        return 1 - predictions.values[..., np.arange(len(predictions.truth)), predictions.truth]


@fails("input", "read-only")
class SortsLosses(api.Rule):
    def choose(self, standings):
        standings.losses.sort()
        return 0


@fails("shape", "it chose")
class ChoosesTheUnscored(api.Rule):
    def choose(self, standings):
        return int(standings.losses.argmax())


@fails("shape", "without declaring")
class HidesItsStandardError(api.Rule):
    def choose(self, standings):
        return standings.simplest(standings.within(standings.standard_error(standings.best())))


@fails("repeatable")
class DrawsLots(api.Rule):
    def choose(self, standings):
        return int(_unseeded.choice(np.flatnonzero(np.isfinite(standings.losses))))


@fails("input", "read-only")
class SortsValues(api.Statistic):
    def compute(self, values):
        values.sort(axis=-2)
        return values[..., 0, 0]


@fails("shape", "compute returned")
class OneValueForAll(api.Statistic):
    def compute(self, values):
        return values.mean()


@fails("alone")
class CentresOnAllSamples(api.Statistic):
    def compute(self, values):
        return np.abs(values[..., 0] - values.mean()).mean(axis=-1)


@dataclass(frozen=True)
class Shifted(api.FittedStep):
    by: object

    def transform(self, x):
        return x - (x.mean(axis=0) if self.by is None else self.by)


@component
class Centre(api.Step):
    def traits(self):
        return api.StepTraits(supervised=False)

    def fit(self, rows):
        return Shifted(rows.x.mean(axis=0))


@fails("leakage", "other rows")
class CentresTheRowsAskedAbout(Centre):
    def fit(self, rows):
        return Shifted(None)


@fails("coefficients", "equation and model differ")
class LeavesItsShiftOutOfTheEquation(Centre):
    def traits(self):
        return api.StepTraits(coefficients=True)


@fails("coefficients", "no LinearModel")
class HasNoEquation(Mean):
    def traits(self):
        return api.Traits(tasks=REGRESSION, coefficients=True)


@fails("unsupervised", "shuffling")
class ReadsTheTarget(Centre):
    def fit(self, rows):
        return Shifted(rows.y @ rows.x)


@component
class Bias(api.Diagnostic):
    """Is it too high?"""

    def diagnose(self, context):
        values = context.held_out.predictions.values
        return api.Finding(values={"mean": api.Estimate(values.mean())})


@fails("shape", "must be an Estimate")
class GivesBareNumbers(Bias):
    def diagnose(self, context):
        return api.Finding(values={"mean": 1.0})


@fails("repeatable")
class DrawsWithoutTheSeed(Bias):
    def diagnose(self, context):
        return api.Finding(rows=[{"draw": _unseeded.random()}])


@fails("awkward", "three classes")
class AssumesAPositiveClass(Bias):
    def diagnose(self, context):
        return api.Finding(summary=context.classes[context.positive] if context.classes else "")


@fails("question", "no docstring")
class AsksNothing(Bias):
    pass


@fails("sampling-weights", "weighting them does not")
class ClaimsSamplingWeights(Mean):
    sampling_weights = True

    def traits(self):
        return api.Traits(tasks=REGRESSION)

    def fit(self, rows):
        return Constant(rows.y.mean())


@fails("sampling-weights", "split 0 differs")
class RouteIgnoresSamplingWeights(FastMean):
    sampling_weights = True


@fails("sampling-weights", "weighting them does not")
class CentresWithoutSamplingWeights(api.Step):
    sampling_weights = True

    def fit(self, rows):
        return Centre().fit(replace(rows, weights=np.ones(len(rows))))


@fails("sampling-weights", "no_information_loss differs")
class GuessesWithoutSamplingWeights(Absolute):
    sampling_weights = True

    def no_information_loss(self, predictions):
        return np.abs(predictions.values[..., None] - predictions.truth).mean(axis=(-1, -2))


@fails("sampling-weights", "weighting them does not")
class TalliesWithoutSamplingWeights(MeanOfFolds):
    sampling_weights = True

    def measure(self, fit, metric):
        return float(metric.scores(fit.held_out))


@fails("sampling-weights", "weighting them does not")
class AveragesWithoutSamplingWeights(Bias):
    """Is it too high?"""

    sampling_weights = True


SOUND = (Bias, Centre, Mean, Priors, FastMean, OneMember, MeanOfFolds, Absolute)
