"""Outside code in a running study."""

import json
import os

import numpy as np
import pytest

from tests.plugin_files import write_plugin
from tui_eval._cli import main
from tui_eval.testing import app_screen

pytestmark = pytest.mark.slow

X, Y = np.array([(n * 7 % 40 / 3, n % 13 + n / 7) for n in range(40)]).T

COUNTING_FAMILY = """
@dataclass(frozen=True)
class Counted(api.Family, api.Model):
    def fit(self, rows):
        with open(__file__ + ".fits", "a") as log:
            log.write(f"{__import__('os').getpid()}\\n")
        return self

    def predict(self, x):
        return x[:, 0]
"""


@pytest.fixture
def run(tmp_path, capsys):
    data = tmp_path / "data.csv"
    data.write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in zip(X, Y, strict=True)))

    def run(plugin, *more):
        study = ["--target", "y", "--final", "none", "--evaluator", "kfold folds=4"]
        assert main(["run", str(data), *study, "--json", "--plugin", plugin, *more]) == 0
        printed = capsys.readouterr()
        return json.loads(printed.out), printed.err

    return run


@pytest.fixture
def counting(tmp_path):
    registering = "registry.add_family('counted', Counted)"
    return write_plugin(tmp_path, top=COUNTING_FAMILY, registering=registering)


def fits(tmp_path):
    """The process of each."""
    return (tmp_path / "mine.py.fits").read_text().split()


def mse(result, evaluator):
    return result["candidates"][0]["estimates"][evaluator]["mse"]["value"]


def undisturbed(run, tmp_path):
    """The error of `linear` beside a plugin that has no fault."""
    return mse(run(write_plugin(tmp_path, "sound"), "--model", "linear")[0], "kfold")


def warning(result, code):
    return next(each["message"] for each in result["warnings"] if each["code"] == code)


@pytest.mark.parametrize(("spec", "splits"), [("mine folds=4", 4), ("mine folds=5", 4 + 5)])
def test_an_outside_evaluator_shares_the_fits_of_the_same_resampling(
    run, counting, tmp_path, spec, splits
):
    result, _ = run(counting, "--model", "counted", "--evaluator", spec, "--jobs", "1")
    assert len(fits(tmp_path)) == splits + 1
    assert mse(result, "mine") == pytest.approx(mse(result, "kfold"))


def test_a_plugin_file_gives_the_same_result_in_workers(run, counting, tmp_path):
    study = [counting, "--model", "counted", "--evaluator", "mine"]
    in_workers, _ = run(*study, "--jobs", "2")
    workers = set(fits(tmp_path))
    assert in_workers == run(*study, "--jobs", "1")[0]
    assert mse(in_workers, "mine") == pytest.approx(np.mean((X - Y) ** 2))
    assert workers
    assert str(os.getpid()) not in workers
    assert len(set(fits(tmp_path)) - workers) == 1


@pytest.mark.parametrize("debug", [[], ["--debug"]])
def test_an_evaluator_that_raises_is_named_and_the_others_go_on(run, tmp_path, debug):
    plugin = write_plugin(tmp_path, measuring="1 / 0")
    result, errors = run(plugin, "--model", "linear", "--evaluator", "mine", *debug)
    assert "mine (from mine.py) failed: ZeroDivisionError" in warning(result, "plugin-failed")
    assert mse(result, "mine") is None
    assert mse(result, "kfold") == undisturbed(run, tmp_path)
    assert ("Traceback" in errors) == bool(debug)


def test_an_evaluator_that_prints_is_named_and_leaves_the_json_whole(run, tmp_path):
    plugin = write_plugin(tmp_path, measuring="print('chatter')")
    result, errors = run(plugin, "--model", "linear", "--evaluator", "mine")
    assert "mine.py" in warning(result, "plugin-output")
    assert "chatter" not in errors
    assert mse(result, "mine") == pytest.approx(undisturbed(run, tmp_path))


def test_a_run_names_a_plugin_that_did_not_load_and_goes_on(run, tmp_path):
    result, errors = run(write_plugin(tmp_path, top="import absent"), "--model", "linear")
    assert "mine.py did not load" in errors
    assert mse(result, "kfold") == undisturbed(run, tmp_path)


def test_the_app_names_a_plugin_that_did_not_load(tmp_path):
    plugins = [write_plugin(tmp_path, top="import absent")]
    screen = app_screen("demo:square-wave", press=["w"], plugins=plugins, models="linear")
    assert "mine.py did not load" in screen
