"""How often `tui-eval check` warns: of fresh rows from the training source, and of real changes.

    uv run python benchmarks/checking.py [--draws 200] [SCENARIO ...]

Each draw has its own training rows and new rows. Prints the table of
docs/reference/after-the-run.md.
"""

import argparse
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from tui_eval._core.study.study import Compute, Study
from tui_eval._data.readers.typed_formats import table_from_frame
from tui_eval._engine.run import run
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.loading import load_plugins
from tui_eval._workflow.predicting import fit_winner
from tui_eval._workflow.prepare import prepare
from tui_eval._workflow.saved_runs.checking import WORSE, check_winner
from tui_eval._workflow.shifting import SHIFTED

ROWS, NEW_ROWS = 300, 200
CHANGED_DRAWS = 40
Rng = np.random.Generator


def numbers(rng: Rng, rows: int, columns: int = 3) -> pd.DataFrame:
    frame = pd.DataFrame(rng.normal(size=(rows, columns))).add_prefix("x")
    frame["kind"] = rng.choice(list("abcde"), rows, p=[0.5, 0.3, 0.1, 0.07, 0.03])
    frame["count"] = np.where(rng.random(rows) < 0.1, np.nan, rng.poisson(0.7, rows))
    return frame.assign(signal=frame["x0"] + frame["x1"], noise=rng.normal(size=rows))


def heavy_tails(rng: Rng, rows: int) -> pd.DataFrame:
    skewed = {"x2": rng.lognormal(0, 1.5, rows), "x3": rng.standard_t(2, rows)}
    return numbers(rng, rows).assign(**skewed, noise=rng.standard_t(3, rows))


def groups(rng: Rng, rows: int) -> pd.DataFrame:
    """Ten rows of each subject share a column, half of another, and half of their noise."""
    frame, subject = numbers(rng, rows), np.arange(rows) // 10
    own = rng.normal(size=(3, rows))[:, subject]
    return frame.assign(
        subject=subject + rng.integers(10**9),
        x2=own[0],
        x3=frame["x2"] + own[1],
        noise=(frame["noise"] + own[2]) / 2**0.5,
    )


@dataclass(frozen=True)
class Scenario:
    draw: Callable[[Rng, int], pd.DataFrame]
    options: dict[str, Any] = field(default_factory=lambda: {"models": ("linear",)})
    has_classes: bool = False

    def sample(self, rng: Rng, rows: int, noise: float = 1, shift: float = 0) -> pd.DataFrame:
        frame = self.draw(rng, rows)
        y = frame.pop("signal") + noise * frame.pop("noise") + shift
        return frame.assign(x0=frame["x0"] + shift, y=y > 0.5 if self.has_classes else y)


SCENARIOS = {
    "numbers": Scenario(numbers),
    "heavy tails": Scenario(heavy_tails),
    "classes": Scenario(numbers, {"models": ("lda",), "metrics": ("log-loss",)}, True),
    "60 columns": Scenario(lambda rng, rows: numbers(rng, rows, 58)),
    "groups": Scenario(groups, {"models": ("linear",), "group": "subject"}),
}


def warnings_of(scenario: Scenario, draw: int, catalogue: Catalogue) -> Counter[str]:
    rng = np.random.default_rng(draw)
    study = Study(target="y", independent=True, diagnostics=("none",), **scenario.options)
    plan = prepare(study, catalogue, table_from_frame(scenario.sample(rng, ROWS), study))
    model = fit_winner(plan, run(plan, Compute(jobs=1)))

    def codes(**change: float) -> set[str]:
        table = table_from_frame(scenario.sample(rng, NEW_ROWS, **change), study)
        return {each.code for each in check_winner(model, plan.study, table, catalogue).warnings}

    found = Counter(codes())
    if draw < CHANGED_DRAWS:
        changed = codes(noise=2, shift=0.5)
        found.update(f"real {code}" for code in changed)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=list(SCENARIOS))
    parser.add_argument("--draws", type=int, default=200)
    options, catalogue = parser.parse_args(), load_plugins()
    print(f"| Rows | False `{WORSE}` | False `{SHIFTED}` | Finds the error | Finds the column |")
    print("|---|---|---|---|---|")
    for name in options.scenarios:
        draws = (warnings_of(SCENARIOS[name], draw, catalogue) for draw in range(options.draws))
        found, changed = sum(draws, Counter[str]()), min(options.draws, CHANGED_DRAWS)
        false = [f"{found[code] / options.draws:.1%}" for code in (WORSE, SHIFTED)]
        real = [f"{found[f'real {code}'] / changed:.0%}" for code in (WORSE, SHIFTED)]
        print(f"| {name} | {' | '.join([*false, *real])} |", flush=True)


if __name__ == "__main__":
    main()
