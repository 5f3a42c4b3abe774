"""Which way of choosing a spline's penalty comes closest to a known square wave?

    python benchmarks/square_wave.py [--draws 150]

Prints the tables behind docs/reference/coverage.md. An error "to f" leaves out the noise variance.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.study.study import Compute, Study
from tui_eval._data.readers.square_wave import NUMBERS
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run
from tui_eval._host.loading import load_plugins
from tui_eval.api import Split

CATALOGUE = load_plugins()
BOOTSTRAPS = tuple(f"bootstrap-{kind}" for kind in ("direct", "optimism", "oob", "632", "632plus"))
EVALUATORS = ("kfold", "loo", "holdout", "resubstitution", *BOOTSTRAPS)
CRITERIA = ("cp", "bic-mse", "aic", "aicc", "bic", "gcv")
SAMPLES = (10, 50, 200, 1000, 5000)
SAMPLES_DRAWS = 30
SPLIT, FOLDS = "40 rows to train, 40 to select", "80 rows, 10-fold, penalty=second"

Choice = tuple[float, float, float]
"""The chosen ν, the score that chose it, and its error to f."""


def study(
    wave: Dataset,
    seed: int,
    evaluators: tuple[str, ...],
    *,
    criteria: tuple[str, ...] = (),
    penalty: str = "second",
    splits: list[Split] | None = None,
) -> Result:
    described = Study(
        models=(f"{wave.suggested_models[0]} penalty={penalty}",),
        evaluators=evaluators,
        criteria=criteria,
        final="none",
        seed=seed,
    )
    return run(make_plan(wave, described, CATALOGUE, splits=splits), Compute(jobs=1))


def to_f(row: CandidateResult, wave: Dataset) -> float:
    return row.true_error - wave.truth.noise_variance


def choice(result: Result, method: str, wave: Dataset) -> Choice:
    row = result.candidates[result.picks[method]]
    return row.params["nu"], row.estimate(method, "mse").value, to_f(row, wave)


def lecture(wave: Dataset, seed: int) -> Iterator[tuple[str, Choice]]:
    """As in the lecture, the split's winner stays fitted on its 40 rows."""
    split = study(wave, seed, ("holdout",), splits=[Split(test=np.arange(40, 80))])
    nu, score, _ = choice(split, "holdout", wave)
    halved = study(wave.take(np.arange(40)), seed, ("resubstitution",))
    yield SPLIT, (nu, score, to_f(halved.candidates[split.winner.index], wave))
    for penalty in ("second", "first", "weights"):
        result = study(wave, seed, ("kfold",), penalty=penalty)
        yield f"80 rows, 10-fold, penalty={penalty}", choice(result, "kfold", wave)


def every_method(wave: Dataset, seed: int) -> Iterator[tuple[str, Choice]]:
    result = study(wave, seed, EVALUATORS, criteria=CRITERIA)
    for method in (*EVALUATORS, *CRITERIA):
        yield f"`{method}`", choice(result, method, wave)
    best = min(result.candidates, key=lambda row: row.true_error)
    yield "the best ν, knowing f", (best.params["nu"], best.true_error, to_f(best, wave))


def more_samples(wave: Dataset, seed: int) -> Iterator[tuple[str, Choice]]:
    for samples in SAMPLES:
        result = study(wave, seed, (f"bootstrap-632plus samples={samples}",))
        yield f"{samples:,} samples", choice(result, "bootstrap-632plus", wave)


def repeat(experiment, draws: int) -> dict[str, np.ndarray]:
    choices = defaultdict(list)
    for seed in range(1, draws + 1):
        x, y = NUMBERS.draw(NUMBERS.rows, seed)
        for name, chosen in experiment(replace(NUMBERS.dataset(), x=x, y=y), seed):
            choices[name].append(chosen)
    return {name: np.array(each) for name, each in choices.items()}


def print_table(title: str, choices: dict[str, np.ndarray]) -> None:
    print(f"\n| {title} | ν | Its score | Error to f | 90th percentile |\n|---|--:|--:|--:|--:|")
    for name, each in choices.items():
        nu, score, error = np.median(each, axis=0)
        worst = np.quantile(each[:, 2], 0.9)
        print(f"| {name} | {nu:.1e} | {score:.3f} | {error:.3f} | {worst:.3f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--draws", type=int, default=150)
    draws = parser.parse_args().draws
    choices = repeat(lecture, draws)
    print_table("Experiment", choices)
    wins = np.mean(choices[FOLDS][:, 2] < choices[SPLIT][:, 2])
    print(f"\nCross-validating 80 rows beats the 40 + 40 split in {wins:.0%} of the draws.")
    print_table("Chosen by", repeat(every_method, draws))
    print_table("`bootstrap-632plus` with", repeat(more_samples, min(draws, SAMPLES_DRAWS)))


if __name__ == "__main__":
    main()
