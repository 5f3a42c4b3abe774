"""Writes the saved runs of a release's fixtures, each with its winner's predictions."""

import contextlib
import dataclasses
import sys
from pathlib import Path
from types import CodeType
from unittest import mock

import cloudpickle
import numpy as np

from tests.flats import command, flats, write_csv
from tui_eval._host import loading

_FLATS = ("flats.csv", "--features", "area,age,town")
_PRICE, _SOLD, _BAND = ((*_FLATS, "--target", target) for target in ("price", "sold", "band"))
_ODD = ("odd.csv", "--categorical", "code", "--features")
_ODD_FEATURES = "area,quoted,clock,month,quarter,code,mixed,day,rent,lift"
_ACME = ("--plugin", "plugins/acme.py", "--model", "acme.kernel width=0.5,1")
_TAKEN = ("--plugin", "plugins/taken_names.py")
_VISITS = ("visits.csv", "--target")
_TREND = ("--model", "trend | calendar | tree depth=2")
_LINEAR = ("--features", "age,dose", "--model")

WHOLE = "whole"
RUNS = {
    WHOLE: (*_SOLD, "--model", "logistic c=0.1,1,10", "--model", "tree depth=1,2 min-leaf=1,5"),
    "defaults-numbers": _PRICE,
    "defaults-classes": _SOLD,
    "defaults-fixed-threshold": (*_SOLD, "--threshold", "0.3"),
    "default-metric-tuned-threshold": (
        *(*_SOLD, "--model", "logistic c=0.1,1"),
        *("--threshold", "sensitivity=0.9"),
    ),
    **{
        f"three-classes-{spec.split()[0]}": (*_BAND, "--model", spec, "--evaluator", "holdout")
        for spec in (
            *("logistic c=1", "lda", "naive-bayes", "knn k=3", "tree depth=2", "svm c=1"),
            *("mlp neurons=2", "forest size=2", "gradient-boosting size=2"),
            *("bagging size=2 base.depth=2", "boosting size=2 base.depth=2"),
        )
    },
    "odd-levels": (*_ODD, _ODD_FEATURES, "--target", "price", "--model", "ridge alpha=1"),
    "odd-classes-quoted": (*_ODD, "area,clock", "--target", "quoted", "--model", "lda"),
    "odd-classes-code": (*_ODD, "area,month", "--target", "code", "--model", "lda"),
    "odd-steps-numbers": (
        *(*_ODD, _ODD_FEATURES, "--target", "price", "--model"),
        "log-target | calendar | flag-gaps | target-encode | clip | select size=4 | pca size=2 | "
        "sklearn:sklearn.preprocessing.RobustScaler | ridge alpha=1",
    ),
    "steps-classes": (*_SOLD, "--model", "calibrate | tree depth=2"),
    "blend": (*_PRICE, "--model", "knn k=1,10", "--model", "tree depth=3", "--model", "blend"),
    "diagnostics": (
        *(*_SOLD, "--model", "logistic c=inf", "--cost", "miss=3,false-alarm=1", "--by", "town"),
        *("--naive", "1", "--diagnostic", "importance", "--diagnostic", "effects"),
        *("--diagnostic", "learning-curve"),
    ),
    "visits-groups": (*_VISITS, "score", *_LINEAR, "ridge alpha=1,10"),
    "visits-time": (*_VISITS, "score", "--time", "day", "--features", "age,day", *_TREND),
    "visits-weight": (*_VISITS, "score", "--weight", "share", *_LINEAR, "ridge alpha=1"),
    "visits-exposure": (*_VISITS, "falls", "--exposure", "years", *_LINEAR, "poisson alpha=1"),
    "visits-event": (
        *(*_VISITS, "years", "--event", "relapsed", "--within", "2"),
        *(*_LINEAR, "logistic c=1"),
    ),
    "visits-text": (*_VISITS, "score", "--features", "age,note", "--model", "text | ridge alpha=1"),
    "sales-forecast": ("sales.csv", "--target", "units", "--horizon", "3", "--effort", "quick"),
    "plugin-package": (
        *(*_PRICE, "--model", "example.subspaces size=3 base=ridge", "--model", "knn k=15"),
        *("--evaluator", "example.5x2cv", "--criterion", "example.hannan-quinn"),
    ),
    "plugin-taken-names": (
        *(*_SOLD, *_TAKEN, "--metric", "cost", "--metric", "pr-auc"),
        *("--model", "lightgbm", "--model", "extra-trees cut=0.4", "--model", "kernel cut=0.5"),
        *("--model", "pls cut=0.2", "--model", "blend cut=0.7", "--model", "clip cut=0.8"),
    ),
    "plugin-file": (
        *(*_PRICE, *_ACME, "--model", "acme.mean", "--model", "acme.subagging size=2"),
        *("--evaluator", "kfold", "--evaluator", "acme.median-oob samples=5"),
        *("--criterion", "acme.fpe"),
    ),
    "plugin-step": (
        *(*_PRICE, "--plugin", "plugins/acme.py", "--model", "acme.winsorise share=0.1 | linear"),
        *("--metric", "acme.pinball", "--diagnostic", "acme.tolerance"),
    ),
}
SCORED = "scored"
_SCORE = ("flats.csv", "--target", "price", "--prediction", "area", "--prediction", "age")
_KEPT = (".tui-eval.json", "study.toml", "result.json", "winner.model")


