"""How good is the default run's winner on real tables, beside LightGBM, CatBoost and AutoGluon?

    python benchmarks/peers.py [TABLE ...] [--effort LEVEL] [--others]

Runs the command on three quarters of each table, and scores its saved winner on the rest. Prints a
Markdown table. LightGBM is fitted here; the other peers' losses are recorded in peers_tables.py.
"""

import argparse
import statistics
import time
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from peers_command import run_command
from peers_tables import NOT_TUNED_ON, SQUARED, TUNED_ON, RealTable

import tui_eval


def default_lightgbm(table: RealTable, train: Path, test: Path) -> tuple[float, float]:
    """Its test loss, and the processor time of its fit. Text columns are categories."""
    import lightgbm

    known, new = pd.read_csv(train), pd.read_csv(test)
    y, truth = known.pop(table.target), new.pop(table.target)
    for name in known.columns.difference(known.select_dtypes(["number", "bool"]).columns):
        known[name] = known[name].fillna("").astype("category")
        new[name] = new[name].fillna("").astype("category")
    is_number = table.metric == SQUARED
    model = (lightgbm.LGBMRegressor if is_number else lightgbm.LGBMClassifier)(n_jobs=1, verbose=-1)
    start = time.process_time()
    model.fit(known, y)
    seconds = time.process_time() - start
    return table.loss(truth, model.predict(new) if is_number else model.predict_proba(new)), seconds


def saved_winners_loss(table: RealTable, folder: Path, test: Path) -> float:
    winner = tui_eval.load_winner(folder)
    with warnings.catch_warnings(action="ignore"):  # Of levels that training lacked.
        predicted = (winner.predict if table.metric == SQUARED else winner.predict_proba)(test)
    return table.loss(pd.read_csv(test)[table.target], np.asarray(predicted))


def compare(name: str, table: RealTable, effort: str) -> tuple[dict[str, float], float, float]:
    """Prints its row. Returns our loss over each peer's, our seconds and LightGBM's."""
    with TemporaryDirectory() as folder:
        train, test, out = (Path(folder, each) for each in ("train.csv", "test.csv", "run"))
        table.write(train, test)
        options = ["--target", table.target, "--metric", table.metric, "--effort", effort]
        # The test rows are drawn at random, whatever the table's structure.
        ours = run_command(train, *options, "--independent", "--out", out)
        loss = saved_winners_loss(table, out, test)
        lightgbm_loss, unit = default_lightgbm(table, train, test)
    peers = {"LightGBM": lightgbm_loss, **table.recorded}
    ratios = {peer: loss / theirs for peer, theirs in peers.items()}
    selected, data = ours.result["selected"], ours.result["data"]
    final = selected["final"]["metrics"][table.metric]
    cells = [
        name,
        f"{data['rows']:,} × {len(data['features'])}",
        f"{final['value']:.4g} ({final['low']:.4g} to {final['high']:.4g})",
        f"{loss:.5g}",
        *(f"{ratio:.3f}" for ratio in ratios.values()),
        f"{ours.seconds:.0f} s",
        selected["label"] if selected["family"] == "blend" else selected["family"],
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    return ratios | {"the best peer": max(ratios.values())}, ours.seconds, unit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="TABLE")
    parser.add_argument("--effort", default="standard")
    parser.add_argument("--others", action="store_true", help="the tables that were not tuned on")
    arguments = parser.parse_args()
    tables = NOT_TUNED_ON if arguments.others else TUNED_ON
    if unknown := set(arguments.names) - set(tables):
        parser.error(f"unknown: {', '.join(sorted(unknown))}. Choose from: {', '.join(tables)}")

    peers = [f"Over {peer}'s" for peer in ("LightGBM", *next(iter(tables.values())).recorded)]
    columns = ["Table", "Training rows", "Final estimate", "Test loss", *peers, "Time", "Winner"]
    print(f"| {' | '.join(columns)} |\n{'|---' * len(columns)}|")
    rows = [compare(name, tables[name], arguments.effort) for name in arguments.names or tables]
    ratios, ours, units = zip(*rows, strict=True)
    print()
    for peer in ratios[0]:
        each = [row[peer] for row in ratios]
        print(f"Loss over {peer}'s: median {statistics.median(each):.3f}, worst {max(each):.3f}")
    print(f"Cost: {sum(ours) / sum(units):.0f} default LightGBM fits ({sum(ours):.0f} s)")


if __name__ == "__main__":
    main()
