"""The code and the commands of docs/plugins.md, run as written."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tui.driver import opened
from tui_eval._cli import main
from tui_eval.testing import assert_conforms
from tui_eval.testing._conformance import CHECKS

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "plugins.md").read_text("utf-8")
*PLUGIN, TESTS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
COMMANDS = re.search(r"```sh\n(.*?)```", PAGE, re.DOTALL)[1].replace("\\\n", "").splitlines()


@pytest.fixture(autouse=True)
def plugin_file(tmp_path, monkeypatch):
    (tmp_path / "acme.py").write_text("\n\n".join(PLUGIN), "utf-8")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "spec",
    [
        "acme.median-oob samples=8",
        "acme.fpe",
        "acme.subagging size=2",
        "acme.mean",
        "acme.pinball",
        "acme.money",
        "acme.winsorise",
        "acme.tolerance",
    ],
)
def test_its_components_conform(spec):
    assert_conforms(spec, plugins=["acme.py"])


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[9:22])
def test_its_commands_work(command, capsys):
    assert main(shlex.split(command)[1:]) == 0
    printed = capsys.readouterr()
    assert "acme.kernel" in printed.out
    assert not re.search("failed:|candidates? failed|did not load", printed.out + printed.err)


@pytest.mark.parametrize("name", re.findall(r"def (test_\w+)", TESTS))
def test_its_tests_pass(name):
    defined = {}
    exec(TESTS, defined)
    defined[name]()


@pytest.mark.parametrize(
    ("name", "to_its_list", "summary", "option"),
    [
        ("acme.kernel", (), "weighted by a Gaussian kernel", "In standard deviations"),
        ("acme.subagging", (), "drawn without replacement", "Share of the rows for each member"),
        ("acme.median-oob", ("right", "enter"), "Median out-of-bag score", "samples to draw"),
    ],
)
async def test_its_components_have_help_and_a_form_in_the_app(name, to_its_list, summary, option):
    async with opened(data="demo:diabetes", models=("linear",), plugins=["acme.py"]) as user:
        await user.presses("2", *to_its_list)
        await user.moves_to(name)
        await user.presses("question_mark")
        assert "from acme.py" in user.reads
        assert summary in user.reads
        await user.presses("escape", "enter")
        assert f"─ {name} ─" in user.screen
        assert option in user.reads


def test_it_passes_strict_type_checking():
    command = [sys.executable, "-m", "mypy", "--strict", Path("acme.py").resolve()]
    checked = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout


def test_it_lists_every_check():
    assert all(f"`{check.name}`" in PAGE for checks in CHECKS.values() for check in checks)
