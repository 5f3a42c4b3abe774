"""A saved winner holds all that it needs, and a damaged one is refused plainly."""

import json
import sys

import pytest

import tui_eval
from tests.flats import PRICE, command, read_csv
from tests.processes import fresh_command
from tui_eval._core.study.study import Compute, Study
from tui_eval._engine.run import run
from tui_eval._host.loading import load_plugins
from tui_eval._workflow.prepare import prepare
from tui_eval._workflow.saving import save_run

pytestmark = pytest.mark.usefixtures("no_figures")

FEATURES = PRICE[:4]
PLUGIN = """
import functools
from dataclasses import dataclass
import numpy as np
from tui_eval import api

{helper}

@dataclass(frozen=True, kw_only=True)
class Level(api.Family, api.Model):
    def traits(self):
        return api.Traits(tasks=("regression",))
    def fit(self, rows):
        return self
    def predict(self, x):
        return np.full(len(x), float(level(3)))

@api.hookimpl
def tui_eval_register(registry):
    registry.add_family("level", Level)
"""
HELPERS = {
    "plain": "def level(n): return 7",
    "cache": "@functools.cache\ndef level(n): return level(n - 1) if n else 7",
    "method": "class A:\n @functools.lru_cache(4)\n def get(self, n): return 7\nlevel = A().get",
    "property": "class A:\n @functools.cached_property\n def it(self): return 7\n"
    "level = lambda n: A().it",
    "dispatch": "@functools.singledispatch\ndef level(n): return 7\n"
    "level.register(int, lambda n: level('other'))",
}
ESTIMATOR = """
import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin

class Estimator(RegressorMixin, BaseEstimator):
    def fit(self, x, y):
        return self
    def predict(self, x):
        return np.full(len(x), 7.0)
"""


def predictions(done):
    assert done.status == 0, done.err
    return {float(row["prediction"]) for row in read_csv(done.out)}


@pytest.fixture
def forget():
    """Removes the modules of this test, as starting another process would."""
    before = set(sys.modules)

    def forget():
        for name in set(sys.modules) - before:
            if name.startswith(("tui_eval_plugin_", "mymod")):
                del sys.modules[name]

    yield forget
    forget()


@pytest.mark.slow
@pytest.mark.parametrize("helper", HELPERS)
def test_a_winner_ignores_later_edits_to_its_plugin_file(flats_csv, tmp_path, forget, helper):
    source, out = PLUGIN.format(helper=HELPERS[helper]), tmp_path / "run"
    (plugin := tmp_path / f"{helper}.py").write_text(source)
    options = ("--plugin", plugin, "--model", "level", "--jobs", "1", "--out", out)
    assert command("run", flats_csv, *FEATURES, *options).status == 0
    plugin.write_text(source.replace("7", "8"))
    forget()
    assert predictions(command("predict", out, flats_csv, "--trust")) == {7}
    assert predictions(command("predict", out, flats_csv, "--trust", "--plugin", plugin)) == {7}


@pytest.mark.slow
def test_a_winner_holds_its_code_when_saved_where_nothing_ran(flats_csv, tmp_path):
    """As the app does when it exports a result from a new working process."""
    plans = []
    for name in ("ran", "only_saved"):
        (plugin := tmp_path / f"{name}.py").write_text(PLUGIN.format(helper=HELPERS["plain"]))
        study = Study(data=str(flats_csv), target="price", features=("area",), models=("level",))
        plans.append(prepare(study, load_plugins([str(plugin)])))
    save_run(tmp_path / "run", plans[1], run(plans[0], Compute(jobs=1)))
    plugin.unlink()
    assert predictions(fresh_command("predict", tmp_path / "run", flats_csv, "--trust")) == {7}


def test_a_winner_that_could_only_name_its_code_is_not_saved(flats_csv, tmp_path, forget):
    named = (
        "class A:\n __call__ = lambda self, n: 7\n __reduce__ = lambda self: 'level'\nlevel = A()"
    )
    (plugin := tmp_path / "named.py").write_text(PLUGIN.format(helper=named))
    options = ("--plugin", plugin, "--model", "level", "--jobs", "1", "--out", tmp_path / "run")
    done = command("run", flats_csv, *FEATURES, *options)
    assert not (tmp_path / "run/winner.model").exists()
    assert "saved without its model" in done.err
    assert '"level"' in done.err
    assert "tui-eval predict" not in done.err
    assert command("predict", tmp_path / "run", flats_csv).is_refusal("without its model")


@pytest.mark.slow
def test_the_file_of_an_imported_estimator_serves_as_its_plugin(
    flats_csv, tmp_path, monkeypatch, forget
):
    (file := tmp_path / "mymod.py").write_text(ESTIMATOR)
    with monkeypatch.context() as importable:
        importable.syspath_prepend(tmp_path)
        models = "sklearn:mymod.Estimator"
        tui_eval.run(flats_csv, target="price", models=models, jobs=1, out=tmp_path / "run")
    forget()
    assert command("predict", tmp_path / "run", flats_csv, "--trust").is_refusal(
        '"mymod"', "--plugin"
    )
    done = command("predict", tmp_path / "run", flats_csv, "--plugin", file, "--trust")
    assert predictions(done) == {7}
    assert "did not load" not in done.err


@pytest.mark.slow
def test_an_estimator_from_a_plugin_file_is_saved_whole_and_refitted_once_edited(
    flats_csv, tmp_path, forget
):
    file, out = tmp_path / "mymod.py", tmp_path / "run"
    options = ("--plugin", file, "--model", "sklearn:mymod.Estimator", "--jobs", "1", "--out", out)
    errors = []
    for level in ("7.0", "200.0"):
        file.write_text(ESTIMATOR.replace("7.0", level))
        result = command("run", flats_csv, *FEATURES, *options, "--json").json
        errors.append(result["candidates"][0]["estimates"]["kfold"]["mse"]["value"])
    prices = [float(row["price"]) for row in read_csv(flats_csv.read_text())]
    assert errors == pytest.approx([sum((p - c) ** 2 for p in prices) / 40 for c in (7, 200)])
    file.unlink()
    forget()
    assert predictions(command("predict", out, flats_csv, "--trust")) == {200}


def test_any_damage_to_the_first_line_gets_a_plain_message(flats_csv, tmp_path):
    assert command("run", flats_csv, *PRICE, "--out", tmp_path / "run").status == 0
    model = tmp_path / "run/winner.model"
    line, _, payload = model.read_bytes().partition(b"\n")
    header = json.loads(line)
    keys = header.keys() - {"label", "needs_trust"}
    damaged = [
        *({k: v for k, v in header.items() if k != key} for key in keys),
        *({**header, key: wrong} for key in keys for wrong in (None, [3])),
        [],
    ]
    for first in (*(json.dumps(d).encode() for d in damaged), b"", b"\xff\xfe", b"[" * 10**5):
        model.write_bytes(first + b"\n" + payload)
        assert command("predict", model.parent, flats_csv).is_refusal("is damaged"), first[:300]
