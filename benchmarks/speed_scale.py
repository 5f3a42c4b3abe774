"""Growth, memory, workers, and the whole command."""

import os
import resource
import subprocess
import sys
import sysconfig
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from loading import in_new_process, write_file
from speed_timing import Row, duration, table_for, timed
from speed_workloads import classes, numbers

COLUMNS = ("Measure", "Figure")
RIDGE = "ridge alpha=log(1e-2,1e5,50)"
LEAPS_SECONDS = 0.008
"""R's leaps on the 263 × 19 Hitters data."""


def growth() -> Iterator[Row]:
    studies = {
        "rows: ridge, 10-fold, 20,000 × 50": lambda times: (
            numbers(20_000 * times, 50),
            RIDGE,
            "kfold",
        ),
        "rows: ridge, leave-one-out, 2,000 × 20": lambda times: (
            numbers(2_000 * times, 20),
            RIDGE,
            "loo",
        ),
        "rows: logistic, 10-fold, 5,000 × 50": lambda times: (
            classes(5_000 * times, 50),
            "logistic c=log(1e-4,1e4,20)",
            "kfold",
        ),
        "splits: ridge, 500 bootstrap samples, 1,000 × 20": lambda times: (
            numbers(1_000, 20),
            RIDGE,
            f"bootstrap-632 samples={500 * times}",
        ),
        "candidates: ridge, 10-fold, 5,000 × 50, 250 alphas": lambda times: (
            numbers(5_000, 50),
            f"ridge alpha=log(1e-2,1e5,{250 * times})",
            "kfold",
        ),
    }
    for title, study in studies.items():
        small, large = (timed(partial(table_for, *study(times))) for times in (1, 10))
        figure = f"{large / small:.1f}× ({duration(small)} to {duration(large)})"
        yield Row([f"Ten times the {title}", figure], large <= 12 * small, "at most 12×")


def memory() -> Iterator[Row]:
    seconds, share = in_new_process(_million_rows)
    title = "Peak memory, data included: ridge, 10-fold, 1,000,000 × 50, 50 alphas"
    yield Row([title, f"{share:.2f}× the data, in {duration(seconds)}"], share <= 3, "at most 3×")


def _million_rows() -> tuple[float, float]:
    """The time, and the peak resident memory beyond that of the idle process, over the data's."""
    idle = psutil.Process().memory_info().rss
    data = numbers(1_000_000, 50)
    start = time.process_time()
    table_for(data, RIDGE, "kfold")
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    return time.process_time() - start, (peak - idle) / data[0].nbytes


def subset() -> Iterator[Row]:
    for columns, limit in ((19, 10 * LEAPS_SECONDS), (35, None)):
        study = (numbers(263, columns), f"subset size=1..{columns}", "resubstitution")
        seconds = timed(partial(table_for, *study))
        title = f"Best subset of every size, 263 × {columns}"
        target = f"at most {duration(limit)}" if limit else ""
        yield Row([title, duration(seconds)], seconds <= limit if limit else None, target)


def workers() -> Iterator[Row]:
    model = "sklearn:sklearn.svm.SVC C=log(1e-1,1e2,8)"
    study = (classes(3_500, 20), model, "kfold")
    one, two = (timed(partial(table_for, *study, jobs=jobs), time.perf_counter) for jobs in (1, 2))
    figure = f"{one / two:.2f}× ({duration(one)} to {duration(two)})"
    title = "Two workers against one, start-up included: 88 SVC fits, 3,500 × 20"
    yield Row([title, figure], one >= 1.6 * two, "at least 1.6×")


def command() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        write_file(path, 20_000, 50)
        program = Path(sysconfig.get_path("scripts"), "tui-eval")
        words = [program, "run", path, "--target", "y", "--model", RIDGE, "--jobs", "1", "--json"]
        launch = partial(subprocess.run, words, check=True, capture_output=True)
        seconds = timed(launch, lambda: os.times().children_user + os.times().children_system)
    title = (
        "The whole command, final estimate included: a CSV of 20,000 × 50 with text "
        "columns and gaps, ridge, 10-fold, 50 alphas"
    )
    yield Row([title, duration(seconds)], None)


MEASURES = {measure.__name__: measure for measure in (growth, memory, subset, workers, command)}
