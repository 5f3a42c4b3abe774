"""How long does the lesson's contest of methods take, and what does it find?

    python benchmarks/lesson.py [SOURCE] [--samples 200] [--jobs N]

It times what follows enter in the app's Contest view, the start of the workers included.
"""

import argparse
import os
import time
from functools import partial

from tui_eval._core.study.study import Compute, Study
from tui_eval._data.readers.square_wave import wave_named
from tui_eval._engine.explore.contest import SAMPLES, contest_plan, hold_contest
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run
from tui_eval._host.loading import load_plugins


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("source", nargs="?", default="demo:square-wave")
    parser.add_argument("--samples", type=int, default=SAMPLES)
    parser.add_argument("--jobs", type=int)
    options, catalogue = parser.parse_args(), load_plugins()
    plan = make_plan(wave_named(options.source).dataset(), Study(), catalogue)
    run_here = partial(run, compute=Compute(jobs=1))
    run_here(plan)
    started, used = time.perf_counter(), sum(os.times()[:4])
    widened = contest_plan(plan, catalogue, run_here)
    *_, contest = hold_contest(widened, Compute(jobs=options.jobs), lambda: False, options.samples)
    seconds, processor = time.perf_counter() - started, sum(os.times()[:4]) - used
    print("| Method | True error | Bias | Spread | Holds | Fits |\n|---|--:|--:|--:|--:|--:|")
    for each in contest.methods:
        figures = (each.true_error, each.bias, each.spread, each.coverage)
        cells = " | ".join("" if figure is None else f"{figure:.3f}" for figure in figures)
        print(f"| `{each.method}` | {cells} | {each.fits:,} |")
    print(f"| The best candidate | {contest.lowest:.3f} | | | | |")
    print(f"\n{contest.samples} samples in {seconds:.1f} s ({processor:.1f} s of processor time)")


if __name__ == "__main__":
    main()
