"""A million rows at --effort quick, beside reading them with pandas and one default LightGBM fit.

    python benchmarks/peers_million.py

The exit status is 1 if a target is missed.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import lightgbm
import numpy as np
import pandas as pd
from loading import in_new_process
from peers_command import run_command

ROWS, TEST_ROWS, COLUMNS = 1_000_000, 50_000, 20


def write_file(path: Path, rows: int, seed: int) -> None:
    """Friedman's (1991) first function of five columns, a category's effect, and unit noise."""
    rng = np.random.default_rng(seed)
    x, town = rng.random((COLUMNS - 1, rows)).round(4), rng.integers(12, size=rows)
    mean = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
    columns = {f"x{place}": column for place, column in enumerate(x)}
    columns["town"] = np.array(list("ABCDEFGHIJKL"))[town]
    columns["y"] = (mean + np.sin(town) + rng.standard_normal(rows)).round(4)
    pd.DataFrame(columns).to_csv(path, index=False)


def main() -> int:
    with TemporaryDirectory() as folder:
        train, test = Path(folder, "train.csv"), Path(folder, "test.csv")
        # Elsewhere, as a child's peak memory starts from its parent's.
        in_new_process(write_file, train, ROWS, 0)
        write_file(test, TEST_ROWS, 1)
        ours = run_command(train, "--target", "y", "--test", test, "--effort", "quick")
        start = time.process_time()
        known, new = (pd.read_csv(path, dtype={"town": "category"}) for path in (train, test))
        y, truth = known.pop("y"), new.pop("y")
        peer = lightgbm.LGBMRegressor(n_jobs=1, verbose=-1).fit(known, y)
        seconds = time.process_time() - start
    peer_loss = np.mean((peer.predict(new) - truth) ** 2)
    loss = ours.result["selected"]["final"]["metrics"]["mse"]["value"]
    times = ours.seconds / seconds
    print(f"Time: {ours.seconds:.1f} s against {seconds:.1f} s, {times:.1f}× (at most 6×)")
    print(f"Test loss: {loss:.4f} against {peer_loss:.4f} (no worse)")
    print(f"Peak memory: {ours.peak_bytes / 1e9:.2f} GB (under 2 GB)")
    return 0 if times <= 6 and loss <= peer_loss and ours.peak_bytes < 2e9 else 1


if __name__ == "__main__":
    sys.exit(main())
