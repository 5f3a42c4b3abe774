"""The manual's examples run as written, and it names every option."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from tests.flats import command
from tui_eval._store.study_file import read_study

DOCS = Path(__file__).parents[2] / "docs"


def text_of(page):
    (path,) = DOCS.rglob(page)
    return path.read_text("utf-8")


def examples(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)
    assert found
    return found


JOBS = [f"jobs/{page.name}" for page in sorted((DOCS / "jobs").glob("[a-z]*.md"))]


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", ["command-line.md", "comparing.md", "forecasts.md", "report.md", "steps.md", *JOBS]
)
def test_each_command_runs(page, tmp_path, monkeypatch, no_figures):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(DOCS / "jobs" / "make_samples.py", run_name="__main__")
    for line in "".join(examples(page, "sh")).splitlines():
        done = command(*shlex.split(line)[1:])
        assert done.status == 0, (line, done.err)


@pytest.mark.parametrize(
    "name", ["run", "score", "show", "predict", "compare", "check", "bootstrap", "bounds"]
)
def test_each_option_is_described(name):
    options = re.findall(r"^  (--[a-z-]+)", command(name, "--help").out, re.MULTILINE)
    manual = text_of("command-line.md")
    assert options
    assert [option for option in options if option not in manual] == []


@pytest.mark.slow
def test_the_script_runs():
    names = {}
    exec(*examples("python-api.md", "python"), names)
    assert names["final"]["low"] < names["best_five"]["kfold.mse"].min() < names["final"]["high"]
    assert len(names["predictions"]) == 5


def test_the_study_file_opens(tmp_path):
    (tmp_path / "s.toml").write_text(*examples("formats.md", "toml"))
    assert read_study(tmp_path / "s.toml").study.fit_timeout == 60
