"""The runs and plugins of earlier releases reopen, predict and run as they did."""

import json
import shutil
import sys

import pytest

from tests.compat.comparing import assert_same_findings, assert_same_predictions, holds
from tests.compat.make_runs import SCORED, WHOLE, new_rows_of
from tests.compat.releases import DIGESTS, folder_of
from tests.flats import command
from tui_eval._core.support.text import without_exponents

pytestmark = pytest.mark.slow

PYTHON = "{}.{}".format(*sys.version_info)


def runs(*patterns):
    found = [
        f"{release}/{file.stem}"
        for release in DIGESTS
        for pattern in patterns
        for file in sorted(folder_of(release).glob(f"predictions/{pattern}.csv"))
    ]
    assert found
    return pytest.mark.parametrize("run", found, indirect=True)


@pytest.fixture
def run(request, tmp_path, monkeypatch):
    """A copy of a saved run. The example plugin of its release is installed, and no other."""
    release, name = request.param.split("/")
    copy = shutil.copytree(folder_of(release), tmp_path / release)
    monkeypatch.syspath_prepend(copy / "plugins")
    forget_plugins()
    yield copy / name
    forget_plugins()


def forget_plugins():
    for name in [n for n in sys.modules if n.startswith(("tui_eval_example", "tui_eval_plugin_"))]:
        del sys.modules[name]


def saved_result(run):
    return json.loads((run / "result.json").read_text())


def predict(run, *options):
    return command("predict", run, new_rows_of(run), *options, *["--trust"] * runs_code(run))


def runs_code(run):
    """Whether its winner is a plugin's or holds a `sklearn:` step. The rest need no --trust."""
    header = json.loads((run / "winner.model").read_bytes().partition(b"\n")[0])
    return header["origin"] != "tui-eval" or "sklearn:" in header["label"]


def saved_predictions(run):
    return run.parent / "predictions" / f"{run.name}.csv"


@runs("*")
def test_a_run_reopens_whole(run):
    assert holds(command("show", run, "--json").json, saved_result(run))
    *steps, model = saved_result(run)["selected"]["label"].split(" | ")
    winner = " ".join(command("show", run).out.split()).partition("Winner: ")[2]
    assert winner.startswith(without_exponents(model))
    assert all(step in winner for step in steps)


@runs("*")
def test_a_winner_predicts_as_it_did(run):
    header = json.loads((run / "winner.model").read_bytes().partition(b"\n")[0])
    needs_file = header["origin"].endswith(".py") and not header["holds_code"]
    done = predict(run, *["--plugin", run.parent / "plugins" / header["origin"]] * needs_file)
    if header["holds_code"] and header["python"] != PYTHON:
        assert done.is_refusal(f"code for Python {header['python']}, and this is {PYTHON}")
    else:
        assert_same_predictions(done, saved_predictions(run))


@pytest.mark.parametrize("run", ["0.2/blend"], indirect=True)
def test_a_winner_gives_the_intervals_that_it_did(run):
    assert_same_predictions(predict(run, "--coverage", "0.8"), run.parent / "ranges.csv")


@pytest.mark.parametrize("run", [f"0.2/{SCORED}"], indirect=True)
def test_scored_columns_reopen_whole_and_score_as_they_did(run):
    assert holds(command("show", run, "--json").json, saved_result(run))
    assert_same_findings(command("run", run / "study.toml", "--json").json, saved_result(run))


@runs("plugin-file")
def test_a_plugins_code_is_refused_on_another_minor_version_of_python(run, monkeypatch):
    monkeypatch.setattr("tui_eval._store.model_file._PYTHON", "3.99")
    assert predict(run).is_refusal("holds a plugin's code for Python", "3.99", "Run its study")


@pytest.mark.parametrize("run", ["0.1/plugin-file-by-name"], indirect=True)
def test_a_winner_saved_without_its_plugins_code_asks_for_the_file(run):
    """0.1 saved only the names of a plugin file's classes, unless that process had run them."""
    assert predict(run).is_refusal("acme.py", "--plugin")


@runs("default*", "visits-*", "sales-*")
def test_a_study_keeps_the_defaults_and_the_question_of_its_release(run):
    again = command("run", run / "study.toml", "--jobs", "1", "--json").json
    assert_same_findings(again, saved_result(run))


@runs("plugin-*", "three-classes-l*")
def test_a_study_finds_what_it_did_with_the_plugins_of_its_release(run):
    again = command("run", run / "study.toml", "--jobs", "1", "--json", "--trust")
    assert "did not load" not in again.err
    assert_same_findings(again.json, saved_result(run))


@runs(WHOLE)
def test_the_earlier_results_of_a_folder_open(run):
    earlier = run / "earlier/1"
    assert holds(command("show", earlier, "--json").json, saved_result(earlier))
    assert len(command("predict", earlier, new_rows_of(run)).out.splitlines()) == 1 + 4


@runs(WHOLE)
def test_a_new_run_in_a_whole_folder_loses_none_of_its_files(run, no_figures):
    names = json.loads((run / ".tui-eval.json").read_text())["files"]
    before = {name: (run / name).read_bytes() for name in names}
    first = {file.name: file.read_bytes() for file in (run / "earlier/1").iterdir()}
    done = command("run", run / "study.toml", "--model", "lda", "--out", run, "--json")
    assert done.json["selected"]["family"] == "lda"
    assert "damaged" not in done.err
    assert {name: (run / "earlier/2" / name).read_bytes() for name in names} == before
    assert {file.name: file.read_bytes() for file in (run / "earlier/1").iterdir()} == first
