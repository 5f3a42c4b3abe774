import copy
import shlex
from dataclasses import fields, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tui_eval._cli.options import study_from
from tui_eval._cli.run import run
from tui_eval._core.study.study import OPTIONS, Study
from tui_eval._store.study_file import StudyFile, read_study, set_options, write_study
from tui_eval._workflow.command_line import command_line

AWKWARD = Study(
    data="/data/my flats.csv",
    sheet="2",
    separator="\t",
    decimal=",",
    encoding="cp1252",
    header_row=0,
    missing=("-999", "", "n, a"),
    target="it's $5",
    features=("a, b", 'c "d"', "e"),
    drop=("--f",),
    categorical=("e",),
    task="classification",
    positive="-1",
    group="g",
    time="t",
    models=("knn k=1..3", "ridge alpha=log(1e-3,1,4)"),
    evaluators=("loo", "kfold"),
    criteria=("bic",),
    metrics=("auc", "error"),
    select_by="bic",
    rule="one-se",
    interval="wilson",
    final="none",
    threshold="sensitivity=0.9",
    test="/data/test.csv",
    splits="/data/splits.json",
    seed=-3,
    confidence=0.1 + 0.7,
    fit_timeout=1e-05,
)


def sample(option):
    value = next(iter(option.choices), None) or option.type("7")
    return (value,) if option.repeats else value


EVERY_OPTION = replace(
    AWKWARD, **{name: sample(OPTIONS[name]) for name in OPTIONS.keys() - set_options(AWKWARD)}
)


def parsed(line):
    # A copy, as click keeps the first context's names for --help.
    given = copy.copy(run).make_context("run", shlex.split(line)[2:]).params
    options = {field.name: given[field.name] for field in fields(Study) if field.name != "data"}
    return study_from(given["source"], options, given["plugin_files"])


def test_every_option_survives_the_command_line_and_a_study_file(tmp_path):
    assert len(set_options(EVERY_OPTION)) == len(fields(Study))
    saved = StudyFile(EVERY_OPTION, ("/code/my plugin.py",))
    assert parsed(command_line(saved.study, saved.plugin_files)) == saved
    write_study(tmp_path / "study.toml", saved)
    assert read_study(tmp_path / "study.toml") == saved


@pytest.mark.slow
@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.lists(st.text(" ,\"'\\\n-aé", min_size=1), min_size=1).map(tuple))
def test_any_column_names_survive_the_command_line(names):
    study = Study(data="d.csv", features=names, target=names[0])
    assert parsed(command_line(study)).study == study


def test_defaults_are_left_out():
    study = Study(data="auto.csv", target="mpg", features=("a", "b"), models=("knn k=3",))
    assert (
        command_line(study) == "tui-eval run auto.csv --target mpg --features a,b --model 'knn k=3'"
    )
