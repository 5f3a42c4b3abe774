import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import tui_eval
from tests.flats import command, read_csv
from tests.studies import catalogue
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.readers.typed_formats import table_from_frame
from tui_eval._workflow.prepare import prepare

PLAIN = {"target": "y", "exposure": "years", "models": "poisson alpha=0"}


def policies(rows=80, seed=0):
    rng = np.random.default_rng(seed)
    x, years = rng.normal(size=rows), rng.uniform(0.2, 3, rows)
    return pd.DataFrame({"x": x, "years": years, "y": rng.poisson(years * np.exp(0.5 * x))})


def planned(frame, **options):
    study = Study(**{"target": "y", **options})
    return prepare(study, catalogue(), table_from_frame(frame, study))


def by_newton(frame, weights=1.0):
    """The coefficients of a Poisson regression with an offset, and their HC3 errors."""
    design, beta = np.column_stack([np.ones(len(frame)), frame.x]), np.zeros(2)
    for _ in range(30):
        means = frame.years.to_numpy() * np.exp(design @ beta)
        inverse = np.linalg.inv((design.T * weights * means) @ design)
        scores = design.T * weights * (frame.y.to_numpy() - means)
        beta += inverse @ scores.sum(axis=1)
    scores /= 1 - weights * means * np.vecdot(design @ inverse, design)
    return beta, np.sqrt(np.diag(inverse @ scores @ scores.T @ inverse))


@pytest.mark.parametrize("is_weighted", [False, True])
def test_rate_ratios_are_those_of_a_fit_with_an_offset(is_weighted):
    frame, weights = policies(400), np.resize([1, 3.0] if is_weighted else [1], 400)
    result = tui_eval.run(frame.assign(w=weights), weight="w", **PLAIN).to_dict()
    _, slope = result["selected"]["diagnostics"]["coefficients"]["rows"]
    beta, errors = by_newton(frame, weights)
    assert slope["rate_ratio"] == pytest.approx(np.exp(beta[1]))
    assert (slope["high"] - slope["value"]) / errors[1] == pytest.approx(1.97, abs=0.015)
    assert result["data"]["left_out"] == {"years": "exposure", "w": "weight"}


def test_a_level_with_no_counts_has_no_interval():
    frame = policies().assign(kind=np.resize(["a", "b", "c"], 80))
    frame.loc[frame.kind == "c", "y"] = 0
    rows = tui_eval.run(frame, **PLAIN).to_dict()["selected"]["diagnostics"]["coefficients"]["rows"]
    assert [row["term"] for row in rows if row["low"] is None] == ["kind=c"]


def test_a_test_file_is_scored_on_its_counts():
    from sklearn.metrics import mean_poisson_deviance

    frame, test = policies(), policies(seed=1)
    beta, _ = by_newton(frame)
    expected = mean_poisson_deviance(test.y, test.years * np.exp(beta[0] + beta[1] * test.x))
    final = tui_eval.run(frame, test=test, **PLAIN).to_dict()["selected"]["final"]
    assert final["metrics"]["poisson-deviance"]["value"] == pytest.approx(expected)


@pytest.mark.slow
def test_a_saved_model_multiplies_by_each_new_row_s_exposure(tmp_path, no_figures):
    tui_eval.run(policies(), **PLAIN | {"models": "linear"}).save(tmp_path / "run")
    (tmp_path / "new.csv").write_text("x,years\n1,1\n1,2.5\n-9,1\n")
    done = command("predict", tmp_path / "run", tmp_path / "new.csv", "--coverage", 0.9)
    one, longer, lowest = ({k: float(v) for k, v in row.items()} for row in read_csv(done.out))
    assert longer["prediction"] == pytest.approx(2.5 * one["prediction"])
    assert 0 == lowest["low"] < lowest["prediction"] < 1e-5
    (tmp_path / "new.csv").write_text("x,other\n1,1\n")
    assert command("predict", tmp_path / "run", tmp_path / "new.csv").is_refusal('"years"')


def test_rows_of_no_exposure_and_no_count_are_left_out_and_counted():
    frame = policies()
    frame.loc[:4, ["years", "y"]] = 0
    dataset = planned(frame, exposure="years").dataset
    assert (len(dataset), dataset.rows_left_out) == (75, (("exposure 0", 5),))
    assert_allclose(dataset.y_to_fit, (frame.y / frame.years)[5:])


@pytest.mark.parametrize(
    ("years", "y", "fault"),
    [(0, 1, "exposure is 0"), (-1, 0, "is negative"), (np.nan, 0, "missing"), (1, -1, "count is")],
)
def test_an_impossible_row_is_refused(years, y, fault):
    frame = policies()
    frame.loc[3, ["years", "y"]] = years, y
    with pytest.raises(InputError, match=fault):
        planned(frame, exposure="years")


@pytest.mark.parametrize(
    "options",
    [
        {"horizon": 2},
        {"event": "x"},
        {"task": "classification"},
        {"weight": "years"},
        {"cost": "1"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_options_that_cannot_go_with_it_are_refused(options):
    with pytest.raises(InputError, match=f"--{next(iter(options))}"):
        planned(policies(), exposure="years", **options)


@pytest.mark.parametrize("options", [{"models": ("poisson",)}, {"metrics": ("poisson-deviance",)}])
def test_methods_for_counts_are_refused_for_a_negative_target(options):
    with pytest.raises(InputError, match="never negative"):
        planned(policies(), target="x", **options)


@pytest.mark.parametrize(
    ("y", "options", "is_count"),
    [
        (lambda f: f.y, {}, True),
        (lambda f: f.y + 500, {"exposure": "years"}, True),
        (lambda f: f.x.clip(0) ** 2 + 0 * f.y, {}, True),
        (lambda f: (1e4 * np.exp(f.x)).round(), {}, False),
        (lambda f: (15 + 4 * f.x).round().clip(1, 30), {}, False),
        (lambda f: f.y - 1, {"task": "regression"}, False),
    ],
    ids=["count", "exposure", "often-zero", "price", "rating", "negative"],
)
def test_the_default_run_tries_models_for_counts_only_on_counts(y, options, is_count):
    models = " ".join(planned(policies().assign(y=y), effort="quick", **options).study.models)
    tried = [name in models for name in ("| poisson", "objective=poisson", "objective=tweedie")]
    assert tried == [is_count] * 3


@pytest.mark.parametrize("name", ["Exposure", "person_years", "years at risk"])
def test_a_plain_exposure_stops_a_run_that_gives_it_no_role(name):
    frame = policies().rename(columns={"years": name})
    with pytest.raises(InputError, match=f'--exposure "{name}"'):
        planned(frame)
    assert len(planned(frame, read_without=("named-roles",)).dataset.features) == 2
    assert len(planned(frame, target="x").dataset.features) == 2
    assert len(planned(frame.assign(**{name: np.arange(80) % 2})).dataset.features) == 2
