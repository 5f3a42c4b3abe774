from datetime import date

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from tests.data.files import dataset_from, new_matrix, read_values, table_of

FRAME = pd.DataFrame(
    {
        "area": [1.5, None, 99],
        "sex": [1, 2, 1],
        "mood": [1, 4, 7],
        "town": ["Nice", "", "Lyon"],
        "day": [date(1970, 1, 2), date(1970, 2, 1), date(1971, 1, 1)],
    }
)
LABELS = {"sex": {1: "male", 2: "female"}, "mood": {1: "low", 7: "high"}}
VALUES = {
    "area": [1.5, None, 99],
    "sex": ["male", "female", "male"],
    "mood": [1, 4, 7],
    "town": ["Nice", None, "Lyon"],
    "day": [1, 31, 365],
}


@pytest.fixture
def written(tmp_path):
    def written(write, frame=FRAME, **options):
        write(frame, str(tmp_path / "written"), **options)
        return (tmp_path / "written").read_bytes()

    return written


@pytest.mark.slow
@pytest.mark.parametrize(
    ("write", "options"),
    [
        (pyreadstat.write_sav, {}),
        (pyreadstat.write_sav, {"compress": True}),
        (pyreadstat.write_dta, {}),
        (pyreadstat.write_dta, {"version": 10}),
    ],
)
def test_value_labels_are_the_levels_where_every_value_has_one(tmp_path, written, write, options):
    content = written(write, variable_value_labels=LABELS, **options)
    assert read_values(tmp_path, content) == VALUES
    assert '1 ("low")' in table_of(tmp_path, content).column("mood").notes[0]


def test_a_sas_transport_file_is_read(tmp_path, written):
    assert read_values(tmp_path, written(pyreadstat.write_xport)) == VALUES | {"sex": [1, 2, 1]}


def test_declared_missing_values_are_gaps(tmp_path, written):
    content = written(pyreadstat.write_sav, FRAME[["area"]], missing_ranges={"area": [99]})
    assert read_values(tmp_path, content) == {"area": [1.5, None, None]}


@pytest.mark.parametrize("missing", ["2", "female"])
def test_a_labelled_value_is_missing_by_its_code_or_its_label(tmp_path, written, missing):
    content = written(pyreadstat.write_sav, FRAME[["sex"]], variable_value_labels=LABELS)
    assert read_values(tmp_path, content, missing=(missing,)) == {"sex": ["male", None, "male"]}


def test_a_scale_stays_a_number_in_new_rows_that_have_only_its_labelled_ends(tmp_path, written):
    content = written(pyreadstat.write_sav, FRAME[:1], variable_value_labels=LABELS)
    features = dataset_from(tmp_path, "mood,y\n1,0.5\n4,2\n7,3\n").features
    assert new_matrix(tmp_path, features, content) == [[1]]


def test_a_damaged_file_is_refused_by_its_format(tmp_path, written):
    assert "not valid SPSS" in read_values(tmp_path, written(pyreadstat.write_sav)[:200])


def test_a_stata_float_is_missing_and_spelt_as_it_was_typed(tmp_path):
    frame = pd.DataFrame({"a": np.float32([-99.9, 1.5, 1.1])})
    frame.to_stata(tmp_path / "a.dta", write_index=False)
    content = (tmp_path / "a.dta").read_bytes()
    assert read_values(tmp_path, content, missing=("-99.9",))["a"][:2] == [None, 1.5]
    assert table_of(tmp_path, content).spelled("a") == ["-99.9", "1.5", "1.1"]


@pytest.mark.parametrize("form", ["tm", "tq", "th"])
def test_statas_months_and_quarters_are_their_first_day(tmp_path, form):
    frame = pd.DataFrame({"a": pd.to_datetime(["1970-07-01", None, "1959-01-01"]), "b": [1, 2, 3]})
    frame.to_stata(tmp_path / "a.dta", write_index=False, convert_dates={"a": form})
    assert read_values(tmp_path, (tmp_path / "a.dta").read_bytes())["a"] == [181, None, -4018]


@pytest.mark.parametrize(
    ("write", "form"),
    [
        (pyreadstat.write_sav, "MOYR8"),
        (pyreadstat.write_sav, "QYR6"),
        (pyreadstat.write_xport, "MONYY7."),
        (pyreadstat.write_xport, "YYQ6."),
    ],
)
def test_months_and_quarters_of_spss_and_sas_are_dates(tmp_path, written, write, form):
    frame = pd.DataFrame({"a": [date(1970, 7, 1), date(1971, 1, 1)]})
    content = written(write, frame, variable_format={"a": form})
    assert read_values(tmp_path, content) == {"a": [181, 365]}


@pytest.mark.parametrize(
    ("write", "form"), [(pyreadstat.write_sav, "DTIME11"), (pyreadstat.write_xport, "TIME8.")]
)
def test_a_duration_keeps_its_days(tmp_path, written, write, form):
    frame = pd.DataFrame({"a": [90.0, None, 100_000], "b": [1, 2, 3]})
    content = written(write, frame, variable_format={"a": form})
    assert read_values(tmp_path, content)["a"] == [90, None, 100_000]


@pytest.mark.parametrize(
    ("write", "form", "stored", "days"),
    [
        (pyreadstat.write_dta, "%tdDD/NN/CCYY", 3654, 1),
        (pyreadstat.write_dta, "%-td", 3654, 1),
        (pyreadstat.write_dta, "%tcDDmonCCYY_HH:MM", 3654.5 * 86400e3, 1.5),
        (pyreadstat.write_dta, "%tw", 10 * 52 + 2, 14),
        (pyreadstat.write_xport, "WORDDATE18.", 3654, 1),
        (pyreadstat.write_xport, "YYMON7.", 3654, 1),
        (pyreadstat.write_xport, "NLDATM30.", 3654.5 * 86400, 1.5),
    ],
)
def test_a_date_is_one_in_any_format(tmp_path, written, write, form, stored, days):
    frame = pd.DataFrame({"a": [stored, None], "b": [1, 2]})
    content = written(write, frame, variable_format={"a": form})
    assert read_values(tmp_path, content)["a"] == [days, None]
    assert read_values(tmp_path, content, read_without=("stored-formats",))["a"] == [stored, None]


@pytest.mark.parametrize("encoding", ["latin-1", "latin_1", "Windows-1252"])
def test_an_encoding_has_its_name_in_python(tmp_path, encoding):
    pd.DataFrame({"a": ["é", "b"]}).to_stata(tmp_path / "a.dta", write_index=False, version=114)
    content = (tmp_path / "a.dta").read_bytes()
    assert read_values(tmp_path, content, encoding=encoding) == {"a": ["é", "b"]}
    assert "--encoding" in read_values(tmp_path, content, encoding="no-such")


@pytest.mark.parametrize("cut", [13, 160])
def test_a_transport_file_that_was_cut_short_is_refused(tmp_path, written, cut):
    content = written(pyreadstat.write_xport, pd.DataFrame(np.ones((30, 3)), columns=[*"abc"]))
    assert "damaged" in read_values(tmp_path, content[:-cut])


def test_codes_that_share_a_label_stay_apart(tmp_path, written):
    labels = {"mood": {1: "other", 4: "other", 7: "high"}}
    content = written(pyreadstat.write_sav, FRAME[["mood"]], variable_value_labels=labels)
    assert read_values(tmp_path, content) == {"mood": ["other (1)", "other (4)", "high"]}
