"""Tasks that start early, on workers that are simulated in this process."""

from concurrent.futures import Future
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from tests.samples import generated, rows_of
from tests.studies import MemoryJournal, plan_of
from tui_eval._core.models.fitting import fit_models
from tui_eval._core.study.study import Compute
from tui_eval._engine.execution import dispatch, scheduler
from tui_eval._engine.execution.fit_predict import fit_predict
from tui_eval._engine.execution.job import Job, ModelJob
from tui_eval._engine.execution.workers import Workers
from tui_eval._engine.final.refit import refit
from tui_eval._engine.run import run
from tui_eval._report.result_json import json_text, to_document

pytestmark = pytest.mark.slow

MODELS = ("blend", "ridge alpha=0.1,10,1e5", "lightgbm size=1,30,70,120 leaves=4", "knn k=1,5,40")


class Shuffling(Workers):
    """Jobs end one at a time, in a random order. Those that `hangs` picks never do."""

    def __init__(self, dataset, count, seed, hangs):
        self.dataset, self.count, self.hangs = dataset, count, hangs
        self.rng = np.random.default_rng(seed)
        self.sent, self.ended, self.busy, self.most_busy, self.now = [], [], {}, 0, 0.0

    def capacity(self):
        return self.count

    def submit(self, job):
        self.sent.append(job)
        self.busy[future := Future()] = job
        self.most_busy = max(self.most_busy, len(self.busy))
        return future

    def wait(self, futures, timeout, return_when):
        self.now += timeout
        assert self.now < 1_000, "the run is stuck"
        if not (able := [future for future, job in self.busy.items() if not self.hangs(job)]):
            return SimpleNamespace(done=[])
        future = able[self.rng.integers(len(able))]
        future.set_result(fit_predict(self.dataset, self.busy.pop(future)))
        return SimpleNamespace(done=[future])

    def outcome(self, finished):
        return finished.result()

    def abandon(self, unfinished):
        self.ended.append(self.busy.pop(unfinished))

    def close(self):
        pass


@pytest.fixture
def run_on(monkeypatch):
    def run_on(count, plan, seed=0, hangs=lambda job: False, **options):
        workers = Shuffling(plan.dataset, count, seed, hangs)
        monkeypatch.setattr(scheduler, "open_workers", lambda *_: workers)
        monkeypatch.setattr(dispatch, "wait", workers.wait)
        monkeypatch.setattr(dispatch, "time", SimpleNamespace(monotonic=lambda: workers.now))
        return run(plan, Compute(), **options), workers

    return run_on


def race(*models, **options):
    options = {"search": "race rows=5", "evaluators": "kfold folds=5", "rounds": (2, 1)} | options
    return plan_of(generated(), *(models or MODELS), **options)


def as_json(result):
    return json_text(to_document(result))


@pytest.mark.parametrize(("count", "seed"), [(2, 0), (3, 1), (16, 2)])
def test_any_workers_in_any_order_give_the_result_and_the_journal_of_one(run_on, count, seed):
    alone, shared = MemoryJournal(), MemoryJournal()
    expected, _ = run_on(1, race(), journal=alone)
    found, workers = run_on(count, race(), seed, journal=shared)
    assert any(row.status == "dropped" for row in expected.candidates)
    assert as_json(found) == as_json(expected)
    np.testing.assert_equal(dict(shared), dict(alone))
    assert workers.most_busy >= min(count, 15)


def test_one_worker_fits_nothing_in_vain(run_on):
    _, workers = run_on(1, race(), journal=(journal := MemoryJournal()))
    assert sum(len(job.grid) for job in workers.sent) == len(journal)


def test_nothing_that_the_journal_holds_is_started_early(run_on):
    run_on(1, race("spy", "spy shift=0.01", rounds=(1,)), journal=(journal := MemoryJournal()))
    assert not run_on(4, race("spy", "spy shift=0.01", rounds=(1,)), journal=journal)[1].sent


def test_early_fits_of_a_dropped_candidate_hold_nothing_up(run_on):
    def plan():
        return race("ridge alpha=1", "spy shift=1e6", rounds=())

    def is_of_the_loser(job):
        return isinstance(job, Job) and getattr(job.grid[0], "shift", 0)

    expected, alone = run_on(1, plan())
    needed = [job.seeds for job in alone.sent if is_of_the_loser(job)]
    found, workers = run_on(
        10, plan(), hangs=lambda job: is_of_the_loser(job) and job.seeds not in needed
    )
    assert sum(bool(is_of_the_loser(job)) for job in workers.sent) > len(needed)
    assert as_json(found) == as_json(expected)


def test_workers_share_a_blends_refit_and_it_predicts_as_if_fitted_here(run_on):
    models = ("blend", "spy shift=5", "spy shift=-5")
    plan, again = race(*models, rounds=()), race(*models, rounds=())
    result, workers = run_on(4, plan, needs_model=True)
    assert sum(isinstance(job, ModelJob) for job in workers.sent) == len(result.winner.members) > 1
    shared, here = (refit(each, result.winner).predict(plan.dataset.x) for each in (plan, again))
    np.testing.assert_array_equal(shared.values, here.values)


def test_an_early_fit_of_a_whole_grid_serves_those_of_it_that_stay(run_on):
    plan = race("lightgbm size=1,2,70,120 leaves=4 min-leaf=3", rounds=())
    result, workers = run_on(16, plan)
    assert {row.status for row in result.candidates} == {"ok", "dropped"}
    fits = [job for job in workers.sent if hasattr(job.grid[0], "leaves")]
    assert [len(job.grid) for job in fits] == [4] * 5


@pytest.mark.parametrize("rows", [1, 20])
@pytest.mark.parametrize(("steps", "classes"), [("", 0), ("", 3), ("log-target | ", 0)])
def test_lightgbm_gives_a_size_the_same_digits_in_any_grid(steps, classes, rows):
    data = generated(classes=classes)
    data = data if classes else replace(data, y=np.exp(data.y))
    plan = plan_of(data, f"{steps}lightgbm size=7,50,64,130 leaves=4 min-leaf=3")
    grid = [candidate.family.instance for candidate in plan.candidates]
    assert all(each.grid_invariant for each in grid)
    together = fit_models(grid, rows_of(data)).predict(data.x[:rows])
    for place, each in enumerate(grid):
        alone = fit_models([each], rows_of(data)).predict(data.x[:rows])
        np.testing.assert_array_equal(alone[0], together[place])
