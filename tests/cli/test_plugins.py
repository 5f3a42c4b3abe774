import json
import re
import runpy
import shlex
import sys
import tomllib
from pathlib import Path

import pytest

from tests.flats import command
from tests.plugin_files import write_plugin
from tui_eval._cli import main
from tui_eval._core.kinds import BASE_CLASSES


@pytest.fixture
def plugins(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def plugins(*words, status=0):
        assert main(["plugins", *words]) == status
        return capsys.readouterr()

    return plugins


@pytest.fixture
def mixed(tmp_path):
    loud = write_plugin(tmp_path, top="print('\\x1b[2Jhello')")
    return ["--plugin", loud, "--plugin", write_plugin(tmp_path, "bad", top="1 / 0")]


def test_the_json_has_components_with_origins_and_options_and_the_problems(plugins, mixed):
    document = json.loads(plugins("--json", *mixed).out)
    found = {(each["kind"], each["name"]): each for each in document["components"]}
    assert found["family", "ridge"]["origin"] == "tui-eval"
    assert found["evaluator", "mine"]["origin"] == "mine.py"
    assert [(o["name"], o["default"]) for o in found["evaluator", "mine"]["options"]] == [
        ("folds", 4)
    ]
    assert document["failed"] == [
        {"origin": "bad.py", "reason": "ZeroDivisionError: division by zero"}
    ]
    assert [each["origin"] for each in document["noisy"]] == ["mine.py"]


def test_the_list_shows_the_same_as_plain_text(plugins, mixed):
    text, errors = plugins(*mixed)
    for expected in ("Evaluator, from mine.py", "folds=4", "bad.py: ZeroDivisionError", "hello"):
        assert expected in text
    assert "\x1b" not in text
    assert not errors
    assert "1 / 0" in plugins(*mixed, "--debug").err


def test_show_prints_the_whole_help_whichever_side_the_file_is_named_on(plugins, mixed):
    text = plugins("show", "mine", *mixed).out
    assert "A longer account." in text
    assert "a whole number, at least 2" in text
    assert plugins(*mixed, "show", "mine").out == text


@pytest.mark.slow
def test_check_passes_a_sound_component(plugins):
    assert "It conforms." in plugins("check", "ridge").out


def test_check_fails_a_faulty_one_with_the_fix_and_on_request_the_traceback(plugins, tmp_path):
    words = ["check", "mine", "--plugin", write_plugin(tmp_path, measuring="1 / 0")]
    text, errors = plugins(*words, status=1)
    assert "FAIL shape" in text
    assert "Fix: " in text
    assert not errors
    assert "1 / 0" in plugins(*words, "--debug", status=1).err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["check", "rigde"], 'Did you mean "ridge"'),
        (["show", "rigde"], 'Did you mean "ridge"'),
        (["check", "ridge alfa=1"], 'Did you mean "alpha"'),
        (["check", ""], "no component"),
        (["--plugin", "absent.py"], "no Python file"),
    ],
)
def test_an_unknown_name_is_bad_input(plugins, words, message):
    assert message in plugins(*words, status=2).err


@pytest.mark.slow
@pytest.mark.parametrize("name", ["my-idea", "5x2_cv", "class"])
def test_a_new_plugin_registers_its_evaluator_and_passes_its_tests(plugins, monkeypatch, name):
    plugins("new", name)
    project = tomllib.loads(Path(name, "pyproject.toml").read_text())["project"]
    assert not any("tui" in requirement for requirement in project["dependencies"])
    (package,) = project["entry-points"]["tui_eval"].values()
    assert f"{name}.example" in plugins("--plugin", f"{name}/{package}/__init__.py").out
    monkeypatch.syspath_prepend(Path(name).resolve())
    tests = runpy.run_path(f"{name}/tests/test_example.py")
    tests["test_it_conforms"]()
    tests["test_one_bad_fold_does_not_move_the_estimate"]()


@pytest.mark.slow
@pytest.mark.parametrize("kind", BASE_CLASSES)
def test_a_new_plugin_of_each_kind_passes_its_tests_and_runs_as_suggested(
    plugins, monkeypatch, kind
):
    printed = plugins("new", f"my-{kind}", "--kind", kind).out
    monkeypatch.syspath_prepend(Path(f"my-{kind}").resolve())
    defined = runpy.run_path(f"my-{kind}/tests/test_example.py")
    conforms, behaves = (test for name, test in defined.items() if name.startswith("test_"))
    conforms()
    behaves()
    _, *words = shlex.split(printed.splitlines()[-1])
    # Without the app, and without the default models, which take long.
    words = (
        words if words[0] == "bootstrap" else ["run", *words, "--model", "linear", "--jobs", "1"]
    )
    done = command(*words, "--plugin", f"my-{kind}/tui_eval_my_{kind}/__init__.py")
    assert done.status == 0
    assert not re.search(r"failed:|failed \(|did not load", done.out + done.err)


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["", "My Idea", "../up", "a/b", "a.b", "idea-", "é", "a" * 41, "numpy", "builtin"]
)
def test_a_name_that_would_not_install_safely_is_refused(plugins, tmp_path, name):
    assert f'"{name}"' in plugins("new", name, status=2).err
    assert not list(tmp_path.iterdir())


def test_new_prints_a_command_that_installs_beside_this_tui_eval(plugins):
    (command,) = (line for line in plugins("new", "idea").out.splitlines() if " install " in line)
    assert sys.executable in shlex.split(command)
    assert command.endswith("-e ./idea")


def test_new_never_overwrites(plugins):
    plugins("new", "idea")
    Path("idea/README.md").write_text("mine")
    assert "exists already" in plugins("new", "idea", status=2).err
    assert Path("idea/README.md").read_text() == "mine"
