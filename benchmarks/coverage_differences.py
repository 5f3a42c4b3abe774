"""How often does the 95% interval of a difference hold 0, for two models that are equally good?

    python benchmarks/coverage_differences.py [--draws 1000] [--seed 0] [--rare]

Prints the tables of differences and of AUC in docs/reference/coverage.md or, with --rare, that of
rare classes on test rows. The intervals are the engine's. The predictions are made here with NumPy,
so that a thousand draws take seconds.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from coverage_tables import print_table, with_width
from scipy.spatial.distance import cdist
from scipy.special import expit, ndtr, ndtri, softmax

from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.support.seeds import derive_rng
from tui_eval._engine.notices import Notices
from tui_eval._engine.scoring.differences import inflation_of_folds, paired_differences
from tui_eval._engine.scoring.estimates import evidence_from, pooled
from tui_eval._host.configured import Configured
from tui_eval._host.loading import load_plugins
from tui_eval._host.specs import build_method
from tui_eval.api import Floats, Interval, Ints, Metric, Predictions

CATALOGUE = load_plugins()
METRICS = ("mse", "error", "log-loss", "auc")
FOLDS = 10
OF_RARE = {
    "cost miss=20": "hall",
    **dict.fromkeys(("balanced-accuracy", "harmonic-mean", "precision", "f1"), "percentile"),
    "pr-auc": "percentile",
    "brier": "hall",
    "log-loss": "hall",
    "auc": "delong",
}
# Rows, the shares of the classes, how far each class's own score stands out, and rows to a group.
RARE_CASES = {
    "3% of 300": (300, (0.97, 0.03), 2.2, 1),
    "5% of 300": (300, (0.95, 0.05), 2.0, 1),
    "5% of 300, nearly flawless": (300, (0.95, 0.05), 3.2, 1),
    "5% of 300, weak": (300, (0.95, 0.05), 0.8, 1),
    "10% of 200": (200, (0.9, 0.1), 2.0, 1),
    "5% of 3,000": (3000, (0.95, 0.05), 2.0, 1),
    "10% of 600, in 60 groups": (600, (0.9, 0.1), 2.0, 10),
    "50% of 100": (100, (0.5, 0.5), 1.2, 1),
    "50% of 300": (300, (0.5, 0.5), 1.2, 1),
    "50% of 600, in 60 groups": (600, (0.5, 0.5), 1.2, 10),
    "Three classes, one 4% of 300": (300, (0.6, 0.36, 0.04), 2.2, 1),
    "Ten equal classes in 300": (300, (0.1,) * 10, 2.2, 1),
}
Learner = Callable[[Floats, Floats, Ints], Floats]
Draw = Callable[[np.random.Generator, bool], list[PredictionSet]]


def prediction_set(y: Floats, values: Floats, folds: Ints, groups: Ints | None) -> PredictionSet:
    """For classes, `y` is boolean and `values` are probabilities."""
    predictions = Predictions(truth=y, values=values)
    if y.dtype == bool:
        shares = np.c_[1 - values, values]
        predictions = Predictions(truth=y.astype(np.intp), values=shares, classes=2, positive=1)
    return PredictionSet(
        predictions=predictions,
        output="probabilities",
        source="data",
        positions=np.arange(len(y)),
        folds=folds,
        groups=groups,
    )


def two_columns(
    rows: int, groups: int | None, rng: np.random.Generator, classifies: bool, heavy: bool = False
) -> list[PredictionSet]:
    """Each is the signal plus noise of its own. A group's rows share half of every variance."""
    terms = rng.standard_t(3, (4, rows)) if heavy else rng.normal(size=(4, rows))
    units = groups and np.arange(rows) * groups // rows
    if groups:
        terms = (terms + rng.normal(size=(4, groups))[:, units]) / np.sqrt(2)
    signal, noise, *own = terms
    y, columns = signal + noise, signal + 0.7 * np.array(own)
    if classifies:
        y, columns = y > 0.5, expit(columns - 0.5)
    return [prediction_set(y, column, np.zeros(rows, np.intp), units) for column in columns]


def linear(x: Floats, y: Floats, folds: Ints) -> Floats:
    x, trains = np.c_[np.ones(len(x)), x], folds != np.arange(FOLDS)[:, np.newaxis]
    weighted = trains[:, np.newaxis] * x.T
    slopes = np.linalg.solve(weighted @ x, weighted @ y[:, np.newaxis])[..., 0]
    return np.vecdot(x, slopes[folds])


def knn(x: Floats, y: Floats, folds: Ints) -> Floats:
    distances = np.where(folds[:, np.newaxis] == folds, np.inf, cdist(x, x))
    return y[distances.argpartition(10)[:, :10]].mean(axis=1)


def two_sets_of_columns(
    learner: Learner, slope: float, rng: np.random.Generator, classifies: bool
) -> list[PredictionSet]:
    """300 rows. The target depends alike on two sets of three columns, and a model sees one."""
    x = rng.normal(size=(2, 300, 3))
    y = slope * x.sum(axis=(0, 2)) + rng.normal(size=300)
    y = y > 0 if classifies else y
    folds = np.argsort(np.lexsort((rng.random(300), y > 0))) % FOLDS
    predicted = np.array([learner(columns, y.astype(float), folds) for columns in x])
    predicted = predicted.clip(0.02, 0.98) if classifies else predicted
    return [prediction_set(y, values, folds, None) for values in predicted]


