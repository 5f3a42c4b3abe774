"""Does the default run's final estimate stay honest where there is nothing to learn?

    python benchmarks/default_on_noise.py [ROWS ...] [--tables N]

Each table has 10 Gaussian columns and an independent Gaussian target, so a model's true squared
error is 1 plus the mean square of its predictions on new rows. The exit status is 1 if a target
is missed.
"""

import argparse
import sys
import warnings

import numpy as np
import pandas as pd
from speed_timing import Row, print_table

import tui_eval

COLUMNS = [f"x{place}" for place in range(10)]
NEW_ROWS = 2_000
LEAST_RATIO = {60: 0.92, 300: 0.965}
LEAST_COVERAGE = 0.92


def estimate_and_truth(rows: int, seed: int) -> tuple[float, float, float, float]:
    """The final estimate, its interval's two ends, and the saved winner's true error."""
    rng = np.random.default_rng([rows, seed])
    table = pd.DataFrame(rng.standard_normal((rows, len(COLUMNS) + 1)), columns=[*COLUMNS, "y"])
    new = pd.DataFrame(rng.standard_normal((NEW_ROWS, len(COLUMNS))), columns=COLUMNS)
    comparison = tui_eval.run(table, target="y", seed=seed, jobs=1, diagnostics="none")
    final = comparison.to_dict()["selected"]["final"]["metrics"]["mse"]
    with warnings.catch_warnings(action="ignore"):  # Of values beyond the training range.
        truth = 1 + np.mean(comparison.winner.predict(new) ** 2)
    return final["value"], final["low"], final["high"], truth


def measure(rows: int, tables: int) -> Row:
    found = [estimate_and_truth(rows, seed) for seed in range(tables)]
    value, low, high, truth = np.array(found).T
    ratio, covered = value.mean() / truth.mean(), np.mean((low <= truth) & (truth <= high))
    error = np.std(value - ratio * truth) / truth.mean() / np.sqrt(tables)
    met = ratio >= LEAST_RATIO.get(rows, 0) and covered >= LEAST_COVERAGE
    return Row([str(rows), f"{ratio:.3f} ± {error:.3f}", f"{covered:.1%}"], bool(met))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rows", nargs="*", type=int, metavar="ROWS", default=list(LEAST_RATIO))
    parser.add_argument("--tables", type=int, default=200)
    arguments = parser.parse_args()
    header = ("Rows", "Mean estimate over mean true error", "Its interval covers")
    return print_table(header, (measure(rows, arguments.tables) for rows in arguments.rows))


if __name__ == "__main__":
    sys.exit(main())
