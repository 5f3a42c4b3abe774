"""How long does a default run take on free text, beside a tuned TF-IDF model of scikit-learn?

    python benchmarks/text.py [--rows N]

Each side reads the same generated file, on one core, and ends with a model fitted on all rows.
The peer makes its TF-IDF once, before its folds, which favours it.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from peers_command import run_command
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from threadpoolctl import threadpool_limits

WORDS, VOCABULARY = 50, 30_000


def write_reviews(path: Path, rows: int) -> None:
    """Words follow Zipf's law, and one in ten of them moves the log odds of the class."""
    rng = np.random.default_rng(0)
    letters = rng.choice([*"abcdefghijklmnopqrstuvwxyz"], (VOCABULARY, 6))
    words, shares = np.array([*map("".join, letters)]), 1 / np.arange(3, VOCABULARY + 3)
    drawn = rng.choice(VOCABULARY, (rows, WORDS), p=shares / shares.sum())
    log_odds = (rng.normal(size=VOCABULARY) * (rng.random(VOCABULARY) < 0.1))[drawn].sum(axis=1)
    liked = np.where(rng.random(rows) < expit(log_odds - log_odds.mean()), "yes", "no")
    frame = pd.DataFrame({"review": map(" ".join, words[drawn].tolist()), "liked": liked})
    frame.to_csv(path, index=False)


def tuned_peer(path: Path) -> tuple[float, float]:
    """Its processor time, and its best cross-validated log-loss."""
    start = time.process_time()
    frame = pd.read_csv(path)
    x = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True).fit_transform(frame.review)
    grid = {"C": [0.1, 0.3, 1, 3, 10, 30]}
    search = GridSearchCV(LogisticRegression(max_iter=500), grid, scoring="neg_log_loss", cv=5)
    with threadpool_limits(1):
        search.fit(x, frame.liked)
    return time.process_time() - start, -search.best_score_


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, default=50_000)
    with TemporaryDirectory() as folder:
        write_reviews(path := Path(folder, "reviews.csv"), parser.parse_args().rows)
        options = ["--target", "liked", "--effort", "quick", "--out", Path(folder, "run")]
        ours = run_command(path, *options)
        seconds, loss = tuned_peer(path)
    final = ours.result["selected"]["final"]["metrics"]["log-loss"]["value"]
    print(f"tui-eval: {ours.seconds:.1f} s, {ours.peak_bytes / 1e9:.2f} GB, log-loss {final:.3f}")
    print(f"GridSearchCV: {seconds:.1f} s, log-loss {loss:.3f}")
    print(f"{seconds / ours.seconds:.2f} times as fast")


if __name__ == "__main__":
    main()
