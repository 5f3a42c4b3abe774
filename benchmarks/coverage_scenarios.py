"""Generated problems in which any fitted model's true error is known."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.signal import lfilter
from scipy.special import expit, logit, ndtr

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.models.winner import FittedWinner
from tui_eval._core.scores.row_info import RowInfo
from tui_eval.api import Floats, Metric

NEW_ROWS = 4000
SLOPES = np.array([1.0, 0.7, 0.5, 0.0, 0.0])
GROUP_SIZE = 5
MEMORY = 0.7


@dataclass(frozen=True, eq=False)
class Problem:
    dataset: Dataset
    new_x: Floats
    expected: Floats
    """At each new row: the mean of y, or the probability of the positive class."""

    def true_scores(self, model: FittedWinner, metrics: Iterable[Metric]) -> list[float]:
        """Each new row is scored with both its outcomes, weighted, so that few are enough.

        For a number they are the mean ± 1, which is exact for squared error and noise variance 1.
        """
        if self.dataset.classes:
            truth = np.repeat([0, 1], len(self.expected))
            weights = np.concatenate([1 - self.expected, self.expected])
        else:
            truth, weights = np.concatenate([self.expected - 1, self.expected + 1]), None
        twice = model.predict(self.new_x).on_rows(np.tile(np.arange(len(self.expected)), 2))
        return [float(metric.scores(replace(twice, truth=truth), weights)) for metric in metrics]


def _dataset(x: Floats, y: Floats) -> Dataset:
    features = tuple(Feature(f"x{column}") for column in range(x.shape[1]))
    dataset = Dataset(
        x=x, y=y, features=features, target="y", info=RowInfo(positions=np.arange(len(y)))
    )
    if y.dtype == bool:
        return replace(dataset, y=y.astype(np.intp), classes=("no", "yes"), positive=1)
    return dataset


def _features(rows: int, rng: np.random.Generator) -> Floats:
    return rng.normal(size=(rows, len(SLOPES)))


def _regression(x: Floats, noise: Floats, rng: np.random.Generator) -> Problem:
    new_x = _features(NEW_ROWS, rng)
    return Problem(_dataset(x, x @ SLOPES + noise), new_x, new_x @ SLOPES)


def gaussian(rows: int, rng: np.random.Generator) -> Problem:
    return _regression(_features(rows, rng), rng.normal(size=rows), rng)


def heavy_tailed(rows: int, rng: np.random.Generator) -> Problem:
    """Student's t on 3 degrees of freedom, whose squares have no variance."""
    return _regression(_features(rows, rng), rng.standard_t(3, rows) / np.sqrt(3), rng)


def grouped(rows: int, rng: np.random.Generator, size: int = GROUP_SIZE) -> Problem:
    """A group's rows share half the variance of each feature and of the noise."""
    groups = np.arange(rows) // size
    own, shared = rng.normal(size=(2, rows, len(SLOPES) + 1))
    mixed = (own + shared[groups]) / np.sqrt(2)
    problem = _regression(mixed[:, 1:], mixed[:, 0], rng)
    info = replace(problem.dataset.info, groups=groups)
    return replace(problem, dataset=replace(problem.dataset, info=info))


def grouped_classes(rows: int, rng: np.random.Generator) -> Problem:
    """The sign of the grouped target."""
    numeric = grouped(rows, rng)
    dataset = replace(_dataset(numeric.dataset.x, numeric.dataset.y > 0), info=numeric.dataset.info)
    return Problem(dataset, numeric.new_x, ndtr(numeric.expected))


def serial(rows: int, rng: np.random.Generator) -> Problem:
    """Features and noise are stationary AR(1) series. New rows come from the distant future."""
    shocks = rng.normal(size=(rows, len(SLOPES) + 1))
    shocks[1:] *= np.sqrt(1 - MEMORY**2)
    series = lfilter([1], [1, -MEMORY], shocks, axis=0)
    return _regression(series[:, 1:], series[:, 0], rng)


def two_classes(
    distance: float, rows: int, rng: np.random.Generator, share: float = 0.5
) -> Problem:
    """Two Gaussian clouds. If they are equally likely, the best error is Φ(−distance/2)."""
    centre = SLOPES / np.linalg.norm(SLOPES) * distance / 2
    positive = rng.random(rows + NEW_ROWS) < share
    x = _features(len(positive), rng) + np.where(positive[:, np.newaxis], centre, -centre)
    expected = expit(2 * x[rows:] @ centre + logit(share))
    return Problem(_dataset(x[:rows], positive[:rows]), x[rows:], expected)


def coin_flips(rows: int, rng: np.random.Generator) -> Problem:
    """100 features that say nothing of the class, so that every model errs half the time."""
    x = rng.normal(size=(rows, 100))
    return Problem(_dataset(x, rng.random(rows) < 0.5), x[:1], np.array([0.5]))


SCENARIOS: dict[str, Callable[[int, np.random.Generator], Problem]] = {
    "Gaussian noise": gaussian,
    "Heavy tails": heavy_tailed,
    "20% errors": partial(two_classes, 1.8),
    "2% errors": partial(two_classes, 4.3),
    "5% positives": partial(two_classes, 3.5, share=0.05),
    "50% positives": partial(two_classes, 1.8),
    "Groups": grouped,
    "Groups of 20": partial(grouped, size=20),
    "Groups, classes": grouped_classes,
    "Time order": serial,
    "Coin flips": coin_flips,
}
