"""A small generated file of flats, and the command line run in this process."""

import contextlib
import csv
import io
import json
from dataclasses import dataclass

import numpy as np

from tui_eval._cli import main
from tui_eval._core.study.study import Compute, Study
from tui_eval._engine.run import run
from tui_eval._host.loading import load_plugins
from tui_eval._workflow.prepare import prepare

PRICE = ("--target", "price", "--features", "area,age,town", "--model", "linear")
SOLD = ("--target", "sold", "--features", "area,age,town", "--model", "logistic c=0.01,1")


def flats(rows=40, seed=0):
    """Columns by name: an identifier, three features, and a target of each kind."""
    rng = np.random.default_rng(seed)
    area, age = rng.uniform(20, 120, rows).round(1), rng.uniform(0, 60, rows).round(1)
    town = np.resize(["Albi", "Brest", "Caen"], rows)
    price = (3 * area - age + 20 * (town == "Caen") + rng.normal(0, 15, rows)).round(2)
    return {
        "id": [f"{number:03}" for number in range(1, rows + 1)],
        "area": area,
        "age": age,
        "town": town,
        "price": price,
        "sold": np.where(area + rng.normal(0, 20, rows) > 80, "yes", "no"),
        "band": np.array(["low", "mid", "high"])[np.digitize(price, [130, 230])],
    }


def write_csv(path, columns):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return path


def read_csv(text):
    return list(csv.DictReader(io.StringIO(text)))


def studied(path, **options):
    """The plan and the result of a study."""
    plan = prepare(Study(data=str(path), **options), load_plugins())
    return plan, run(plan, Compute(jobs=1))


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=_refuse)

    def is_refusal(self, *words):
        """Exit status 2, nothing on stdout, and one line that holds these words."""
        assert (self.status, self.out) == (2, ""), self.err
        assert self.err.count("\n") == 1, self.err
        return all(word in self.err for word in words)


def _refuse(constant):
    raise ValueError(f"{constant} is not strict JSON")


def command(*args):
    out, err = io.TextIOWrapper(io.BytesIO(), encoding="utf-8", newline=""), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main([str(arg) for arg in args])
    out.flush()
    return Outcome(status, out.buffer.getvalue().decode(), err.getvalue())
