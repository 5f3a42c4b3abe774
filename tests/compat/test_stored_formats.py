"""Files that earlier releases wrote still open, and those of later releases are refused."""

import contextlib
import json
import re
import shutil
import sqlite3
from pathlib import Path

import numpy as np
import pytest

from tests.compat.comparing import assert_same_findings, assert_same_predictions, holds
from tests.compat.make_fixtures import MODELS, RECORD, predictions_of
from tests.compat.releases import DIGESTS, folder_of
from tests.flats import command
from tui_eval._host.loading import load_plugins
from tui_eval._store.journal import SqliteJournal
from tui_eval._store.model_file import read_model

RELEASES = [folder_of(release) for release in DIGESTS]


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def old(request, tmp_path, no_figures):
    return Path(shutil.copytree(request.param, tmp_path / "old"))


def test_a_result_reopens_whole(old):
    saved = json.loads((old / "run/result.json").read_text())
    assert holds(command("show", old / "run", "--json").json, saved)
    assert f"Winner: {saved['selected']['label']}" in command("show", old / "run").out


@pytest.mark.slow
def test_a_study_runs_again_in_its_folder_on_its_splits(old):
    saved = json.loads((old / "run/result.json").read_text())
    args = ("--splits", old / "splits.json", "--out", old / "run", "--json")
    again = command("run", old / "run/study.toml", *args).json
    assert_same_findings(again, saved)
    for before, now in zip(saved["candidates"], again["candidates"], strict=True):
        assert now["criteria"] == pytest.approx(before["criteria"])


def test_a_journal_is_read(old):
    with contextlib.closing(SqliteJournal(old / "run/journal.sqlite", pytest.fail)) as journal:
        np.testing.assert_equal(journal.read(["known"]), {"known": RECORD})


def test_a_run_predicts_as_it_did(old):
    assert_same_predictions(
        command("predict", old / "run", old / "new.csv"), old / "predictions.csv"
    )


@pytest.mark.slow
def test_each_saved_model_predicts_as_it_did(old):
    for name, expected in json.loads((old / "models.json").read_text()).items():
        model = read_model(old / "models" / f"{name}.model", print, trust="sklearn" in name)
        assert predictions_of(model, old / "new.csv") == pytest.approx(expected), name


def test_each_release_saves_a_model_of_every_built_in_family():
    saved = {re.match(r"[\w-]+:?", spec)[0] for specs in MODELS.values() for spec in specs}
    built_in = [c for c in load_plugins().of_kind("family", "ensemble") if c.origin == "tui-eval"]
    assert saved >= {component.name for component in built_in}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "args"),
    [
        ("run/result.json", ["show", "run"]),
        ("run/.tui-eval.json", ["show", "run"]),
        ("run/.tui-eval.json", ["run", "run/study.toml", "--out", "run"]),
        ("run/winner.model", ["predict", "run", "new.csv"]),
        ("run/study.toml", ["run", "run/study.toml"]),
        ("splits.json", ["run", "run/study.toml", "--splits", "splits.json"]),
    ],
)
def test_a_newer_format_is_refused_and_left_alone(old, monkeypatch, file, args):
    monkeypatch.chdir(old)
    content = Path(file).read_bytes()
    newer = content.replace(b'"format": ', b'"format": 9', 1).replace(
        b"format = ", b"format = 9", 1
    )
    Path(file).write_bytes(newer)
    assert command(*args).is_refusal("format 9", "Upgrade")
    assert Path(file).read_bytes() == newer


def test_a_newer_journal_is_refused(old):
    with contextlib.closing(sqlite3.connect(old / "run/journal.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    done = command("run", old / "run/study.toml", "--out", old / "run")
    assert done.is_refusal("format 99", "Upgrade")
