import contextlib
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.samples import generated
from tests.studies import plan_of, result_of
from tui_eval._core.errors import Cancelled, InputError
from tui_eval._core.study import Compute
from tui_eval._engine.run import run
from tui_eval._report.result_json import json_text, to_document

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
LOOPBACK = "127.0.0.1"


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
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT, stdout=subprocess.PIPE) as app:
        for _ in range(8):
            app.stdout.readline()
        workers = workers_of(psutil.Process(app.pid))
        app.kill()
    _, left = psutil.wait_procs(workers, timeout=10)
    assert workers
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in left)


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler and two workers, on the loopback address."""
    import distributed

    record = ("--scheduler-file", str(tmp_path / "scheduler.json"), "--host", LOOPBACK)
    common = (*record, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0")
    worker = ("worker", *common, "--nthreads", "1", "--no-nanny")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"PYTHONPATH": str(ROOT), "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
    with contextlib.ExitStack() as stack:
        processes = []
        for arguments in (("scheduler", *common, "--port", "0"), worker, worker):
            command = [sys.executable, "-m", "dask", *arguments]
            processes.append(
                stack.enter_context(subprocess.Popen(command, env=environment, **quiet))
            )
            stack.callback(processes[-1].kill)
        with distributed.Client(scheduler_file=record[1], set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        yield address, processes[1:]


def test_a_cluster_prints_the_same_json_even_when_a_worker_is_killed(cluster):
    address, workers = cluster
    plan = mixed_plan("faulty fault=slow")
    killed_at = []

    def kill_one(event):
        if not killed_at and getattr(event, "fits_done", 0) > 100:
            workers[0].kill()
            killed_at.append(event.fits_done / event.fits_total)

    on_cluster = run(plan, Compute(cluster=address), on_event=kill_one)
    assert 0 < killed_at[0] < 1
    assert result_json(on_cluster) == result_json(run(plan, Compute(jobs=1)))


def test_a_fit_timeout_is_refused_on_a_cluster():
    with pytest.raises(InputError, match="--fit-timeout"):
        run(plan_of(generated(), "linear", fit_timeout=1), Compute(cluster=f"{LOOPBACK}:1"))
