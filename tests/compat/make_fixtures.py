"""Writes a sample of every stored format, from generated data, for later releases to read.

    python -m tests.compat.make_fixtures tests/compat/0.3

Run it at each release's own commit, and add the digest that it prints to `releases.py`. It refuses
a folder that exists or a release that is listed there: those stand for the files that users have.
"""

import contextlib
import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np

from tests.compat.make_runs import make_runs
from tests.compat.releases import CHECKSUMS, DIGESTS, checksums, digest, folder_of
from tests.flats import command, flats, studied, write_csv
from tui_eval._store.journal import SqliteJournal
from tui_eval._store.model_file import model_bytes
from tui_eval._workflow.predicting import fit_winner, predict_table, read_new_rows

RECORD = {"predictions": np.array([[0.25, 0.75], [np.nan, 1.0]]), "dof": np.array(3)}

_FOR_BOTH = (
    "knn k=3",
    "tree depth=2",
    "svm c=1",
    "mlp neurons=2",
    "forest size=2",
    "gradient-boosting size=2",
    "extra-trees size=2",
    "lightgbm size=2 min-leaf=3",
    "kernel centres=8",
    "bagging base=tree size=2 base.depth=2",
    "bagging base=knn size=2 base.k=3",
    "boosting base=tree size=2 base.depth=1",
)
MODELS = {
    "price": (
        *_FOR_BOTH,
        "linear",
        "ridge alpha=1",
        "lasso alpha=1",
        "polynomial degree=2",
        "spline basis=6",
        "rbf centres=3",
        "subset size=2",
        "pls size=2",
        "poisson alpha=1",
        "huber",
        "naive",
        "sklearn:sklearn.linear_model.Ridge alpha=1",
    ),
    "sold": (
        *_FOR_BOTH,
        "logistic c=1",
        "lda",
        "naive-bayes",
        "lasso alpha=0.02",
        "spline basis=5 penalty=first scale=true",
    ),
}
_RUN = (
    *("--target", "sold", "--features", "area,age,town", "--threshold", "0.4"),
    *("--model", "logistic c=1,inf", "--model", "knn k=3,500", "--evaluator", "kfold folds=3"),
    *("--criterion", "bic", "--metric", "error", "--metric", "auc"),
)


def predictions_of(model, rows):
    columns = predict_table(model, read_new_rows(model, str(rows))).columns
    # NaN alone differs from itself: those are the empty probabilities.
    return [cell for _, cells in columns for cell in cells.tolist() if cell == cell]


def make_fixtures(folder):
    if folder.exists() or folder.name in DIGESTS:
        sys.exit(f'"{folder}" exists or is a past release. Fixtures are never written again.')
    (folder / "models").mkdir(parents=True)
    data = write_csv(folder / "flats.csv", flats())
    new_rows = write_csv(folder / "new.csv", flats(4, seed=1))

    run = folder / "run"
    done = command("run", data, *_RUN, "--out", run, "--save-splits", folder / "splits.json")
    assert done.status == 0, done.err
    (folder / "predictions.csv").write_text(command("predict", run, new_rows).out)
    for file in run.iterdir():
        if file.suffix not in (".json", ".toml", ".model", ".sqlite"):
            file.unlink()
    # Real keys change with the plugins' code, so one record has a key that does not.
    with contextlib.closing(SqliteJournal(run / "journal.sqlite", print)) as journal:
        journal.write({"known": RECORD})

    expected = {}
    for target, specs in MODELS.items():
        for spec in specs:
            options = {"features": ("area", "age", "town"), "evaluators": ("holdout",)}
            model = fit_winner(*studied(data, target=target, models=(spec,), **options))
            words = [word.removeprefix("base=") for word in spec.replace(":", " ").split()]
            name = "-".join([target, *words[: 2 if "base=" in spec else 1]])
            (folder / "models" / f"{name}.model").write_bytes(model_bytes(model))
            expected[name] = predictions_of(model, new_rows)
    lines = (f"{json.dumps(name)}: {json.dumps(cells)}" for name, cells in expected.items())
    (folder / "models.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")

    shutil.copytree(folder_of(list(DIGESTS)[-1]) / "plugins", folder / "plugins")
    guide = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text("utf-8")
    plugin = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[:-1]
    (folder / "plugins" / "acme.py").write_text("\n\n".join(plugin), "utf-8")
    make_runs(folder)
    (folder / CHECKSUMS).write_bytes(checksums(folder).encode())
    print(f'"{folder.name}": "{digest(folder / CHECKSUMS)}",')


if __name__ == "__main__":
    make_fixtures(Path(sys.argv[1]))
