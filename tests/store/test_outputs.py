"""No output replaces an input or a file of a run folder."""

import shutil
from pathlib import Path

import pytest

from tests.flats import PRICE, command, flats, write_csv
from tests.plugin_files import write_plugin
from tui_eval._store.run_folder import claim

pytestmark = pytest.mark.usefixtures("no_figures")

STUDY = ("train.csv", *PRICE, "--jobs", "1")
INPUTS = ("--test", "test.csv", "--splits", "splits.json", "--plugin", "mine.py")


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch, no_figures):
    """A run with every kind of input, in a folder that has earlier results."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for seed, name in enumerate(("first", "train", "test", "new")):
        write_csv(Path(f"{name}.csv"), flats(seed=seed))
    write_plugin(tmp_path)
    write_plugin(tmp_path, "other")
    first = command("run", "first.csv", *PRICE, "--out", "run", "--save-splits", "splits.json")
    assert (first.status, command("run", *STUDY, *INPUTS, "--out", "run").status) == (0, 0)


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(*args, saying):
    before = everything()
    done = command(*args)
    assert everything() == before
    assert done.is_refusal(saying)


@pytest.mark.slow
def test_predictions_replace_no_input_of_theirs_or_of_the_run():
    Path("link.csv").symlink_to("train.csv")
    inputs = ("train.csv", "test.csv", "splits.json", "mine.py", "other.py", "new.csv")
    for output in (*inputs, "link.csv", "~/train.csv", "run/../train.csv"):
        args = ("predict", "run", "~/new.csv", "--plugin", "other.py", "--output", output)
        assert_refused(*args, saying="is an input")


@pytest.mark.slow
def test_predictions_replace_no_study_file():
    shutil.copy("run/study.toml", "mine.toml")
    assert_refused("predict", "run", "new.csv", "--output", "mine.toml", saying="study file")


@pytest.mark.slow
def test_an_earlier_winners_predictions_spare_its_own_training_data():
    args = ("predict", "run/earlier/1", "new.csv", "--output", "first.csv")
    assert_refused(*args, saying="is an input")


@pytest.mark.slow
def test_predictions_spare_the_file_on_standard_input(monkeypatch):
    with Path("new.csv").open() as rows:
        monkeypatch.setattr("sys.stdin", rows)
        assert_refused("predict", "run", "-", "--output", "new.csv", saying="is an input")


@pytest.mark.slow
def test_predictions_replace_no_file_of_any_run_folder():
    with claim(Path("another")) as folder:
        folder.finish({"result.json": b"{}", "of-a-later-feature.html": b"kept"})
    Path("link").symlink_to("run/winner.model")
    files = [path for path in everything() if path.parts[0] in ("run", "another")]
    assert {"winner.model", "journal.sqlite", "of-a-later-feature.html"} < {f.name for f in files}
    for output in (*files, "link", "run/journal.sqlite-wal"):
        assert_refused("predict", "run", "new.csv", "--output", output, saying="saved run")


@pytest.mark.slow
def test_predictions_may_replace_earlier_predictions_in_the_run_folder():
    for rows in ("new.csv", "test.csv"):
        assert command("predict", "run", rows, "--output", "run/mine.csv").status == 0
        assert Path("run/mine.csv").read_text() == command("predict", "run", rows).out


@pytest.mark.slow
def test_predictions_are_added_to_a_stream_that_appends():
    with Path("log").open("a") as log:
        print("kept", file=log, flush=True)
        command("predict", "run", "new.csv", "--output", f"/dev/fd/{log.fileno()}")
    assert Path("log").read_text() == "kept\n" + command("predict", "run", "new.csv").out


@pytest.mark.slow
def test_saved_splits_replace_no_input_and_no_result():
    Path("splits.json").write_text('{"splits": [{"test": [0, 1, 2]}, {"test": [3, 4, 5]}]}')
    for output, saying in (("splits.json", "is an input"), ("run/result.json", "saved run")):
        assert_refused("run", *STUDY, *INPUTS, "--save-splits", output, saying=saying)


@pytest.mark.slow
def test_saved_splits_take_no_name_that_the_run_is_about_to_use():
    done = command("run", *STUDY, "--out", "fresh", "--save-splits", "fresh/study.toml")
    assert done.is_refusal("saved run")


@pytest.mark.slow
def test_a_run_does_not_replace_the_result_that_it_reads():
    args = ("run/held-out.csv", "--target", "truth", "--features", "prediction")
    assert_refused("run", *args, "--model", "linear", "--out", "run", saying="is an input")


@pytest.mark.slow
def test_a_run_does_not_replace_data_that_has_the_name_of_a_result():
    with claim(Path("fresh")):
        shutil.copy("train.csv", "fresh/table.csv")
    done = command("run", "fresh/table.csv", *PRICE, "--out", "fresh")
    assert Path("fresh/table.csv").read_bytes() == Path("train.csv").read_bytes()
    assert (done.status, "is an input" in done.err) == (2, True)


@pytest.mark.slow
def test_the_edited_study_of_an_unfinished_run_is_kept():
    Path("run/result.json").unlink()
    edited = b"# A note of mine\n" + Path("run/study.toml").read_bytes()
    Path("run/study.toml").write_bytes(edited)
    assert command("run", "run/study.toml", "--seed", "1", "--out", "run", "--trust").status == 0
    assert edited in everything().values()
