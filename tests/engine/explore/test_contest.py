"""Methods of choosing, judged against the truth."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix
from sklearn.neighbors import KNeighborsClassifier

from tests.samples import generated
from tests.studies import catalogue, plan_of
from tui_eval._core.study.study import Compute, Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.readers.square_wave import CLASSES, NUMBERS
from tui_eval._engine import run as engine
from tui_eval._engine.explore.contest import contest_plan, fresh_sample, hold_contest
from tui_eval._engine.explore.true_confusion import true_confusion
from tui_eval._engine.plan.planning import make_plan
from tui_eval._host.loading import load_plugins

run = partial(engine.run, compute=Compute(jobs=1))
GRID = (np.arange(500) + 0.5) / 200
WAVE = np.repeat([0, 1, 0, 1, 0], 100)
PLUGIN = """
from dataclasses import dataclass
from tui_eval.api import Criterion, hookimpl

@dataclass(frozen=True)
class Stiffest(Criterion):
    '''The fewest degrees of freedom.'''
    def score(self, fit, context):
        return fit.dof

@hookimpl
def tui_eval_register(registry):
    registry.add_criterion("acme.stiffest", Stiffest)
"""


def contest_of(plan, samples, known=None, jobs=1):
    widened = contest_plan(plan, known or catalogue(), run)
    *_, contest = hold_contest(widened, Compute(jobs=jobs), lambda: False, samples)
    return widened, contest, {each.method: each for each in contest.methods}


def refitted(x, y, degree):
    """Squared errors when each row is left out, and the true and the training mean of them."""
    left_out = [
        y[i] - np.polyval(np.polyfit(np.delete(x, i), np.delete(y, i), degree), x[i])
        for i in range(len(x))
    ]
    whole = np.poly1d(np.polyfit(x, y, degree))
    true = np.mean((whole(GRID) - WAVE) ** 2) + 0.09
    return np.square(left_out), true, np.mean((whole(x) - y) ** 2)


@pytest.mark.slow
def test_the_standings_are_those_of_a_plain_refit_loop():
    wave, z = replace(NUMBERS, rows=30).dataset(), 0.674490
    options = {"evaluators": ("loo",), "interval": "normal", "confidence": 0.5}
    plan, contest, found = contest_of(plan_of(wave, "polynomial degree=1,4,6", **options), 8)
    picks, lowest, holds = {"loo": [], "resubstitution": []}, [], []
    for number in range(8):
        rows = fresh_sample(plan, number).dataset
        fits = [refitted(rows.x[:, 0], rows.y, degree) for degree in (1, 4, 6)]
        losses, true, _ = min(fits, key=lambda fit: fit[0].mean())
        picks["loo"].append((true, losses.mean()))
        holds.append(abs(losses.mean() - true) <= 1.2 * z * losses.std(ddof=1) / 30**0.5)
        picks["resubstitution"].append(min(fits, key=lambda fit: fit[2])[1:])
        lowest.append(min(fit[1] for fit in fits))
    for method, pairs in picks.items():
        true, estimate = np.sqrt(pairs).T
        record, misses = found[method], estimate - true
        assert (record.true_error, record.bias, record.spread) == pytest.approx(
            (true.mean(), misses.mean(), misses.std(ddof=1))
        )
    assert 0 < found["loo"].coverage == np.mean(holds) < 1
    assert found["resubstitution"].coverage is found["aic"].bias is None
    assert contest.lowest == pytest.approx(np.sqrt(lowest).mean())
    assert [found[each].fits for each in ("loo", "kfold", "aic")] == [90, 30, 3]


@pytest.mark.slow
def test_resubstitution_is_by_far_the_worst_on_the_square_wave():
    _, contest, _ = contest_of(make_plan(NUMBERS.dataset(), Study(), catalogue()), 10)
    worst, second, *_ = contest.methods
    assert worst.method == "resubstitution"
    assert worst.true_error - contest.lowest > 3 * (second.true_error - contest.lowest)


@pytest.mark.slow
def test_a_plugin_takes_part_and_workers_change_nothing(tmp_path):
    (tmp_path / "acme.py").write_text(PLUGIN)
    known = load_plugins([str(tmp_path / "acme.py")])
    plan = make_plan(NUMBERS.dataset(), Study(models=("polynomial degree=1,6",)), known)
    widened, alone, found = contest_of(plan, 60, known)
    samples = (fresh_sample(widened, number).dataset for number in range(60))
    lines = [np.polyval(np.polyfit(rows.x[:, 0], rows.y, 1), GRID) for rows in samples]
    expected = np.sqrt(np.mean((np.array(lines) - WAVE) ** 2, axis=1) + 0.09).mean()
    assert found["acme.stiffest"].true_error == pytest.approx(expected)
    assert contest_of(plan, 60, known, jobs=2)[1] == alone


def test_a_classifiers_true_error_and_confusion_are_those_on_many_new_rows():
    wave = CLASSES.dataset()
    winner = run(plan_of(wave, "knn k=5", final="none")).winner
    x, y = CLASSES.draw(40_000, 1)
    called = KNeighborsClassifier(5).fit(wave.x, wave.y).predict(x)
    assert winner.true_error == pytest.approx(np.mean(called != y), abs=0.008)
    assert np.array(true_confusion(winner.curve, wave.truth.mean)) == pytest.approx(
        confusion_matrix(y, called, normalize="all"), abs=0.008
    )


def test_rows_that_cannot_be_drawn_again_are_refused():
    with pytest.raises(InputError, match="need generated data"):
        contest_plan(plan_of(generated(), "linear"), catalogue(), run)
    wave = NUMBERS.dataset()
    grouped = replace(wave, info=replace(wave.info, groups=np.arange(80) // 4))
    with pytest.raises(InputError, match="no groups, times or weights"):
        contest_plan(plan_of(grouped, "linear"), catalogue(), run)
