import numpy as np
import pytest

from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.support.text import without_exponents
from tui_eval._report.numbers import (
    duration,
    interval_text,
    number,
    percent,
    percents,
    tick_text,
    value_text,
)


@pytest.mark.parametrize(
    ("estimate", "value", "interval"),
    [
        (Estimate(19.248, 15.9, 23.7), "19.25", "15.9–23.7"),
        (Estimate(0.2124, 0.171, 0.2849), "0.212", "0.17–0.28"),
        (Estimate(0.02636, 0.0151, 0.0452), "0.0264", "0.015–0.045"),
        (Estimate(0.0, 0.0, 0.037), "0.000", "0.000–0.037"),
        (Estimate(1.0, 0.962, 1.0), "1.000", "0.962–1.000"),
        (Estimate(114321.5, 81234.0, 170456.0), "114,300", "81,000–170,000"),
        (Estimate(1000.2342, 1000.21, 1000.26), "1,000.234", "1,000.210–1,000.260"),
        (Estimate(-0.0000004, -0.21, 0.18), "0.000", "-0.21 to 0.18"),
        (Estimate(2.3456e28, 1.91e28, 2.96e28), "2.35e28", "1.9e28–3.0e28"),
        (Estimate(3.21e-12, 2.5e-12, 4.4e-12), "3.21e-12", "2.5e-12–4.4e-12"),
        (Estimate(2.873e9, 2.31e9, 4.2e9), "2,870,000,000", "2,300,000,000–4,200,000,000"),
        (Estimate(8.4, 2.2, 9000.0), "8.4", "2–9,000"),
        (Estimate(4.581e6, 1.2e6, 2.2e7), "4,600,000", "1,000,000–22,000,000"),
        (Estimate(0.000151, 4e-5, 0.00077), "0.000151", "0.00004–0.00077"),
        (Estimate(5.0), "5.000", ""),
        (Estimate(None), "-", ""),
    ],
)
def test_an_estimate_shows_the_digits_that_its_interval_supports(estimate, value, interval):
    assert (value_text(estimate), interval_text(estimate)) == (value, interval)


def test_the_shown_ends_are_close_to_the_true_ones_at_any_scale():
    rng = np.random.default_rng(0)
    for _ in range(500):
        value = float(rng.normal() * 10.0 ** rng.integers(-200, 200))
        margin = abs(value) * float(10 ** rng.uniform(-6, 1))
        shown = interval_text(Estimate(value, value - margin, value + margin), " to ")
        low, high = (float(end.replace(",", "")) for end in shown.split(" to "))
        assert low < high
        assert max(abs(low - (value - margin)), abs(high - (value + margin))) <= margin * 0.11


def test_rounding_up_adds_no_digit():
    assert [number(9.9996), number(0.99996), number(float("nan"))] == ["10.00", "1.00", "-"]


def test_a_rare_event_is_not_rounded_to_none_or_all():
    assert [percent(x) for x in (0.2249, 0.0, 1.0, 0.004, 0.996)] == [
        "22%",
        "0%",
        "100%",
        "0.40%",
        "99.60%",
    ]
    assert percent(0.2249, margin=0.001) == "22.5%"


def test_a_share_and_its_ends_have_the_same_decimals():
    assert percents(Estimate(0.016, 0.005, 0.049)) == ("1.6%", "0.5% to 4.9%")
    assert percents(Estimate(0.223, 0.171, 0.278)) == ("22%", "17% to 28%")
    assert percents(Estimate(0.0, 0.0, 0.0012)) == ("0.00%", "0.00% to 0.12%")


def test_a_spec_keeps_its_meaning_with_its_numbers_written_out():
    spec = "x1e3 | ridge alpha=log(1e-3,1e+04,13) tiny=2.5e-05,1e-300"
    assert without_exponents(spec) == "x1e3 | ridge alpha=log(0.001,10000,13) tiny=0.000025,1e-300"


def test_a_tick_has_just_the_digits_that_it_needs():
    ticks = (0, 0.1 + 0.2, 2e6, -250_000, 5e-5, 1990)
    assert [*map(tick_text, ticks)] == ["0", "0.3", "2,000,000", "-250,000", "0.00005", "1990"]


def test_durations_change_unit():
    assert [duration(s) for s in (0.2, 45, 600, 9000)] == ["1 s", "45 s", "10 min", "2.5 h"]


def test_both_ends_have_a_separator_or_neither():
    assert interval_text(Estimate(10_000, 7_900, 13_600), " to ") == "7,900 to 13,600"
