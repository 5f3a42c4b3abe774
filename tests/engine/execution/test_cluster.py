"""A real Dask scheduler and its workers, each a process on the loopback address."""

import contextlib
import os
import subprocess
import sys
import time

import psutil
import pytest

from tests.engine.execution.test_workers import ROOT, mixed_plan, result_json, workers_of
from tests.flats import PRICE, command, flats, write_csv
from tests.plugin_files import write_plugin
from tests.processes import fresh_command
from tests.samples import generated
from tests.studies import plan_of
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import Cancelled, InputError, RunFailed
from tui_eval._engine.run import run

pytestmark = pytest.mark.slow

LOOPBACK = "127.0.0.1"
PLUGIN = """
import functools, time, warnings
from dataclasses import dataclass
import numpy as np
from tui_eval import api

@functools.cache
def pause():
    return 0.05

@dataclass(frozen=True)
class Mean(api.Model):
    value: float
    def predict(self, x):
        return np.full(len(x), self.value)

@dataclass(frozen=True, kw_only=True)
class Wary(api.Family):
    \"""Counts the warnings of its own fit, as one that looks for non-convergence does.\"""
    warns: int = api.option(0, help="Warnings to give")
    def fit(self, rows):
        with warnings.catch_warnings(record=True, action="always") as caught:
            for _ in range(self.warns):
                time.sleep(pause())
                warnings.warn("slow")
                print("chatter")
            time.sleep(pause())
        return Mean(rows.y.mean() + 100 * len(caught))

@api.hookimpl
def tui_eval_register(registry):
    registry.add_family("wary", Wary)
    registry.add_family("calm", Wary)
"""


@contextlib.contextmanager
def dask(folder, *arguments):
    record = ("--scheduler-file", folder / "scheduler.json", "--host", LOOPBACK)
    common = (*record, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0")
    with subprocess.Popen(
        [sys.executable, "-m", "dask", *arguments, *common],
        env=os.environ | {"PYTHONPATH": str(ROOT), "DASK_TEMPORARY_DIRECTORY": str(folder)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as started:
        process = psutil.Process(started.pid)
        try:
            yield process
        finally:
            for each in (*process.children(recursive=True), process):
                with contextlib.suppress(psutil.NoSuchProcess):
                    each.kill()


def connected(folder):
    import distributed

    return distributed.Client(scheduler_file=folder / "scheduler.json", set_as_default=False)


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with dask(folder, "scheduler", "--port", "0"), connected(folder) as client:
        yield folder, client


@pytest.fixture
def cluster(scheduler):
    """Starts workers with these options, and gives the address and their processes."""
    folder, client = scheduler
    with contextlib.ExitStack() as stack:

        def start(count, *options):
            workers = [stack.enter_context(dask(folder, "worker", *options)) for _ in range(count)]
            client.wait_for_workers(count, timeout=120)
            return client.scheduler.address, workers

        yield start
    deadline = time.monotonic() + 60
    while client.nthreads() and time.monotonic() < deadline:
        time.sleep(0.05)


def test_a_run_outlives_one_worker_and_reports_the_loss_of_the_last(cluster, monkeypatch):
    address, workers = cluster(2, "--nthreads", "1", "--no-nanny")
    plan = mixed_plan("faulty fault=slow")
    killed_at = []

    def killing(worker):
        def kill(event):
            if worker.status() != psutil.STATUS_ZOMBIE and getattr(event, "fits_done", 0) > 100:
                worker.kill()
                killed_at.append(event.fits_done / event.fits_total)

        return kill

    on_cluster = run(plan, Compute(cluster=address), on_event=killing(workers[0]))
    assert 0 < killed_at[0] < 1
    assert result_json(on_cluster) == result_json(run(plan, Compute(jobs=1)))

    grace = "tui_eval._engine.execution.workers.cluster._SECONDS_WITHOUT_WORKERS"
    monkeypatch.setattr(grace, 0.5, raising=False)
    deadline = time.monotonic() + 30
    with pytest.raises((RunFailed, Cancelled)) as ended:
        options = {"on_event": killing(workers[1]), "cancel": lambda: time.monotonic() > deadline}
        run(plan, Compute(cluster=address), **options)
    assert "has no worker left" in str(ended.value)


def test_a_plugin_file_runs_on_a_threaded_worker_with_each_fits_warnings_apart(
    cluster, flats_csv, tmp_path
):
    address, (worker,) = cluster(1, "--nthreads", "2")
    (plugin := tmp_path / "wary.py").write_text(PLUGIN)
    models = ("--model", "wary warns=2", "--model", "calm", "--evaluator", "kfold folds=5")
    args = ("run", flats_csv, *PRICE[:4], "--plugin", plugin, *models, "--json")
    assert command(*args, "--cluster", address).json == command(*args, "--jobs", "1").json
    assert not workers_of(worker)


def test_the_default_run_prints_and_saves_the_same_on_a_cluster(cluster, tmp_path, no_figures):
    address, _ = cluster(2, "--nthreads", "1", "--no-nanny")
    path = write_csv(tmp_path / "flats.csv", flats(150))
    words = ("run", path, "--target", "price", "--effort", "quick", "--json", "--out")
    here = command(*words, tmp_path / "here", "--jobs", 1)
    there = command(*words, tmp_path / "there", "--cluster", address)
    assert here.json["dropped"]
    assert there.out == here.out
    assert command("predict", tmp_path / "there", path) == command(
        "predict", tmp_path / "here", path
    )


def test_a_lost_scheduler_is_reported_in_one_line(flats_csv, tmp_path):
    with (
        dask(tmp_path, "scheduler", "--port", "0") as scheduler,
        dask(tmp_path, "worker", "--nthreads", "1", "--no-nanny"),
        connected(tmp_path) as client,
    ):
        client.wait_for_workers(1, timeout=120)
        address = client.scheduler.address
        client.close()
        # The test's own scheduler ends in the middle of the run, as a fit is being scored.
        ending = f"import os, time; os.kill({scheduler.pid}, 9); time.sleep(60)"
        options = ("--plugin", write_plugin(tmp_path, measuring=ending), "--evaluator", "mine")
        done = fresh_command("run", flats_csv, *PRICE, *options, "--cluster", address)
    assert done.status == 1
    assert (
        done.err == "Error: The connection to the cluster was lost. Run again to go on from here.\n"
    )


def test_a_fit_timeout_is_refused_on_a_cluster():
    with pytest.raises(InputError, match="--fit-timeout"):
        run(plan_of(generated(), "linear", fit_timeout=1), Compute(cluster=f"{LOOPBACK}:1"))
