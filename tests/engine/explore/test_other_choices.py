"""Reshuffling, more folds or samples, and every method at once."""

from dataclasses import astuple
from functools import partial
from itertools import islice

import numpy as np
import pytest

from tests.samples import generated
from tests.studies import MemoryJournal, catalogue, plan_of, result_of, scores
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import InputError
from tui_eval._engine import run as engine
from tui_eval._engine.explore.every_method import with_every_method
from tui_eval._engine.explore.reshuffle import reshuffle
from tui_eval._engine.explore.split_count import vary_split_count
from tui_eval._engine.plan.planning import make_plan

run = partial(engine.run, compute=Compute(jobs=1))
RIDGE = "ridge alpha=0.1,3,1000"


def widened(dataset, model, **options):
    return with_every_method(plan_of(dataset, model, **options), catalogue(), run)


@pytest.mark.slow
def test_reshuffling_shares_wins_between_near_equals_and_gives_none_to_a_poor_model():
    plan = plan_of(generated(rows=40, noise=2), "knn k=5,6,35")
    results = []

    def remembering(variant):
        results.append(run(variant, journal=journal))
        return results[-1]

    journal = MemoryJournal()
    tallies = list(reshuffle(plan, remembering))
    table = np.array([scores(result) for result in results])
    assert len(set(table[:, 0])) == 20
    assert {each.candidate for each in tallies[-1].contenders} == {0, 1}
    for each in tallies[-1].contenders:
        own = table[:, each.candidate]
        assert each.wins == np.sum(table.argmin(axis=1) == each.candidate)
        assert astuple(each.score)[:3] == pytest.approx((own.mean(), own.min(), own.max()))
    assert list(islice(reshuffle(plan, run), 3)) == tallies[:3]


@pytest.mark.parametrize("method", ["loo", "time-ordered", "resubstitution", "bic"])
def test_a_selection_without_random_splits_cannot_be_reshuffled(method):
    options = {"criteria" if method == "bic" else "evaluators": method, "select_by": method}
    with pytest.raises(InputError, match=f"{method} draws no splits at random"):
        next(reshuffle(plan_of(generated(), RIDGE, **options), run))


def test_each_number_of_folds_gives_what_that_study_would():
    data = generated(rows=15)
    plan = plan_of(data, RIDGE, evaluators="kfold repeats=2")
    points = list(vary_split_count(plan, "folds", catalogue(), run))
    assert [point.count for point in points] == [2, 3, 5, 10]
    for point in points:
        winner = result_of(data, RIDGE, evaluators=f"kfold repeats=2 folds={point.count}").winner
        assert (point.winner, point.estimate) == (winner.index, winner.estimate("kfold", "mse"))


@pytest.mark.parametrize(
    ("evaluator", "used"), [("kfold", "bootstrap-oob"), ("bootstrap-632", "bootstrap-632")]
)
def test_samples_vary_for_the_studys_own_bootstrap_or_else_an_honest_one(evaluator, used):
    plan = plan_of(generated(), RIDGE, evaluators=evaluator)
    points = islice(vary_split_count(plan, "samples", catalogue(), run), 2)
    assert [(point.evaluator, point.count) for point in points] == [(used, 10), (used, 30)]


def test_a_time_ordered_study_is_never_shuffled():
    plan = plan_of(generated(), RIDGE, evaluators="time-ordered")
    assert next(vary_split_count(plan, "folds", catalogue(), run)).evaluator == "time-ordered"
    with pytest.raises(InputError, match="time order"):
        next(vary_split_count(plan, "samples", catalogue(), run))
    wider = with_every_method(plan, catalogue(), run)
    assert wider.study.evaluators == ("time-ordered", "resubstitution")
    assert wider.left_out["kfold"] == "it would train on the future"


def test_every_added_method_has_a_pick_and_the_selection_is_unchanged():
    data = generated()
    wider = widened(data, RIDGE)
    before, after = result_of(data, RIDGE), run(make_plan(data, wider.study, catalogue()))
    assert set(wider.left_out) == {"time-ordered", "vc"}
    assert {"loo", "bootstrap-632plus", "cp", "bic"} < set(after.picks)
    assert None not in after.picks.values()
    assert after.selected == before.selected


def test_adding_every_method_twice_adds_nothing_more():
    data = generated()
    study = widened(data, RIDGE).study
    assert with_every_method(make_plan(data, study, catalogue()), catalogue(), run).study == study


def test_added_bootstraps_share_the_samples_of_the_studys_own():
    wider = widened(generated(), RIDGE, evaluators="bootstrap-oob samples=30")
    assert "bootstrap-632 samples=30" in wider.study.evaluators


def test_leaving_out_each_row_of_a_large_file_is_not_added():
    assert "1,500 splits" in widened(generated(rows=1500), "linear").left_out["loo"]
