import multiprocessing
import subprocess
import sys
from concurrent.futures import Future
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest
from loky.process_executor import TerminatedWorkerError

from tests.flats import PRICE, command, flats, write_csv
from tests.plugin_files import write_plugin
from tests.processes import fresh_command
from tests.samples import generated
from tests.studies import plan_of, result_of
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import Cancelled
from tui_eval._engine.execution.workers import worker_process
from tui_eval._engine.execution.workers.local import LocalWorkers
from tui_eval._engine.run import run
from tui_eval._report.result_json import json_text, to_document

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]


def result_json(result):
    return json_text(to_document(result))


def mixed_plan(*more):
    models = ("ridge alpha=0.1,10", "bagging base=linear size=2,4", "knn k=3,500", *more)
    evaluators = ("kfold", "bootstrap-632plus samples=60")
    return plan_of(generated(), *models, evaluators=evaluators, final="nested folds=2")


def workers_of(process):
    children = process.children(recursive=True)
    return [child for child in children if "LokyProcess" in " ".join(child.cmdline())]


def test_two_workers_print_the_same_json_as_one():
    plan = mixed_plan()
    assert result_json(run(plan, Compute(jobs=2))) == result_json(run(plan, Compute(jobs=1)))
    assert not workers_of(psutil.Process())


def test_a_small_plan_starts_no_worker():
    seen = []
    run(plan_of(generated(), "ridge"), on_event=lambda _: seen.extend(workers_of(psutil.Process())))
    assert not seen


def test_a_crash_or_a_hang_fails_its_candidate_only():
    result = result_of(generated(), "faulty fault=crash,hang,none", jobs=2, fit_timeout=1)
    crashed, hung, sound = result.candidates
    assert "crashed" in crashed.reason
    assert "timeout" in hung.reason
    assert sound.status == "ok"


def test_cancelling_ends_workers_in_the_middle_of_a_fit():
    started = []

    def cancel():
        started.extend(workers_of(psutil.Process()))
        return len(started) > 10

    with pytest.raises(Cancelled):
        run(plan_of(generated(), "faulty fault=hang"), Compute(jobs=2), cancel=cancel)
    assert not any(worker.is_running() for worker in started)


def test_workers_do_not_outlive_a_killed_run():
    script = (
        "from tests.studies import *; from tests.samples import generated;"
        "run(plan_of(generated(), 'faulty fault=hang'), Compute(jobs=2),"
        "on_event=lambda event: print(type(event).__name__, flush=True))"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, **pipes) as app:
        for _ in range(8):
            app.stdout.readline()
        workers = workers_of(psutil.Process(app.pid))
        app.kill()
        assert app.stderr.read() == b""
    _, left = psutil.wait_procs(workers, timeout=10)
    assert workers
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in left)


def test_files_named_like_modules_in_the_current_folder_break_no_worker(flats_csv, tmp_path):
    for name in ("random", "signal", "numpy"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('a script of the user')")
    args = ("run", flats_csv, *PRICE, "--json")
    done = fresh_command(*args, "--jobs", "2", cwd=tmp_path)
    assert (done.status, done.err) == (0, "")
    assert done.json == command(*args).json


def test_a_worker_whose_memory_grows_restarts_without_a_word(flats_csv, tmp_path):
    hoard = "import time; time.sleep(0.3); time.__dict__.setdefault('h', []).append(b'x' * 10**7)"
    plugin = write_plugin(tmp_path, measuring=hoard)
    args = ("run", flats_csv, *PRICE, "--plugin", plugin, "--evaluator", "mine folds=6")
    # A limit on each fit's time starts a worker, and one worker gets every job.
    options = ("--json", "--fit-timeout", "100", "--jobs", "1")
    done = fresh_command(*args, *options, env={"LOKY_MAX_MEMORY_LEAK_SIZE": "1e6"})
    assert done.json["candidates"][0]["status"] == "ok"
    assert done.err == ""


def test_where_loky_gives_no_exit_code_a_timeout_is_not_called_a_crash():
    ended = Future()
    ended.set_exception(TerminatedWorkerError("A worker process was unexpectedly terminated."))
    workers = LocalWorkers(generated(), 1, 5.0, lambda: True)
    workers._busy[ended] = Mock()
    assert "fit timeout of 5 s" in workers.outcome(ended).results.reason


def test_on_windows_a_worker_sees_its_run_end_though_its_parent_id_stays(monkeypatch):
    monkeypatch.setattr(worker_process, "sys", Mock(platform="win32", modules={}))
    monkeypatch.setattr(worker_process, "os", system := Mock(getppid=Mock(side_effect=[7, 7, 0])))
    monkeypatch.setattr(multiprocessing, "parent_process", lambda: Mock(is_alive=lambda: False))
    monkeypatch.setattr(worker_process, "time", clock := Mock())
    worker_process._Worker(generated(), None).watch(7)
    clock.sleep.assert_not_called()
    system._exit.assert_called_once_with(0)


def test_workers_that_start_together_save_the_model_of_one(tmp_path, no_figures):
    # The rows are too many for a pipe to hold, so each start waits for its process.
    path = write_csv(tmp_path / "flats.csv", flats(4_000))
    models = ("blend", "lightgbm size=2,15 leaves=4", "lightgbm size=60 rate=1 min-leaf=1")
    words = ("run", path, *PRICE[:4], *(f"--model={model}" for model in models), "--search", "race")
    options = ("--evaluator", "kfold folds=3", "--diagnostic", "importance rows=50", "--json")
    one, four = (command(*words, *options, "--jobs", n, "--out", tmp_path / n) for n in "14")
    assert len(one.json["candidates"][one.json["selected"]["index"]]["members"]) == 2
    assert four.out == one.out
    assert command("predict", tmp_path / "4", path) == command("predict", tmp_path / "1", path)
