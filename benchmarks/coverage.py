"""How often do the 95% intervals hold the true error of the model fitted on all rows?

    python benchmarks/coverage.py [--draws 400] [--seed 0] [--cache DIR] [--metric NAME]
                                  [--scenario NAME ...]

Prints the tables behind docs/reference/coverage.md. With --cache, a run that was stopped goes on
after the last cell that it finished; empty the folder when the code changes. --metric runs only the
cells that name that metric, and --scenario only those on that data.
"""

import argparse
import json
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import coverage_plugin
import numpy as np
from coverage_cells import CELLS, Cell
from coverage_scenarios import SCENARIOS
from coverage_tables import Key, print_tables

from tui_eval._core.study.study import Compute, Study
from tui_eval._core.support.seeds import derive_rng, derive_seed, fingerprint
from tui_eval._engine.final.refit import refit
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run
from tui_eval._host.loading import add_plugin, load_plugins

CATALOGUE = load_plugins()
add_plugin(CATALOGUE, lambda: coverage_plugin, "benchmarks")


def one_draw(cell: Cell, seed: int) -> Iterator[tuple[Key, list[float | None]]]:
    """Yields the true score, the estimate and its two ends. Cells of one scenario share data."""
    problem = SCENARIOS[cell.scenario](cell.rows, derive_rng(cell.scenario, cell.rows, seed))
    study = Study(
        models=cell.models,
        evaluators=cell.evaluators,
        metrics=cell.metrics,
        final=cell.final,
        seed=seed,
    )
    plan = make_plan(problem.dataset, study, CATALOGUE)
    result = run(plan, Compute(jobs=1))
    by_label = {row.label: row for row in result.candidates}
    reported = [(label, by_label[label], by_label[label].estimates) for label in cell.shown]
    if final := result.selected.final:
        estimates = {**result.winner.estimates, final.method: final.metrics}
        reported.append((cell.winner, result.winner, estimates))
    metrics = [metric.instance for metric in plan.metrics.values()]
    for learner, row, estimates in reported:
        truths = problem.true_scores(refit(plan, row), metrics)
        for metric, truth in zip(plan.metrics, truths, strict=True):
            for method, by_metric in estimates.items():
                found = by_metric[metric]
                key = Key(cell.scenario, cell.rows, learner, metric, method)
                yield key, [truth, found.value, found.low, found.high]


def simulate(cell: Cell, draws: int, seed: int, cache: Path | None) -> dict[Key, np.ndarray]:
    saved = cache and cache / f"{fingerprint(cell, draws, seed)}.json"
    outcomes = defaultdict(list)
    if saved and saved.exists():
        outcomes.update((Key(*key), each) for key, each in json.loads(saved.read_text()))
    else:
        started = time.process_time()
        for draw in range(draws):
            for key, outcome in one_draw(cell, derive_seed(seed, draw)):
                outcomes[key].append(outcome)
        seconds = time.process_time() - started
        print(f"{seconds:6.1f} s", cell.scenario, cell.rows, *cell.models, file=sys.stderr)
        if saved:
            saved.parent.mkdir(parents=True, exist_ok=True)
            unfinished = saved.with_suffix(".part")
            unfinished.write_text(json.dumps(list(outcomes.items())))
            unfinished.replace(saved)
    return {key: np.array(each, dtype=float) for key, each in outcomes.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--draws", type=int, default=400)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--metric")
    parser.add_argument("--scenario", action="append", choices=SCENARIOS)
    options = parser.parse_args()
    cells = [c for c in CELLS if options.metric in (None, *(m.split()[0] for m in c.metrics))]
    cells = [cell for cell in cells if cell.scenario in (options.scenario or SCENARIOS)]
    by_cell = {
        cell: simulate(cell, options.draws, options.seed, options.cache)
        for cell in sorted(cells, key=lambda cell: (cell.rows != 100, cell.rows))
    }
    print_tables({key: draws for cell in cells for key, draws in by_cell[cell].items()})


if __name__ == "__main__":
    main()
