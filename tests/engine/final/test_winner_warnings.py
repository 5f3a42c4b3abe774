import numpy as np
import pytest
from scipy.stats import moment

from tests.samples import dataset_of, generated
from tests.studies import codes, result_of


def message(result, code):
    return next(warning.message for warning in result.warnings if warning.code == code)


def rare_class():
    rng = np.random.default_rng(0)
    y = np.arange(200) < 14
    return dataset_of(y + rng.normal(size=200), y, classes=2)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({}, "c0"),
        ({"threshold": "0.001"}, "c1"),
        ({"test": rare_class()}, "c0"),
        ({"criteria": "aic", "select_by": "aic", "final": "none"}, "c0"),
    ],
)
def test_a_winner_that_names_one_class_warns(options, named):
    result = result_of(rare_class(), "logistic c=0.001", metrics="error", **options)
    assert "one-class-predicted" in codes(result)
    assert f'"{named}"' in message(result, "one-class-predicted")


def test_a_winner_that_names_both_classes_does_not():
    assert "one-class-predicted" not in codes(result_of(generated(classes=2), "lda"))


def test_heavy_tails_name_the_rows_that_carry_the_loss():
    data = generated(rows=200)
    data.y[[16, 120]] += [30, -20]
    said = message(result_of(data, "linear"), "heavy-tails")
    assert "rows 17 and 121" in said
    assert all(word in said for word in ("mae", "clip", "log-target", "larger"))
    in_use = message(result_of(data, "clip | linear", metrics="mae"), "heavy-tails")
    assert in_use.endswith("Check those rows, or try the step log-target.")


@pytest.mark.parametrize("scale", [1e-100, 1, 1e100])
def test_heavy_tails_do_not_depend_on_the_unit(scale):
    data = generated(rows=200)
    assert "heavy-tails" not in codes(result_of(dataset_of(data.x, data.y * scale), "linear"))
    data.y[0] += 30
    assert "heavy-tails" in codes(result_of(dataset_of(data.x, data.y * scale), "linear"))


def blurred_steps(rows=100):
    """A tree is nearly exact but for a few rows at its cuts. A line is a little off everywhere."""
    rng = np.random.default_rng(4)
    x = rng.uniform(-1, 1, (rows, 2))
    y = np.sign(x).sum(axis=1) + rng.normal(0, 0.2, rows)
    return dataset_of(x + rng.normal(0, 0.08, x.shape), y)


def kurtosis_of_winner(result):
    predictions = result.selected.held_out.predictions
    errors = predictions.values - predictions.truth
    return moment(errors, 4, center=0) / moment(errors, 2, center=0) ** 2


def test_mild_tails_that_a_tied_family_lacks_are_not_the_tables():
    data = blurred_steps()
    alone, beside_a_line = (result_of(data, "tree depth=2", *more) for more in ([], ["linear"]))
    assert beside_a_line.selected.index == 0
    assert beside_a_line.candidates[1].tied
    assert kurtosis_of_winner(result_of(data, "linear")) < 6 < kurtosis_of_winner(alone) < 12
    assert "heavy-tails" in codes(alone)
    assert "heavy-tails" not in codes(beside_a_line)


def test_tails_that_a_tied_family_shares_still_warn():
    data = generated(rows=200)
    data.y[:8] += 7
    result = result_of(data, "linear", "ridge alpha=1")
    assert all(row.tied for row in result.candidates)
    assert 6 < kurtosis_of_winner(result) < 12
    assert "heavy-tails" in codes(result)


def test_extreme_tails_warn_though_a_tied_family_lacks_them():
    data = generated(rows=100)
    data.x[0, 0] = 7
    result = result_of(data, "linear", "knn k=5", metrics="mae")
    assert result.selected.index == 0
    assert result.candidates[1].tied
    assert kurtosis_of_winner(result_of(data, "knn k=5")) < 6
    assert kurtosis_of_winner(result) > 12
    assert "row 1 carries" in message(result, "heavy-tails")


def test_tails_in_test_rows_warn_as_no_rival_saw_them():
    data = blurred_steps()
    result = result_of(data, "tree depth=2", "linear", test=blurred_steps(rows=90))
    assert result.selected.index == 0
    assert 6 < kurtosis_of_winner(result) < 12
    assert "heavy-tails" in codes(result)


def test_heavy_tails_are_no_concern_once_enough_rows_carry_the_loss():
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(2, 5000))
    noise[:500] *= 6
    assert "heavy-tails" not in codes(result_of(dataset_of(x, x + noise), "linear"))


def test_harder_rows_set_aside_do_not_make_the_winner_no_better_than_the_baseline():
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    growth = np.where(np.arange(200) < 150, 1, 10)
    data = dataset_of(x * growth, (x + 0.3 * noise) * growth)
    result = result_of(data, "linear", evaluators="time-ordered", final="holdout")
    baseline = result.baseline.estimate("time-ordered", "mse")
    assert result.selected.final.metrics["mse"].value > baseline.value
    assert "no-better-than-baseline" not in codes(result)


@pytest.mark.parametrize(
    ("shift", "options", "verdict"),
    [
        (0, {}, "is not clearly better than"),
        (9, {}, "loses to"),
        (9, {"metrics": "r2"}, "loses to"),
        (9, {"evaluators": ("resubstitution", "kfold")}, "loses to"),
    ],
)
def test_a_winner_that_is_clearly_worse_than_the_baseline_loses_to_it(shift, options, verdict):
    result = result_of(generated(), f"spy shift={shift}", final="none", **options)
    (warning,) = (w for w in result.warnings if w.code == "no-better-than-baseline")
    assert f"The winner {verdict} the baseline" in warning.message
