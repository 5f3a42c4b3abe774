"""The diagnostics that only count or sort the held-out predictions."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import precision_recall_fscore_support, roc_curve
from statsmodels.stats.proportion import proportion_confint

from tests.diagnosing import column, diagnosed, ends, finding_of
from tests.flats import command
from tests.samples import dataset_of, generated
from tests.studies import result_of
from tui_eval.api import Variable


def test_net_benefit_on_a_worked_example():
    # Four neighbours give the risks 0.25 at x = 0 and 0.75 at x = 9.
    train = dataset_of([0] * 4 + [9] * 4, [1, 0, 0, 0, 1, 1, 1, 0], classes=2)
    test = dataset_of([0] * 6 + [9] * 4, [1, 0, 0, 0, 0, 0, 1, 1, 1, 0], classes=2)
    finding = finding_of(train, "knn k=4", "decision-curve", test=test, evaluators="resubstitution")
    by_threshold = {row["threshold"]: (row["model"], row["all"]) for row in finding.rows}
    assert list(by_threshold) == [step / 100 for step in range(1, 100)]
    assert by_threshold[0.25] == pytest.approx((0.4 - 0.6 / 3, 0.4 - 0.6 / 3))
    assert by_threshold[0.5] == pytest.approx((0.3 - 0.1, 0.4 - 0.6))
    assert by_threshold[0.8] == pytest.approx((0, 0.4 - 0.6 * 4))
    assert "0.26 to 0.74" in finding.summary


def test_the_roc_curve_lies_on_scikit_learns():
    result, found = diagnosed(generated(300, classes=2, noise=3), "lda", "roc")
    predictions = result.selected.held_out.predictions
    across, up, _ = roc_curve(predictions.truth, predictions.values[:, 1], drop_intermediate=False)
    ours = np.round([column(found.finding, key) for key in ("false_alarm_rate", "sensitivity")], 9)
    assert set(map(tuple, ours.T)) <= set(zip(across.round(9), up.round(9), strict=True))
    assert ours[:, [0, -1]].tolist() == [[0, 1], [0, 1]]
    assert np.diff(ours).max() < 0.03


def test_each_classs_rates_agree_with_scikit_learn():
    result, found = diagnosed(generated(90, classes=3), "lda", "classes")
    predictions = result.selected.held_out.predictions
    precision, recall, _, rows = precision_recall_fscore_support(
        predictions.truth, predictions.labels
    )
    rates = column(found.finding, "metrics")
    assert [each["sensitivity"].value for each in rates] == pytest.approx(recall)
    assert [each["precision"].value for each in rates] == pytest.approx(precision)
    assert column(found.finding, "rows") == rows.tolist()


@pytest.mark.parametrize("more", [(), ("--threshold", "sensitivity=0.8")])
def test_a_column_that_only_ranks_calls_no_class_until_it_is_cut(flats_csv, more):
    options = ("--target", "sold", "--prediction", "area", "--metric", "auc", *more)
    selected = command("score", flats_csv, *options, "--json").json["selected"]
    assert ("reason" in selected["diagnostics"]["classes"]) == ("--threshold" not in more)


def test_a_model_without_probabilities_calls_classes_in_a_test_file():
    train, test = generated(classes=2), generated(classes=2, seed=1)
    finding = finding_of(train, "svm c=1", "classes", test=test, evaluators="resubstitution")
    assert column(finding, "rows") == [30, 30]


def test_copies_of_a_row_in_one_group_do_not_narrow_a_rate():
    once, train = generated(100, classes=2, noise=3), generated(classes=2, seed=1)
    copies = np.repeat(np.arange(100), 5)
    repeated = dataset_of(once.x[copies], once.y[copies], 2, groups=copies)
    plain, grouped = (
        ends(finding_of(train, "lda", "classes", test=test).rows[1]["metrics"]["sensitivity"])
        for test in (once, repeated)
    )
    assert grouped == pytest.approx(plain, abs=0.003)


def test_residuals_are_the_truth_less_the_prediction():
    train, test = dataset_of([0, 1, 2], [0, 2, 4]), dataset_of([3, 1, 2], [5, 5, 4])
    finding = finding_of(train, "linear", "residuals", test=test, evaluators="resubstitution")
    assert column(finding, "predicted") == pytest.approx([2, 4, 6])
    assert column(finding, "residual") == pytest.approx([3, 0, -1])
    assert finding.values["half within"].value == pytest.approx(1)


def subgroups_of(*by, spec="subgroups", **options):
    result, found = diagnosed(replace(generated(100), by=by), "linear", spec, **options)
    predictions = result.selected.held_out.predictions
    return found.finding, (predictions.truth - predictions.values) ** 2


def test_each_level_is_scored_on_its_own_rows_unless_it_is_too_small():
    codes = np.repeat([0.0, 1, 2], [3, 57, 40])
    finding, losses = subgroups_of(Variable("site", codes, ("", "007", "B")), metrics=("mse", "r2"))
    assert column(finding, "level") == ["(empty)", "007", "B"]
    assert column(finding, "rows") == [3, 57, 40]
    small, *scored = (metrics["mse"] for metrics in column(finding, "metrics"))
    assert [each.value for each in scored] == pytest.approx(
        [losses[3:60].mean(), losses[60:].mean()]
    )
    assert all(each.low < each.value < each.high for each in scored)
    assert (small.value, small.note) == (None, "too few rows to score")
    assert list(finding.rows[1]["metrics"]) == ["mse", "r2"]


@pytest.mark.parametrize(("miss", "doubt"), [(1.01, True), (10, False)])
def test_the_worst_level_is_doubted_where_its_interval_overlaps_every_other(miss, doubt):
    errors = np.tile(np.linspace(-1, 1, 30), 2) * np.repeat([1, miss], 30)
    site = Variable("site", np.repeat([0.0, 1], 30), ("a", "b"))
    train, test = dataset_of([0, 1, 2], [0, 1, 2]), dataset_of([0] * 60, errors)
    test = replace(test, by=(site,))
    finding = finding_of(train, "linear", "subgroups", test=test, evaluators="resubstitution")
    assert finding.summary.startswith("It does worst for site=b")
    assert ("overlaps every other" in finding.summary) == doubt


def test_a_single_level_has_the_interval_of_the_table():
    finding, _ = subgroups_of(Variable("all", np.zeros(100), ("yes",)))
    whole = result_of(generated(100), "linear").winner.estimate("kfold", "mse")
    assert ends(finding.rows[0]["metrics"]["mse"]) == pytest.approx(ends(whole))


def test_a_level_that_is_one_group_has_the_interval_of_its_own_rows():
    site, train = np.arange(90) // 30, generated(classes=2, seed=1)
    test = generated(90, classes=2, noise=3, groups=site)
    test = replace(test, by=(Variable("site", site * 1.0, ("a", "b", "c")),))
    finding = finding_of(train, "lda", "subgroups", test=test, interval="wilson")
    found = finding.rows[0]["metrics"]["error"]
    expected = proportion_confint(round(30 * found.value), 30, method="wilson")
    assert ends(found)[1:] == pytest.approx(list(expected))
    assert "that group only" in found.note
    assert "that group only" in " ".join(finding.notes)


def test_numbers_are_cut_at_their_quartiles_with_gaps_apart():
    ages = np.append(np.arange(1.0, 81), np.full(20, np.nan))
    finding, losses = subgroups_of(Variable("age", ages), Variable("day", ages, is_date=True))
    levels = column(finding, "level")
    assert levels[:5] == ["1 to 20", "21 to 40", "41 to 60", "61 to 80", "(empty)"]
    assert levels[5] == "1970-01-02 to 1970-01-21"
    values = [metrics["mse"].value for metrics in column(finding, "metrics")[:5]]
    assert values == pytest.approx(losses.reshape(5, 20).mean(axis=1))


def test_levels_past_the_limit_are_counted():
    names = Variable("name", np.arange(100.0), tuple(map(str, range(100))))
    finding, _ = subgroups_of(names, spec="subgroups levels=7")
    assert len(finding.rows) == 7
    assert "leaves out 93 rows" in finding.notes[-1]