def odd_flats(rows=40, seed=0):
    """With levels that another reader might take for quotes, times, months or numbers."""
    rng, plain = np.random.default_rng(seed), flats(rows, seed)
    levels = {
        "quoted": ["'a'", "'b'", "'c d'"],
        "clock": ["08:30", "12:00", "17:45"],
        "month": ["Jan-15", "Feb-15", "Mar-16"],
        "quarter": ["2015Q1", "2015Q2", "2016Q1"],
        "code": ["1.10", "1.2", "2.50"],
        "mixed": ["1.10", "1.1", "A", "'a'", "08:30", "Jan-15"],
        "day": ["2015-01-31", "2015-06-15", "2016-03-02"],
        "rent": ["€850", "€990", "€720"],
        "lift": ["True", "False", ""],
    }
    odd = {name: rng.permutation(np.resize(cells, rows)) for name, cells in levels.items()}
    return {"area": plain["area"], **odd, "price": plain["price"]}


def visits(rows=60, seed=0):
    """Three for each patient, with a date, a weight, a count, a follow-up and a free text."""
    rng = np.random.default_rng(seed)
    age, dose = np.repeat(rng.integers(40, 90, rows // 3), 3), rng.uniform(1, 5, rows).round(1)
    years, is_well = rng.uniform(0.5, 5, rows).round(2), rng.random(rows) < 0.5
    words = ("slept", "ate", "walked", "read", "talked", "rested", "cooked", "swam", "sang")
    return {
        "patient": np.repeat([f"P{seed}-{number}" for number in range(rows // 3)], 3),
        "day": np.datetime64("2024-01-01") + 60 * seed + np.arange(rows),
        "age": age,
        "dose": dose,
        "note": [
            f"She {' and '.join(rng.choice(words, 3))} and felt {'well' if well else 'ill'} today"
            for well in is_well
        ],
        "share": rng.uniform(0.5, 2, rows).round(2),
        "years": years,
        "relapsed": (rng.random(rows) < 0.6).astype(int),
        "falls": rng.poisson(years * age / 60),
        "score": (age / 10 - dose + 3 * is_well + rng.normal(size=rows)).round(2),
    }


def sales(months=48):
    """Of two shops, with a season and a trend."""
    time = np.tile(np.arange(months), 2)
    mean = np.repeat([100, 40], months) * (1 + time / 100 + np.sin(time * np.pi / 6) / 5)
    return {
        "shop": np.repeat(["Albi", "Brest"], months),
        "month": (np.datetime64("2020-01") + time).astype("datetime64[D]"),
        "units": np.random.default_rng(0).poisson(mean),
    }


def make_runs(folder):
    """The folder already has `flats.csv`, `new.csv` and `plugins`."""
    with contextlib.chdir(folder), _without_absolute_paths():
        write_csv(Path("odd.csv"), odd_flats())
        write_csv(Path("odd-new.csv"), odd_flats(6, seed=1))
        write_csv(Path("visits.csv"), visits())
        write_csv(Path("visits-new.csv"), visits(6, seed=1))
        write_csv(Path("sales.csv"), sales())
        write_csv(Path("sales-new.csv"), sales(50))
        # Replaced below, and so kept in the folder's "earlier".
        _succeed("run", *_PRICE, "--model", "ridge alpha=1,10", "--out", WHOLE)
        for name, args in RUNS.items():
            _succeed("run", *args, "--jobs", "1", "--out", name)
        Path("predictions").mkdir()
        for name in RUNS:
            run = Path(name)
            predicted = _succeed("predict", run, new_rows_of(run), "--trust")
            Path("predictions", f"{name}.csv").write_text(predicted.out)
        ranges = _succeed("predict", "blend", "new.csv", "--coverage", "0.8")
        Path("ranges.csv").write_text(ranges.out)
        _succeed("score", *_SCORE, "--out", SCORED)
        for name in {*RUNS, SCORED} - {WHOLE}:
            for file in Path(name).iterdir():
                if file.name not in _KEPT:
                    file.unlink()


def new_rows_of(run):
    """A run on another table than the flats has that table's name as the first word of its own."""
    table = run.name.partition("-")[0]
    return run.parent / (f"{table}-new.csv" if table in ("odd", "visits", "sales") else "new.csv")


def _succeed(*args):
    done = command(*args)
    assert done.status == 0, done.err
    return done


@contextlib.contextmanager
def _without_absolute_paths():
    """Pickled code names its file, and a fixture must not name the machine that wrote it."""
    import_file = loading._import_file

    def import_relatively(path):
        module = import_file(path.relative_to(Path.cwd()))
        module.__file__ = str(path.relative_to(Path.cwd()))
        return module

    reducers = cloudpickle.Pickler.dispatch_table
    reduce_code = reducers[CodeType]

    def reduce_without_folder(code):
        return reduce_code(code.replace(co_filename=Path(code.co_filename).name))

    with (
        mock.patch.dict(reducers.maps[0], {CodeType: reduce_without_folder}),
        mock.patch.object(dataclasses, "__file__", "dataclasses.py"),
        mock.patch.object(loading, "_import_file", import_relatively),
        mock.patch.object(sys, "path", [*sys.path, str(Path("plugins").resolve())]),
        mock.patch.object(sys, "dont_write_bytecode", True),
    ):
        yield
