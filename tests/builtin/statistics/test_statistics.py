import statistics

import numpy as np
import pytest
from tui_eval_builtin.statistics import Correlation, Mean, Median, StandardDeviation, Variance


@pytest.mark.parametrize("offset", [0, 1e8])
@pytest.mark.parametrize(
    ("statistic", "peer"),
    [
        (Mean(), statistics.mean),
        (Median(), statistics.median),
        (Variance(), statistics.variance),
        (StandardDeviation(), statistics.stdev),
        (Correlation(), statistics.correlation),
    ],
)
def test_each_sample_gets_the_standard_librarys_value(statistic, peer, offset):
    samples = offset + np.random.default_rng(0).normal(size=(4, 12, statistic.columns))
    expected = [peer(*sample.T.tolist()) for sample in samples]
    assert statistic.compute(samples) == pytest.approx(expected)


def test_a_constant_column_has_no_correlation():
    assert np.isnan(Correlation().compute(np.array([[0.1, 1], [0.1, 2], [0.1, 4]])))
