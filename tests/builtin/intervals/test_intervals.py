import numpy as np
import pytest
from scipy import optimize, stats
from tui_eval_builtin.intervals import (
    ClopperPearson,
    CorrectedT,
    Hall,
    Hoeffding,
    Normal,
    Percentile,
    Wilson,
)
from tui_eval_builtin.metrics import Accuracy, ErrorRate, MeanSquaredError, RootMeanSquaredError

from tui_eval._core.scores.losses import summarise_losses
from tui_eval.api import NotApplicable, Spread

ERROR, MSE = ErrorRate(), MeanSquaredError()


def spread_of(losses, metric=MSE, *, units=None, inflation=1.0, confidence=0.95, scores=None):
    summary = summarise_losses(np.atleast_2d(losses).astype(float), units)
    return Spread(
        metric=metric,
        confidence=confidence,
        scores=metric.from_loss(summary.mean),
        inflation=inflation,
        losses=lambda: summary,
        resampled_scores=lambda: np.atleast_2d(scores),
        split_scores=lambda: np.atleast_2d(scores),
        standard_errors=lambda: summary.standard_error,
        units=lambda: summary.units,
        test_to_train=1 / 9,
    )


def ends(interval, *arguments, **options):
    return sorted(float(end[0]) for end in interval.bounds(spread_of(*arguments, **options)))


def errors(wrong, rows):
    return np.arange(rows) < wrong


@pytest.mark.parametrize(
    ("interval", "method"), [(Wilson(), "wilson"), (ClopperPearson(), "exact")]
)
@pytest.mark.parametrize(("wrong", "rows"), [(0, 20), (1, 20), (66, 332), (20, 20), (0, 1)])
@pytest.mark.parametrize("confidence", [0.8, 0.95])
def test_binomial_intervals_equal_scipys(interval, method, wrong, rows, confidence):
    expected = stats.binomtest(wrong, rows).proportion_ci(confidence, method)
    found = ends(interval, errors(wrong, rows), ERROR, confidence=confidence)
    assert found == pytest.approx(list(expected), abs=1e-9)


def test_the_interval_of_accuracy_mirrors_that_of_error():
    expected = stats.binomtest(45, 50).proportion_ci(method="wilson")
    assert ends(Wilson(), errors(5, 50), Accuracy()) == pytest.approx(list(expected))


def test_inflation_counts_fewer_rows():
    expected = stats.binomtest(25, 100).proportion_ci(method="wilson")
    assert ends(Wilson(), errors(36, 144), ERROR, inflation=1.2) == pytest.approx(list(expected))


@pytest.mark.parametrize("wrong_groups", [0, 30])
def test_groups_of_identical_rows_count_as_one_row_each(wrong_groups):
    units = np.repeat(np.arange(100), 20)
    expected = stats.binomtest(wrong_groups, 100).proportion_ci(method="wilson")
    found = ends(Wilson(), errors(wrong_groups, 100)[units], ERROR, units=units)
    assert found == pytest.approx(list(expected), abs=0.003)


def test_groups_never_count_for_more_than_their_rows():
    alike = np.tile(errors(1, 4), 25)
    low, high = ends(Wilson(), alike, ERROR, units=np.repeat(np.arange(25), 4))
    ungrouped = stats.binomtest(25, 100).proportion_ci(method="wilson")
    assert low < ungrouped.low < ungrouped.high < high < 0.36


@pytest.mark.parametrize("interval", [Wilson(), ClopperPearson()])
def test_binomial_intervals_decline_other_losses(interval):
    with pytest.raises(NotApplicable, match="rates"):
        ends(interval, [0.5, 2.0])


def test_halls_ends_solve_the_papers_cubic():
    losses = np.random.default_rng(0).chisquare(1, 60)
    a, t = stats.skew(losses) / np.sqrt(60), stats.t.ppf(0.975, 59)

    def transformed(mean, target):
        x = (losses.mean() - mean) / stats.sem(losses)
        return x + a * x**2 / 3 + a**2 * x**3 / 27 + a / 6 - target

    expected = [optimize.brentq(transformed, -9, 9, args=(target,)) for target in (t, -t)]
    assert ends(Hall(), losses) == pytest.approx(expected)
    assert ends(Hall(), losses, RootMeanSquaredError()) == pytest.approx(np.sqrt(expected))


def test_without_skew_halls_interval_is_students():
    losses = np.arange(11.0)
    expected = stats.t.interval(0.95, 10, 5, 1.2 * stats.sem(losses))
    assert ends(Hall(), losses, inflation=1.2) == pytest.approx(list(expected))


def test_on_squared_errors_hall_covers_better_than_the_normal_interval():
    spread = spread_of(np.random.default_rng(0).chisquare(1, (4000, 40)))
    hall, normal = (
        np.mean((low <= 1) & (high >= 1))
        for low, high in (Hall().bounds(spread), Normal().bounds(spread))
    )
    assert normal < 0.92 < hall


@pytest.mark.slow
@pytest.mark.parametrize(("groups", "size"), [(7, 5), (8, 20), (30, 20)])
def test_hall_covers_on_a_test_part_of_few_groups(groups, size):
    rng = np.random.default_rng(0)
    units = np.repeat(np.arange(groups), size)
    noise = rng.normal(size=(4000, groups))[:, units] + rng.normal(size=(4000, len(units)))
    low, high = Hall().bounds(spread_of(noise**2 / 2, units=units))
    assert 0.92 < np.mean((low <= 1) & (high >= 1)) < 0.96


def test_the_normal_interval_equals_scipys():
    losses = np.random.default_rng(0).exponential(size=30)
    expected = stats.norm.interval(0.9, losses.mean(), stats.sem(losses))
    assert ends(Normal(), losses, confidence=0.9) == pytest.approx(list(expected))


def test_corrected_t_adds_the_test_share_to_the_variance_and_skips_undefined_splits():
    folds = np.random.default_rng(0).uniform(size=10)
    scale = np.sqrt((1 / 10 + 1 / 9) * folds.var(ddof=1))
    expected = stats.t.interval(0.95, 9, folds.mean(), scale)
    assert ends(CorrectedT(), folds, scores=[*folds, np.nan]) == pytest.approx(list(expected))


def test_corrected_t_declines_a_single_split():
    with pytest.raises(NotApplicable, match="two splits"):
        ends(CorrectedT(), [1.0, 2.0], scores=[1.5])


@pytest.mark.filterwarnings("error")
def test_percentiles_stretch_by_the_inflation_and_skip_undefined_resamples():
    scores = [[*np.linspace(0, 100, 201), np.nan], [np.nan] * 202]
    low, high = Percentile().bounds(spread_of([[50, 50], [1, 1]], scores=scores, inflation=1.2))
    np.testing.assert_allclose([low, high], [[50 - 57, np.nan], [50 + 57, np.nan]])


def test_a_perfect_score_gets_wilsons_interval_and_not_one_of_no_width():
    expected = stats.binomtest(30, 30).proportion_ci(method="wilson")
    found = ends(Percentile(), errors(0, 30), Accuracy(), scores=np.ones(500))
    assert found == pytest.approx(list(expected))


def test_hoeffding_gives_the_textbook_margin_times_the_range():
    assert ends(Hoeffding(), errors(20, 40), ERROR) == pytest.approx([0.285, 0.715], abs=5e-4)
    assert ends(Hoeffding(range=4), np.full(40, 2)) == pytest.approx([1.141, 2.859], abs=5e-4)


def test_hoeffding_asks_for_the_range_of_an_unbounded_loss():
    with pytest.raises(NotApplicable, match="range="):
        ends(Hoeffding(), [1.0, 2.0])
