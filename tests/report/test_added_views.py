"""The report's odds ratios, gains by tenth and chart against time."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from tests.flats import studied
from tui_eval._report.document.files import report_files
from tui_eval._report.document.held_out_views import gains_table, time_plots
from tui_eval._workflow.procedure import procedure_of


@pytest.fixture
def loans(tmp_path):
    rng = np.random.default_rng(0)
    income, owns = rng.normal(40_000, 9_000, 400), rng.integers(2, size=400)
    late = rng.logistic(size=400) - (income - 40_000) / 9_000 - owns > 2
    frame = pd.DataFrame({"income": income, "owns": owns, "day": np.arange(400) // 2, "late": late})
    frame.to_csv(tmp_path / "loans.csv", index=False)
    return tmp_path / "loans.csv", frame


def fitted(path, **options):
    options = {"target": "late", "models": ("logistic c=inf",), "independent": True} | options
    return studied(path, **options)


def test_an_odds_ratio_is_for_a_step_of_its_column_s_size(loans, no_figures):
    path, frame = loans
    plan, result = fitted(path, features=("income", "owns"))
    files = report_files(result, procedure_of(plan))
    table = pd.read_csv(io.BytesIO(files["table-odds-ratios.csv"]))
    x = frame[["income", "owns"]] / [10_000, 1]
    slopes = LogisticRegression(C=1e12, tol=1e-10).fit(x, frame["late"]).coef_[0]
    assert table["term"].tolist() == ["income, per 10,000", "owns"]
    assert table["odds_ratio"].tolist() == pytest.approx(np.exp(slopes), rel=1e-4)
    assert "figure-odds-ratios.svg" in files


def test_gains_count_the_cases_in_each_tenth_of_the_sorted_rows(loans):
    _, result = fitted(loans[0], features=("income",))
    found = result.selected.held_out.predictions
    cases = (found.truth == found.positive)[np.argsort(-found.values[:, found.positive])]
    values = dict(gains_table(result).values)
    assert values["rate"] == pytest.approx(cases.reshape(10, 40).mean(axis=1))
    assert values["found_so_far"] == pytest.approx(cases.cumsum()[39::40] / cases.sum())
    assert gains_table(fitted(loans[0], target="owns", features=("income",))[1]) is None


def test_rows_in_time_order_are_drawn_against_time(loans):
    path, frame = loans
    options = {"target": "income", "features": ("owns",), "models": ("linear",)}
    [plot] = time_plots(fitted(path, time="day", **options)[1])
    truth = plot.panels[0].series[0]
    assert truth.y == pytest.approx(frame.groupby("day")["income"].mean()[truth.x.round()].tolist())
    assert not list(time_plots(fitted(path, **options)[1]))
