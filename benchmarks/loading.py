"""Time and peak memory from a CSV file to a dataset, at one size and at ten times its rows.

python benchmarks/loading.py [ROWS]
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

from tui_eval._core.study import Study
from tui_eval._data.dataset.roles import build_dataset
from tui_eval._data.readers.formats import read_table

COLUMNS = 50


def write_file(path: Path, rows: int) -> None:
    """Numbers with six decimals, five columns of them with 2% gaps, and two text columns."""
    rng = np.random.default_rng(0)
    columns = {f"label{i}": rng.choice(["north", "south", "east"], rows) for i in range(2)}
    for i in range(COLUMNS - 2):
        gaps = rng.random(rows) < (0.02 if i < 5 else 0)
        columns[f"x{i}"] = pa.array(rng.normal(size=rows).round(6), mask=gaps)
    columns["y"] = rng.normal(size=rows).round(6)
    pyarrow.csv.write_csv(pa.table(columns), path)


def ours(path: Path) -> int:
    study = Study(target="y")
    return build_dataset(read_table(str(path), study), study).x.nbytes


def with_pandas(path: Path) -> int:
    features = pd.get_dummies(pd.read_csv(path).drop(columns="y"))
    return features.to_numpy(dtype=float).nbytes


def measure(load, path: Path) -> str:
    before, start = psutil.Process().memory_info().rss, time.process_time()
    size = load(path)
    seconds = time.process_time() - start
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit - before
    return f"{seconds:5.2f} s of CPU, peak {peak / 1e6:5.0f} MB, {peak / size:.1f}× the matrix"


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


if __name__ == "__main__":
    most = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    with TemporaryDirectory() as folder:
        for rows in (most // 10, most):
            path = Path(folder, "data.csv")
            in_new_process(write_file, path, rows)
            print(f"{rows:,} × {COLUMNS}, a file of {path.stat().st_size / 1e6:.0f} MB")
            for name, load in (("tui-eval", ours), ("pandas", with_pandas)):
                print(f"  {name:9}{in_new_process(measure, load, path)}")
