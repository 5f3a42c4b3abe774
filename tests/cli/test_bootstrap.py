import json

import numpy as np
import pytest

from tests.flats import command, flats, write_csv


def test_given_samples_name_rows_of_the_file_though_some_have_gaps(tmp_path):
    path = write_csv(tmp_path / "d.csv", {"x": [1, "", 3, 8], "other": [5, 6, 7, 8]})
    samples = [{"train": [0, 0, 2]}, {"train": [3, 3, 2]}, {"train": [0, 2, 3]}]
    (splits := tmp_path / "s.json").write_text(json.dumps({"splits": samples}))
    found = command("bootstrap", path, "--column", "X", "--splits", splits, "--json").json
    means = np.array([5, 19, 12]) / 3
    assert (found["value"], found["rows"], found["rows_with_gaps"]) == (4, 3, 1)
    assert found["bias"] == pytest.approx(means.mean() - 4)
    assert found["standard_error"] == pytest.approx(means.std(ddof=1))
    assert found["intervals"].keys() == {"percentile", "basic", "bca"}


def test_the_text_states_the_statistic_of_two_columns(flats_csv):
    pair = ("--column", "area", "--column", "price")
    out = command("bootstrap", flats_csv, *pair, "--statistic", "correlation").out
    correlation = np.corrcoef(flats()["area"], flats()["price"])[0, 1]
    assert f"correlation of area and price is {correlation:.3f} in 40 rows" in out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["--column", "town"], "not a number"),
        (["--column", "area", "--statistic", "meen"], '"mean"'),
        (["--column", "area", "--statistic", "correlation"], "2 columns"),
        (["--column", "area", "--samples", "9", "--splits", "s.json"], "Drop --samples"),
        ([], "--column"),
    ],
)
def test_bad_input_is_refused(flats_csv, args, words):
    assert command("bootstrap", flats_csv, *args).is_refusal(words)
