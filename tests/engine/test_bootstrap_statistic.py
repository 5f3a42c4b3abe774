import numpy as np
import pytest
from scipy import stats
from tui_eval_builtin.statistics import Correlation, Mean, Median, Variance

from tui_eval._core.splitting.splits import Split
from tui_eval._core.support.errors import InputError, RunFailed
from tui_eval._engine.bootstrap_statistic import bootstrap_statistic
from tui_eval.api import Statistic


def skewed(rows, seed=0):
    return np.random.default_rng(seed).lognormal(size=(rows, 1))


def scipy_interval(values, function, replicates, method):
    """SciPy's interval from our replicates: with none more to draw, it reuses them."""
    earlier = stats.bootstrap((values[:, 0],), function, n_resamples=2, method="percentile")
    earlier.bootstrap_distribution = replicates
    return stats.bootstrap(
        (values[:, 0],), function, n_resamples=0, bootstrap_result=earlier, method=method, batch=50
    ).confidence_interval


@pytest.mark.parametrize("method", ["percentile", "basic", "bca"])
@pytest.mark.parametrize(
    ("statistic", "function"),
    [
        (Mean(), np.mean),
        (Median(), np.median),
        (Variance(), lambda x, axis: np.var(x, axis=axis, ddof=1)),
    ],
)
def test_intervals_equal_scipys(statistic, function, method):
    values = skewed(41)
    result = bootstrap_statistic(values, statistic, confidence=0.95)
    interval = result.intervals[method]
    expected = scipy_interval(values, function, result.replicates, method)
    assert (interval.low, interval.high) == pytest.approx(expected)


def test_on_many_rows_the_grouped_jackknife_agrees_with_the_exact_one():
    values = skewed(3000) ** 2
    result = bootstrap_statistic(values, Mean())
    interval = result.intervals["bca"]
    expected = scipy_interval(values, np.mean, result.replicates, "bca")
    assert (interval.low, interval.high) == pytest.approx(expected, abs=0.1 * result.standard_error)


def test_the_work_grows_in_proportion_to_the_rows():
    class Counting(Mean):
        cells = 0

        def compute(self, values):
            Counting.cells += values.size
            return super().compute(values)

    bootstrap_statistic(skewed(20_000), Counting(), samples=10)
    assert Counting.cells < 300 * 20_000


def test_the_standard_error_of_a_mean_is_the_known_one():
    values = skewed(50)
    result = bootstrap_statistic(values, Mean(), samples=20_000)
    assert result.standard_error == pytest.approx(values.std() / np.sqrt(50), rel=0.03)


def test_given_samples_are_used_as_they_are():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(30, 2))
    samples = [rng.integers(30, size=size) for size in (30, 30, 25, 35)]
    expected = [stats.pearsonr(*values[rows].T).statistic for rows in samples]
    result = bootstrap_statistic(values, Correlation(), splits=[Split(train=s) for s in samples])
    assert result.bias == pytest.approx(np.mean(expected) - stats.pearsonr(*values.T).statistic)
    assert result.standard_error == pytest.approx(np.std(expected, ddof=1))


def test_the_seed_decides_the_samples():
    first, again, other = (
        bootstrap_statistic(skewed(20), Mean(), seed=seed).replicates for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_samples_on_which_the_statistic_is_undefined_are_skipped():
    result = bootstrap_statistic(np.array([[0.1, 1], [0.1, 2], [0.7, 4]]), Correlation())
    # A third of the samples repeat one value of the first column: (2/3)³ + (1/3)³.
    assert len(result.replicates) == pytest.approx(2000 * 2 / 3, rel=0.05)


def test_a_constant_column_has_intervals_of_no_width():
    result = bootstrap_statistic(np.full((10, 1), 3.0), Mean())
    assert {(each.low, each.high) for each in result.intervals.values()} == {(3.0, 3.0)}


def test_bca_says_why_it_has_no_ends():
    splits = [Split(train=np.array(rows)) for rows in ([0, 0, 1], [0, 1, 1])]
    bca = bootstrap_statistic(np.array([[1.0], [2], [9]]), Mean(), splits=splits).intervals["bca"]
    assert bca.low is None
    assert "one side" in bca.note


@pytest.mark.parametrize(
    ("values", "statistic", "options", "named"),
    [
        (skewed(5), Correlation(), {}, "2 columns"),
        (skewed(1), Mean(), {}, "at least 2 rows"),
        (np.array([[1.0], [np.inf]]), Mean(), {}, "finite"),
        (np.full((5, 2), 0.1), Correlation(), {}, "constant"),
        (skewed(5), Mean(), {"samples": 1}, "samples"),
        (skewed(5), Mean(), {"samples": 10**9}, "samples"),
        (skewed(5), Mean(), {"confidence": 95}, "confidence"),
    ],
)
def test_bad_input_is_named(values, statistic, options, named):
    with pytest.raises(InputError, match=named):
        bootstrap_statistic(values, statistic, **options)


def test_a_statistic_that_raises_fails_the_run_with_its_reason():
    class Broken(Statistic):
        def compute(self, values):
            raise ValueError("no luck")

    with pytest.raises(RunFailed, match="no luck"):
        bootstrap_statistic(skewed(5), Broken())


@pytest.mark.parametrize("unit", [1e160, 1e-170])
def test_the_standard_error_follows_an_extreme_unit(unit):
    plain, extreme = (
        bootstrap_statistic(skewed(20) * u, Mean(), confidence=0.95) for u in (1, unit)
    )
    assert extreme.standard_error / unit == pytest.approx(plain.standard_error)
