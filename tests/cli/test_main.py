"""What all commands share: exit statuses, messages, signals and pipes."""

import os
import pty
import signal
import subprocess
import sys

import pytest

from tests.flats import PRICE, command

TUI_EVAL = [sys.executable, "-c", "import sys, tui_eval._cli; sys.exit(tui_eval._cli.main())"]

SIGNALLING_PLUGIN = """
import os
from dataclasses import dataclass
import numpy as np
from tui_eval.api import Family, Model, Traits, hookimpl

fits = []

@dataclass(frozen=True)
class Constant(Model):
    value: float
    def predict(self, x):
        return np.full(len(x), self.value)

@dataclass(frozen=True, kw_only=True)
class Signalling(Family):
    def traits(self):
        return Traits(tasks=("regression",))
    def fit(self, rows):
        fits.append(1)
        try:
            if len(fits) == 7 and "SIGNAL" in os.environ:
                os.kill(os.getpid(), int(os.environ["SIGNAL"]))
        except KeyboardInterrupt:
            return Constant(0.0)  # As a learner that stops early would.
        return Constant(float(rows.y.mean()))

@hookimpl
def tui_eval_register(registry):
    registry.add_family("signalling", Signalling)
"""


@pytest.fixture
def signalling(flats_csv, tmp_path, no_figures):
    """The arguments of a run that sends itself the signal in $SIGNAL, half way through."""
    (plugin := tmp_path / "signalling.py").write_text(SIGNALLING_PLUGIN)
    more = ("--plugin", plugin, "--model", "signalling", "--jobs", 1, "--json")
    return [str(arg) for arg in ("run", flats_csv, *PRICE, *more)]


def resumes_to_the_same_bytes(args, out):
    resumed = command(*args, "--out", out)
    assert "reused from the journal" in resumed.err
    return (resumed.status, resumed.out) == (0, command(*args).out)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGTERM])
@pytest.mark.slow
def test_an_interrupted_run_resumes_to_the_same_bytes(signalling, tmp_path, monkeypatch, number):
    before = signal.signal(number, signal.default_int_handler)
    with monkeypatch.context() as patch:
        patch.setenv("SIGNAL", str(int(number)))
        stopped = command(*signalling, "--out", tmp_path / "run")
    assert signal.signal(number, before) is signal.default_int_handler
    assert (stopped.status, stopped.out) == (130, "")
    assert "The same command resumes" in stopped.err
    assert resumes_to_the_same_bytes(signalling, tmp_path / "run")


@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_bytes(signalling, tmp_path):
    environment = {**os.environ, "SIGNAL": str(int(signal.SIGKILL))}
    killed = subprocess.run([*TUI_EVAL, *signalling, "--out", tmp_path / "run"], env=environment)
    assert killed.returncode == -signal.SIGKILL
    assert resumes_to_the_same_bytes(signalling, tmp_path / "run")


@pytest.mark.slow
def test_a_run_under_nohup_outlives_its_terminal(signalling, monkeypatch):
    before = signal.signal(signal.SIGHUP, signal.SIG_IGN)
    monkeypatch.setenv("SIGNAL", str(int(signal.SIGHUP)))
    status = command(*signalling).status
    signal.signal(signal.SIGHUP, before)
    assert status == 0


def test_a_reader_that_leaves_early_causes_no_noise():
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    done = subprocess.run([*TUI_EVAL, "--version"], stdout=writing_end, stderr=subprocess.PIPE)
    os.close(writing_end)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_app_gets_its_study_before_anything_heavy_is_imported():
    script = """
import sys, types, tui_eval._cli
def launch(study, compute, plugin_files, trust, saved_run):
    heavy = {"numpy", "pandas", "scipy", "sklearn", "pyarrow"} & sys.modules.keys()
    print(study.data, study.features, compute.jobs, plugin_files, heavy, file=sys.stderr)
sys.modules["tui_eval._tui.launch"] = types.SimpleNamespace(launch=launch)
tui_eval._cli.main(["--jobs", "2", "d.csv", "--features", "a,b", "--plugin", "p.py"])
"""
    controller, terminal = pty.openpty()
    done = subprocess.run(
        [sys.executable, "-c", script], stdin=terminal, stdout=terminal, stderr=subprocess.PIPE
    )
    os.close(controller), os.close(terminal)
    assert done.stderr == b"d.csv ('a', 'b') 2 ('p.py',) set()\n"


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["demo:wine"], "needs a terminal"),
        (["-"], "tui-eval run -"),
        (["rnu", "d.csv"], 'Did you mean "run"'),
        (["--debug", "run", "d.csv"], "command first"),
        (["d.csv", "--json"], '"tui-eval run"'),
        (["run"], "Missing argument"),
        (["run", "d.csv", "--modle", "knn"], "--model"),
        (["run", "d.csv", "--model", "knn", "k=3"], "quotes"),
        (["run", "d.csv", "--jobs", "0"], "--jobs"),
        (["run", "absent\x1b.csv"], r'no file "absent\x1b.csv"'),
        (["run", "absent.toml"], "no study file"),
        (["show", "absent"], "no folder"),
    ],
)
def test_bad_usage_gets_one_clear_line(args, words):
    assert command(*args).is_refusal(words)


def test_a_run_in_which_every_candidate_fails_exits_with_1(flats_csv):
    done = command("run", flats_csv, "--target", "price", "--model", "knn k=500")
    assert (done.status, done.out) == (1, "")
    assert "500" in done.err


def test_only_debug_shows_the_traceback_of_a_bug(monkeypatch):
    monkeypatch.setattr("tui_eval._cli.bounds.hoeffding_margin", lambda *args: 1 / 0)
    quiet, loud = command("bounds", "--rows", 9), command("bounds", "--rows", 9, "--debug")
    assert (quiet.status, "Traceback" in quiet.err, "--debug" in quiet.err) == (1, False, True)
    assert "Traceback" in loud.err


@pytest.mark.slow
def test_a_plugin_that_fails_to_load_costs_one_line(flats_csv, tmp_path):
    (plugin := tmp_path / "broken.py").write_text("raise RuntimeError('oops')")
    done = command("run", flats_csv, *PRICE, "--plugin", plugin, "--json")
    assert done.json["selected"]["family"] == "linear"
    assert done.err == "Warning: The plugin broken.py did not load: RuntimeError: oops\n"


def test_the_help_lists_each_choice_once():
    out = command("run", "--help").out
    assert [out.count(choice) for choice in ("thorough", "ymd", "classification")] == [1, 1, 1]


@pytest.mark.parametrize("words", [(), ("run",), ("score",)])
def test_the_help_opens_with_three_examples_and_ten_options(words):
    examples, options = command(*words, "--help").out.split("\n\n")[2:4]
    assert sum(line.startswith("  tui-eval ") for line in examples.splitlines()) == 3
    flags = [line.split()[0] for line in options.splitlines() if line.startswith("  --")]
    assert len(flags) == 10
    assert {"--target", "--group", "--time"} < set(flags)


def test_the_help_lists_every_command():
    out = command("--help").out
    for name in ("run", "show", "predict", "bootstrap", "bounds", "plugins"):
        assert f"  {name} " in out
        assert f"Usage: tui-eval {name}" in command(name, "-h").out
