"""Time and peak memory of reading a long and a wide CSV file, beside `pandas.read_csv`.

python benchmarks/loading.py [long] [wide]
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
import pyarrow.csv
from threadpoolctl import threadpool_limits

from tui_eval._core.study.study import Study
from tui_eval._data.dataset.roles import build_dataset
from tui_eval._data.readers.formats import read_table

SHAPES = {"long": (1_000_000, 20), "wide": (200, 20_000)}
REPEATS = 3
STUDY = Study(target="y")


def write_file(path: Path, rows: int, columns: int) -> None:
    """Three columns of text and the rest numbers with six decimals. Every fourth has 2% gaps."""
    rng = np.random.default_rng(0)
    table = {}
    for i in range(columns - 1):
        values = (
            rng.choice(["north", "south", "east", "west"], rows)
            if i < 3
            else rng.normal(size=rows).round(6)
        )
        table[f"x{i}"] = pa.array(values, mask=rng.random(rows) < (0 if i % 4 else 0.02))
    table["y"] = rng.normal(size=rows).round(6)
    pyarrow.csv.write_csv(pa.table(table), path, pyarrow.csv.WriteOptions(quoting_style="none"))


def to_table(path: Path) -> None:
    read_table(str(path), STUDY)


def to_dataset(path: Path) -> None:
    build_dataset(read_table(str(path), STUDY), STUDY)


LOADERS = {
    "pandas.read_csv": pd.read_csv,
    "to typed columns": to_table,
    "to the checked matrix": to_dataset,
}


def measure(name: str, path: Path) -> tuple[float, int]:
    """Seconds of processor time on one thread, and the peak of memory in bytes."""
    pa.set_cpu_count(1)
    with threadpool_limits(1):
        before, start = psutil.Process().memory_info().rss, time.process_time()
        LOADERS[name](path)
        seconds = time.process_time() - start
    unit = 1 if sys.platform == "darwin" else 1024
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit - before


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def compare(rows: int, columns: int, path: Path) -> None:
    in_new_process(write_file, path, rows, columns)
    print(f"{rows:,} × {columns:,}, a file of {path.stat().st_size / 1e6:.0f} MB")
    rounds = [[in_new_process(measure, name, path) for name in LOADERS] for _ in range(REPEATS)]
    best = np.min(rounds, axis=0)
    for name, (seconds, peak) in zip(LOADERS, best, strict=True):
        print(f"  {name:22}{seconds:6.2f} s {seconds / best[0, 0]:5.2f}× {peak / 1e6:6.0f} MB")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for shape in sys.argv[1:] or SHAPES:
            compare(*SHAPES[shape], Path(folder, "data.csv"))
