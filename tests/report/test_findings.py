from tests.samples import generated
from tests.studies import result_of
from tui_eval._report.findings import columns_of, figures_of, tables_of
from tui_eval._report.terminal import result_text
from tui_eval.api import Chart, Estimate, Finding

LEVELS = Finding(
    rows=[
        {"column": "sex", "level": "F", "metrics": {"auc": Estimate(0.81, 0.7, 0.9)}},
        {"column": "sex", "level": "M", "metrics": {"auc": Estimate(None, note="too few")}},
        {"column": "age", "level": "old", "metrics": {"auc": Estimate(0.62, 0.5, 0.8)}},
    ],
    chart=Chart(x="level", y=("auc",), panels="column", guide=0.5),
)


def test_ends_join_the_column_before_them():
    row = {"term": "a", "value": 1.5, "low": 1.0, "high": 2.0, "odds": 4.5, "odds_low": 2.7}
    (table,) = tables_of(Finding(rows=[row | {"odds_high": 7.4, "rows": 12}]), 10)
    assert table.header == ("term", "value", "interval", "odds", "interval", "rows")
    assert table.rows == [("a", "1.500", "1.00 to 2.00", "4.500", "2.70 to 7.40", "12")]


def test_named_estimates_become_columns_and_a_gap_gives_its_reason():
    (table,) = tables_of(LEVELS, 10)
    assert (table.header, table.names) == (("column", "level", "auc", "interval"), 2)
    assert table.footnote == '"-": too few.'
    assert columns_of(LEVELS)[2:4] == [("auc", [0.81, None, 0.62]), ("auc_low", [0.7, None, 0.5])]


def test_a_long_curve_is_thinned_and_a_long_list_is_cut():
    rows = [{"t": step / 100, "y": step} for step in range(1, 100)]
    (curve,) = tables_of(Finding(rows=rows, chart=Chart(x="t", y=("y",))), 10)
    (listing,) = tables_of(Finding(rows=rows), 10)
    assert [t for t, _ in curve.rows] == [f"0.{tenth}" for tenth in range(1, 10)]
    assert [y for _, y in listing.rows] == list(map(str, range(1, 11)))
    assert listing.footnote.startswith("10 of 99 rows")


def test_each_panel_is_a_figure_with_its_own_names():
    sex, age = figures_of(LEVELS)
    assert (sex.x.label, sex.x.names, age.x.names) == ("sex", ("F", "M"), ("old",))
    (series,) = sex.series
    assert (series.x, series.y, series.high) == ([0, 1], [0.81, None], [0.9, None])
    assert (series.joined, sex.guide.y) == (False, (0.5, 0.5))


def test_a_column_splits_the_rows_into_series():
    rows = [{"class": name, "x": x, "y": 2 * x} for name in "ab" for x in (1, 3)]
    chart = Chart(x="x", y=("y",), series="class", guide="diagonal")
    (figure,) = figures_of(Finding(rows=rows, chart=chart))
    assert [(each.name, each.y) for each in figure.series] == [("a", [2, 6]), ("b", [2, 6])]
    assert figure.guide.x == figure.guide.y == (1, 3)


def test_only_those_asked_for_by_name_are_printed_in_full():
    usual, bare, asked = (
        result_of(generated(classes=2, noise=3), "lda", diagnostics=diagnostics)
        for diagnostics in ((), ("none",), ("calibration",))
    )
    found = [each for each in usual.selected.diagnostics.values() if each.finding]
    summaries = " ".join(f"{d.title}: {d.finding.summary}" for d in found if d.finding.summary)
    assert summaries
    words, bare_words = (" ".join(result_text(each).split()) for each in (usual, bare))
    assert words.replace(f"{summaries} ", "") == bare_words
    assert result_text(asked).count("\n") - result_text(usual).count("\n") > 12


def test_in_brief_each_panel_of_a_curve_takes_one_line():
    rows = [{"column": c, "at": x, "value": (x - 3) ** 2 + 0.5} for c in "ab" for x in range(11)]
    finding = Finding(rows=rows, chart=Chart(x="at", y=("value",), panels="column"))
    (table,) = tables_of(finding, 10, brief=True)
    assert table.rows == [[column, "0.500", "3", "49.50", "10"] for column in "ab"]


def test_an_equation_keeps_the_digits_that_it_takes_to_use_it():
    rows = [
        {"term": "bmi", "value": 0.083624, "low": -0.000315, "high": 0.167563},
        {"term": "ped", "value": 6.17439, "low": 1.67536, "high": 22.7552},
    ]
    (table,) = tables_of(Finding(rows=rows), 10)
    assert table.rows == [("bmi", "0.08362", "0.000 to 0.168"), ("ped", "6.174", "1.7 to 22.8")]


def test_large_estimates_share_one_power_of_ten():
    rows = [{"x": "a", "y": y, "low": y / 2, "high": y * 2} for y in (1.03e9, 9.8e6, 4e5)]
    (table,) = tables_of(Finding(rows=rows, chart=Chart(x="x", y=("y",))), 10)
    assert [row[1] for row in (table.header, *table.rows)] == [
        "y (millions)",
        "1,030",
        "9.8",
        "0.400",
    ]
    assert dict(table.values)["y"] == [1.03e9, 9.8e6, 4e5]


def test_values_of_unlike_sizes_share_no_power_of_ten():
    values = {"slope": Estimate(0.984, 0.89, 1.07), "intercept": Estimate(2e7, 1e7, 3e7)}
    (table,) = tables_of(Finding(values=values), 10)
    assert table.header[1] == "value"
    assert table.rows[0] == ("slope", "0.984", "0.89 to 1.07")


def test_a_figure_says_how_many_curves_and_panels_it_leaves_out():
    rows = [{"part": f"p{part}", "x": 1, "y": 2} for part in range(15)]
    (figure,) = figures_of(Finding(rows=rows, chart=Chart(x="x", y=("y",), series="part")))
    assert figure.y.label == f"y ({len(figure.series)} of 15 curves)"
    panels = figures_of(Finding(rows=rows, chart=Chart(x="x", y=("y",), panels="part")))
    assert panels[-1].x.label == f"p11 (panel {len(panels)} of 15)"