def holds_zero(title: str, draw: Draw, draws: int, seed: int) -> Iterator[str]:
    yield title
    metrics = [build_method(name, "metric", CATALOGUE).instance for name in METRICS]
    held = np.zeros(len(metrics))
    for number in range(draws):
        rng = derive_rng(title, seed, number)
        of_numbers, of_classes = draw(rng, False), draw(rng, True)
        for place, metric in enumerate(metrics):
            pair = of_classes if "classification" in metric.tasks else of_numbers
            one, other = (pooled(each, metric) for each in pair)
            inflation = inflation_of_folds(metric) if len(one.split_set) > 1 else 1
            (found,) = paired_differences(one, other, tail=0.025, inflation=inflation)
            held[place] += found.low <= 0 <= found.high
    yield from (f"{100 * share:.1f}" for share in held / draws)


def auc_coverage(positives: int, negatives: int, sites: int, area: float, draws: int) -> str:
    """Binormal scores. Each site is one fold, whose scores are shifted by its own amount."""
    metric = build_method("auc", "metric", CATALOGUE).instance
    interval, rows, held = build_method("delong", "interval", CATALOGUE), positives + negatives, 0
    y, site = np.arange(rows) < positives, np.arange(rows) % sites
    for number in range(draws):
        rng = derive_rng(positives, negatives, sites, area, number)
        scores = y * np.sqrt(2) * ndtri(area) + rng.normal(size=rows) + rng.normal(size=sites)[site]
        held_out = prediction_set(y, ndtr(scores / 4), site, site if sites > 1 else None)
        low, high = ends(held_out, metric, interval)
        held += low <= area <= high
    return f"{100 * held / draws:.1f}"


def ends(held_out: PredictionSet, metric: Metric, interval: Configured[Interval]) -> Floats:
    bounds = evidence_from(held_out, metric, interval, 0.95, Notices()).bounds()
    return np.ravel(bounds).clip(*metric.limits(held_out.predictions.classes))


def classified(
    rows: int, shares: tuple[float, ...], lead: float, size: int, rng: np.random.Generator
) -> PredictionSet:
    """Calibrated probabilities, called as if the classes were equally common.

    A group's rows share half the variance of the noise, and of what decides their class.
    """
    classes, groups = len(shares), np.arange(rows) // size
    own, shared = rng.normal(size=(2, rows, classes + 1))
    terms = (own + shared[groups]) / np.sqrt(2)
    y = np.cumsum(shares)[:-1].searchsorted(ndtr(terms[:, 0]))
    evidence = 2 * lead * (lead * np.eye(classes)[y] + terms[:, 1:] / np.sqrt(2))
    predictions = Predictions(truth=y, values=softmax(evidence, axis=1), classes=classes)
    if classes == 2:
        values, threshold = softmax(evidence + np.log(shares), axis=1), np.array(shares[1])
        predictions = replace(predictions, values=values, positive=1, threshold=threshold)
    blank = prediction_set(terms[:, 0], y, np.zeros(rows, np.intp), groups if size > 1 else None)
    return replace(blank, predictions=predictions)


def rare_coverage(title: str, draws: int, seed: int) -> Iterator[str]:
    """Coverage and mean width, among the draws that hold every class."""
    yield title
    rows, shares, lead, size = RARE_CASES[title]
    many = classified(1_000_000, shares, lead, 1, derive_rng(title)).predictions
    drawn = (classified(rows, shares, lead, size, derive_rng(title, seed, n)) for n in range(draws))
    samples = [each for each in drawn if len(np.unique(each.predictions.truth)) == len(shares)]
    for name, method in OF_RARE.items():
        if len(shares) > 2 and name in ("cost miss=20", "brier", "log-loss"):
            yield ""
            continue
        metric = build_method(name, "metric", CATALOGUE).instance
        interval, truth = build_method(method, "interval", CATALOGUE), metric.score(many)
        found = [[truth, np.nan, *ends(each, metric, interval)] for each in samples]
        yield with_width(np.array(found))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--draws", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rare", action="store_true")
    options = parser.parse_args()
    if options.rare:
        found = (list(rare_coverage(title, options.draws, options.seed)) for title in RARE_CASES)
        print_table("Rare classes", ("Positives", *(f"`{name}`" for name in OF_RARE)), found)
        return
    cases: list[tuple[str, Draw]] = [
        ("Two columns, 100 rows", partial(two_columns, 100, None)),
        ("Two columns, 500 rows", partial(two_columns, 500, None)),
        ("Two columns, 25 groups of 20 rows", partial(two_columns, 500, 25)),
        ("Two columns, 40 rows, heavy tails", partial(two_columns, 40, None, heavy=True)),
        ("Two columns, 500 rows, heavy tails", partial(two_columns, 500, None, heavy=True)),
    ]
    for name, learner in (("linear", linear), ("knn k=10", knn)):
        for strength, slope in (("a signal", 0.5), ("no signal", 0)):
            draw = partial(two_sets_of_columns, learner, slope)
            cases.append((f"`{name}`, 10 folds, {strength}", draw))
    rows = (list(holds_zero(*case, options.draws, options.seed)) for case in cases)
    print_table("Differences", ("Case", *METRICS), rows)
    areas, sizes = (0.6, 0.8, 0.95), ((10, 190, 1), (30, 270, 1), (50, 50, 1), (100, 200, 10))
    print_table(
        "AUC",
        ("Positives", "Negatives", "Sites", *(f"AUC {area}" for area in areas)),
        ([*map(str, n), *(auc_coverage(*n, area, options.draws) for area in areas)] for n in sizes),
    )


if __name__ == "__main__":
    main()
