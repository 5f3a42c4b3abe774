import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from tui_eval_example.five_by_two import FiveByTwo
from tui_eval_example.subspaces import RandomSubspaces

import tui_eval
from tui_eval import api
from tui_eval.testing import assert_conforms, sample_rows


@pytest.fixture
def frame():
    rows = sample_rows()
    return pd.DataFrame(rows.x, columns=["a", "b", "c"]).assign(y=rows.y)


def first_candidate(frame, **options):
    return tui_eval.run(frame, target="y", final="none", **options).to_dict()["candidates"][0]


@pytest.mark.parametrize(
    "name", ["example.5x2cv", "example.spatial-blocks", "example.hannan-quinn", "example.subspaces"]
)
def test_it_is_installed_and_conforms(name):
    assert_conforms(name)


def test_5x2cv_is_the_mean_of_ten_scores_with_dietterichs_variance():
    class Scores:
        complete, confidence = True, 0.95

        def split_scores(self):
            return np.array([[0.1, 0.3, 0.2, 0.2, 0.3, 0.1, 0.2, 0.2, 0.2, 0.2]])

    estimates = FiveByTwo().estimate(Scores())
    # Two repeats have s² = 0.1² + 0.1², and three have 0.
    margin = stats.t.ppf(0.975, 5) * math.sqrt(2 * 0.02 / 5)
    assert estimates.values == pytest.approx([0.2])
    assert np.ravel(estimates.bounds) == pytest.approx([0.2 - margin, 0.2 + margin])


def test_5x2cv_has_the_splits_of_five_repeats_of_two_folds(frame):
    evaluators = ["example.5x2cv", "kfold folds=2 repeats=5"]
    estimates = first_candidate(frame, models="linear", evaluators=evaluators)["estimates"]
    ours, built_in = (estimates[name]["mse"]["value"] for name in ("example.5x2cv", "kfold"))
    assert ours == pytest.approx(built_in)


@pytest.mark.parametrize("final", ["bias-corrected", "nested"])
def test_spatial_blocks_test_each_quarter_of_the_map_on_the_others(final):
    east, north = np.mgrid[:8, :8].reshape(2, -1) + 0.5
    frame = pd.DataFrame({"east": east, "north": north, "y": np.sin(east) + north**2 / 10})
    design, quarters = np.column_stack([np.ones(64), east, north]), 2 * (east > 4) + (north > 4)
    expected = []
    for quarter in range(4):
        out = quarters == quarter
        fitted = design[out] @ np.linalg.lstsq(design[~out], frame.y[~out])[0]
        expected.append(np.mean((fitted - frame.y[out]) ** 2))
    blocks = "example.spatial-blocks x=east y=north side=2"
    result = tui_eval.run(frame, target="y", models="linear", evaluators=blocks, final=final)
    selected = result.to_dict()["selected"]
    assert selected["final"]["metrics"]["mse"]["value"] == pytest.approx(np.mean(expected))
    table = selected["diagnostics"]["example.spatial-blocks"]["rows"]
    assert [row["scores"]["mse"]["value"] for row in table] == pytest.approx(expected)


def test_hannan_quinn_matches_a_least_squares_fit(frame):
    design = frame[["a", "b", "c"]].assign(intercept=1.0).to_numpy()
    residuals = frame["y"] - design @ np.linalg.lstsq(design, frame["y"])[0]
    log_likelihood = stats.norm.logpdf(residuals, scale=residuals.std(ddof=0)).sum()
    expected = -2 * log_likelihood + 2 * 5 * math.log(math.log(len(frame)))
    criteria = first_candidate(frame, models="linear", criteria="example.hannan-quinn")["criteria"]
    assert criteria["example.hannan-quinn"] == pytest.approx(expected)


def test_each_subspace_has_every_row_and_its_share_of_the_features():
    seen = []

    class Spy(api.Family):
        def fit(self, rows):
            seen.append((len(rows), *rows.columns.feature.tolist()))

    RandomSubspaces(base=Spy(), size=20, share=2 / 3).fit(sample_rows())
    assert set(seen) == {(48, 0, 1), (48, 0, 2), (48, 1, 2)}
