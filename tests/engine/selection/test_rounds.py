import multiprocessing
from dataclasses import replace
from types import SimpleNamespace

import psutil
import pytest

from tests.samples import generated
from tests.studies import Faulty, codes, plan_of
from tui_eval._core.results.events import Chosen
from tui_eval._core.study.study import Compute
from tui_eval._engine.run import run
from tui_eval._engine.scoring.benchmark import Benchmark
from tui_eval._engine.selection import rounds
from tui_eval._workflow.saving import open_run

pytestmark = pytest.mark.slow

ONE = Compute(jobs=1)


@pytest.fixture
def clock(monkeypatch):
    """It stands still until a test moves it."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(rounds, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


@pytest.fixture
def late_second_round(clock, monkeypatch):
    """The time runs out just as the second round's last fit ends."""
    fit = Benchmark.fit

    def fit_slowly(benchmark, scheduler, number=0):
        fit(benchmark, scheduler, number)
        clock.now += 11 * number

    monkeypatch.setattr(Benchmark, "fit", fit_slowly)


def limited(*models, rounds=(1, 1), **options):
    return plan_of(generated(), *models, rounds=rounds, time_limit=1, **options)


def families(result):
    return [row.family for row in result.candidates]


def test_a_round_that_ends_late_is_given_up_with_its_warnings(late_second_round):
    result = run(limited("linear", "faulty fault=print"), ONE)
    assert families(result) == ["linear"]
    assert "plugin-output" not in codes(result)


def test_a_round_that_ends_in_time_is_kept(clock):
    assert families(run(limited("linear", "spy"), ONE)) == ["linear", "spy"]


def test_giving_up_the_models_that_were_left_over_for_the_last_round_is_said(late_second_round):
    said = []
    with open_run(limited("linear", "spy", rounds=(1,)), None, said.append) as job:
        job.run(ONE)
    assert said == ["The time limit ended the search after round 1 of 2."]


def test_a_blend_alone_is_not_the_round_that_always_ends(late_second_round):
    result = run(limited("blend", "ridge alpha=1,10", "spy"), ONE)
    assert families(result) == ["blend", "ridge", "ridge"]


def test_with_one_job_the_limit_ends_the_fit_under_way(clock, tmp_path):
    started, fitter = tmp_path / "started", []

    class Blocking(Faulty):
        def fit(self, rows):
            if multiprocessing.parent_process() is None:
                raise ValueError("here, nothing could end this fit")
            (part := started.with_suffix(".part")).write_text(str(psutil.Process().pid))
            part.rename(started)
            return super().fit(rows)

    def on_event(event):
        if started.exists() and not fitter:
            fitter.append(psutil.Process(int(started.read_text())))
            clock.now = 2
        if isinstance(event, Chosen):
            assert fitter and not fitter[0].is_running()

    plan = limited("linear", "faulty fault=hang")
    first, second = plan.candidates
    second = replace(second, family=replace(second.family, instance=Blocking(fault="hang")))
    result = run(replace(plan, candidates=(first, second)), ONE, on_event=on_event)
    assert families(result) == ["linear"]
