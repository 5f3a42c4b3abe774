"""A run that names no model, from the command line."""

import json
import signal
import subprocess
import sys
import tomllib

import pytest

from tests.flats import command, flats, write_csv
from tests.processes import fresh_command

pytestmark = pytest.mark.slow

PRICE = ("--target", "price", "--features", "area,age,town")

KILLED_IN_THE_SECOND_ROUND = """
import os, signal, sys
from tui_eval import _cli
from tui_eval._engine.selection import racing

judge = racing._losers

def judge_or_die(benchmark, standing, splits):
    if splits == 3 and any(each.round == 1 for each in standing):
        os.kill(os.getpid(), signal.SIGKILL)
    return judge(benchmark, standing, splits)

racing._losers = judge_or_die
_cli.main()
"""


def test_one_worker_two_workers_and_a_run_killed_in_a_race_print_the_same_bytes(
    tmp_path, no_figures
):
    path = write_csv(tmp_path / "flats.csv", flats(150))
    words = ("run", path, *PRICE, "--effort", "quick", "--json")
    saving = (*words, "--jobs", "1", "--out", tmp_path / "run")
    killed = subprocess.run([sys.executable, "-c", KILLED_IN_THE_SECOND_ROUND, *saving])
    assert killed.returncode == -signal.SIGKILL
    resumed, one, two = command(*saving), command(*words, "--jobs", 1), command(*words, "--jobs", 2)
    assert "reused from the journal" in resumed.err
    assert json.loads(one.out)["dropped"]
    assert resumed.out == one.out == two.out


def test_a_run_cut_short_by_its_time_limit_repeats_from_its_saved_study(
    flats_csv, tmp_path, no_figures
):
    options = ("--jobs", 1, "--json")
    cut = command("run", flats_csv, *PRICE, "--time-limit", 1e-3, "--out", tmp_path / "a", *options)
    saved = tomllib.loads((tmp_path / "a" / "study.toml").read_text())
    assert (saved["rounds"], len(saved["models"])) == ([3], 3)
    assert "time_limit" not in saved
    assert not (tmp_path / "a" / "earlier").exists()
    assert "The time limit ended the search after round 1 of" in cut.err
    assert command("run", tmp_path / "a" / "study.toml", *options).out == cut.out


def test_without_openmp_the_run_takes_other_trees_and_warns(flats_csv, tmp_path):
    (package := tmp_path / "broken" / "lightgbm").mkdir(parents=True)
    for name in ("__init__.py", "libpath.py"):
        (package / name).write_text("raise OSError('libgomp.so.1: cannot open')")
    options = ("--effort", "quick", "--evaluator", "holdout", "--jobs", 1, "--json")
    done = fresh_command("run", flats_csv, *PRICE, *options, env={"PYTHONPATH": package.parent})
    assert done.status == 0
    result = json.loads(done.out)
    warnings = {warning["code"]: warning["message"] for warning in result["warnings"]}
    assert "install libgomp1" in warnings["no-lightgbm"]
    families = {row["family"] for row in result["candidates"] + result["dropped"]}
    assert "gradient-boosting" in families
    assert "lightgbm" not in families
    assert {row["status"] for row in result["candidates"]} == {"ok"}
