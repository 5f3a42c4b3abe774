"""With sampling weights, does the final interval hold the population's error, and at what cost?

    python benchmarks/weights.py coverage [--draws N]
    python benchmarks/weights.py speed

Prints a Markdown table. The exit status is 1 if a target is missed.
"""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from speed_timing import CATALOGUE, Row, duration, plan_for, print_table, timed_in_turn
from speed_workloads import numbers
from threadpoolctl import threadpool_limits

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.scores.weights import scaled_weights
from tui_eval._core.study.study import Compute, Study
from tui_eval._engine.final.refit import refit
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run

LEAST_COVERAGE, MOST_TIME = 0.92, 1.5
POPULATION = 50_000
SLOPES = np.array([1.0, 0.7, 0.4, 0.0, 0.0])
STUDIES = {
    False: {"models": ("ridge alpha=0.1,10,100",), "metrics": ("mse", "mae", "r2")},
    True: {"models": ("logistic c=0.03,0.3,3",), "metrics": ("log-loss", "error", "auc")},
}


def sample(rng: np.random.Generator, rows: int, classifies: bool, link: float) -> Dataset:
    """Weights are log-normal with σ = 1. The noise grows as the weight to the power `link`."""
    x, weights = rng.standard_normal((rows, len(SLOPES))), rng.lognormal(size=rows)
    noise = rng.logistic(size=rows) / 2 if classifies else rng.standard_normal(rows)
    y = x @ SLOPES + noise * weights**link
    return Dataset(
        x=x,
        y=(y > 0.5).astype(np.intp) if classifies else y,
        features=tuple(Feature(f"x{column}") for column in range(len(SLOPES))),
        target="y",
        info=RowInfo(positions=np.arange(rows), weights=scaled_weights(weights)),
        classes=("a", "b") if classifies else (),
        positive=1 if classifies else None,
    )


def coverage(draws: int) -> Iterator[Row]:
    """The truth is the refitted winner's weighted score on a large fresh sample."""
    for rows, link, classifies in product((150, 600), (0.0, 0.25), STUDIES):
        rng = np.random.default_rng([rows, classifies, link > 0])
        population, covered, widths = sample(rng, POPULATION, classifies, link), [], []
        study = Study(**STUDIES[classifies], evaluators=("kfold folds=5",), diagnostics=("none",))
        for _ in range(draws):
            plan = make_plan(sample(rng, rows, classifies, link), study, CATALOGUE)
            result = run(plan, Compute(jobs=1))
            fresh = refit(plan, result.winner).predict(population.x)
            fresh = population.paired(np.s_[:], fresh.values, fresh.threshold)
            truth = np.array([metric.instance.score(fresh) for metric in plan.metrics.values()])
            low, high = np.array(
                [(e.low, e.high) for e in result.selected.final.metrics.values()]
            ).T
            covered.append((low <= truth) & (truth <= high))
            widths.append((high - low)[0] / truth[0])
        shares = dict(zip(study.metrics, np.mean(covered, axis=0), strict=True))
        found = ", ".join(f"{name} {share:.1%}" for name, share in shares.items())
        noise = "grows with the weight" if link else "the same for all"
        cells = (str(rows), noise, found, f"{np.median(widths):.2f}")
        yield Row(cells, min(shares.values()) >= LEAST_COVERAGE)


def speed() -> Iterator[Row]:
    for rows, columns, evaluator in (
        (20_000, 100, "kfold"),
        (2_000, 20, "loo"),
        (1_000, 20, "bootstrap-oob samples=1000"),
    ):
        plain = plan_for(numbers(rows, columns), "ridge alpha=log(1e-2,1e4,50)", evaluator)
        weights = scaled_weights(np.random.default_rng(0).lognormal(size=rows))
        dataset = replace(plain.dataset, info=replace(plain.dataset.info, weights=weights))
        plans = plain, replace(plain, dataset=dataset)
        without, with_ = timed_in_turn(
            *(partial(run, p, Compute(jobs=1)) for p in plans), seconds=4
        )
        title = f"Ridge, {evaluator}, {rows:,} × {columns}, 50 alphas"
        cells = (title, duration(without), duration(with_), f"{with_ / without:.2f}×")
        yield Row(cells, with_ / without <= MOST_TIME)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("part", choices=("coverage", "speed"))
    parser.add_argument("--draws", type=int, default=200)
    arguments = parser.parse_args()
    header, rows = ("Workload", "No weights", "Weighted", "Ratio"), speed()
    if arguments.part == "coverage":
        header, rows = (
            ("Rows", "Noise", "Coverage of 95% intervals", "Width"),
            coverage(arguments.draws),
        )
    with threadpool_limits(1):
        return print_table(header, rows)


if __name__ == "__main__":
    sys.exit(main())
