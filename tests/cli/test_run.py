import io
import json

import numpy as np
import pytest

from tests.flats import PRICE, SOLD, command, flats, read_csv, write_csv


def test_the_json_has_the_promised_shape_and_no_path(flats_csv):
    done = command("run", flats_csv, *SOLD, "--criterion", "bic", "--json")
    result = done.json
    assert (done.err, flats_csv.stem in done.out) == ("", False)
    heading = [result[key] for key in ("format", "task", "metric", "select_by")]
    assert heading == [1, "classification", "error", "kfold"]
    assert (result["data"]["rows"], result["data"]["classes"]) == (40, ["no", "yes"])
    assert [row["params"] for row in result["candidates"]] == [{"c": 0.01}, {"c": 1.0}]
    assert result["baseline"]["estimates"]["kfold"]["error"].keys() == {"value", "low", "high"}
    selected = result["selected"]
    assert result["candidates"][selected["index"]]["tied"]
    assert selected["final"]["method"] == "bias-corrected"
    sizes = np.unique(flats()["sold"], return_counts=True)[1].tolist()
    assert list(map(sum, selected["confusion"]["counts"])) == sizes


def test_the_text_says_how_the_file_was_read_who_won_and_what_to_expect(flats_csv):
    out = command("run", flats_csv, *SOLD).out
    for words in (
        "separated by commas",
        "Left out: id",
        "Winner: logistic",
        "Expect ",
        "Confusion",
    ):
        assert words in out


@pytest.mark.slow
def test_standard_error_says_where_the_report_is(flats_csv, tmp_path, no_figures):
    assert "--out DIR" in command("run", flats_csv, *PRICE).err
    said = command("run", flats_csv, *PRICE, "--out", tmp_path / "my run").err
    assert str(tmp_path / "my run/report.html") in said
    assert f"predict '{tmp_path}/my run' NEW.csv --coverage" in said


@pytest.mark.slow
def test_standard_input_gives_the_same_result_as_a_file(flats_csv, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(flats_csv.read_bytes())))
    assert command("run", "-", *PRICE) == command("run", flats_csv, *PRICE)


def test_options_beside_a_study_file_replace_its_own(flats_csv):
    study = flats_csv.with_name("study.toml")
    study.write_text('data = "flats.csv"\ntarget = "price"\nmodels = ["knn", "ridge"]\nseed = 5')
    result = command("run", study, "--model", "linear", "--seed", "0", "--json").json
    assert ([row["family"] for row in result["candidates"]], result["seed"]) == (["linear"], 0)


@pytest.mark.slow
@pytest.mark.parametrize("names", ["area, m2,age", '"area, m2",AGE', "Area,m2, age,"])
def test_a_column_whose_name_holds_a_comma_can_be_named(tmp_path, names):
    columns = flats()
    path = write_csv(tmp_path / "d.csv", {"area, m2": columns["area"], **columns})
    args = ("--target", "price", "--model", "linear", "--features", names, "--json")
    assert command("run", path, *args).json["data"]["features"] == ["area, m2", "age"]


@pytest.mark.slow
def test_saved_splits_name_rows_of_the_file_and_repeat_the_estimates(tmp_path):
    columns = flats()
    columns["price"] = ["" if row == 3 else price for row, price in enumerate(columns["price"])]
    path, splits = write_csv(tmp_path / "d.csv", columns), tmp_path / "splits.json"
    first = command("run", path, *PRICE, "--save-splits", splits, "--json").json
    tested = [row for split in json.loads(splits.read_text())["splits"] for row in split["test"]]
    assert sorted(tested) == [row for row in range(40) if row != 3]
    again = command("run", path, *PRICE, "--splits", splits, "--seed", "9", "--json").json
    assert again["candidates"][0]["estimates"] == first["candidates"][0]["estimates"]


def test_splits_never_overwrite_the_data(flats_csv):
    assert command("run", flats_csv, *PRICE, "--save-splits", flats_csv).is_refusal("is an input")


@pytest.mark.slow
@pytest.mark.usefixtures("no_figures")
class TestOutputFolder:
    def test_show_and_the_study_file_repeat_the_run(self, flats_csv, tmp_path):
        out = tmp_path / "new" / "run"
        printed = command("run", flats_csv, *SOLD, "--out", out, "--json").out
        assert printed == (out / "result.json").read_text()
        assert printed == command("run", out / "study.toml", "--json").out
        (out / "winner.model").unlink()
        assert printed == command("show", out, "--json").out
        assert command("show", out).out == command("run", flats_csv, *SOLD).out

    def test_the_csv_files_hold_the_table_and_the_held_out_rows(self, flats_csv, tmp_path):
        result = command("run", flats_csv, *PRICE, "--out", tmp_path / "run", "--json").json
        mse = result["candidates"][0]["estimates"]["kfold"]["mse"]["value"]
        assert float(read_csv((tmp_path / "run/table.csv").read_text())[0]["kfold.mse"]) == mse
        rows = read_csv((tmp_path / "run/held-out.csv").read_text())
        errors = [flats()["price"][int(row["position"])] - float(row["prediction"]) for row in rows]
        assert np.mean(np.square(errors)) == pytest.approx(mse)

    def test_a_wider_grid_reuses_fits_and_keeps_the_earlier_results(self, flats_csv, tmp_path):
        out, wider = tmp_path / "run", (*PRICE, "--model", "knn k=3", "--json")
        first = command("run", flats_csv, *PRICE, "--out", out, "--json")
        second = command("run", flats_csv, *wider, "--out", out)
        assert "reused from the journal: 11." in second.err
        assert str(out / "earlier/1") in second.err
        assert second.out == command("run", flats_csv, *wider).out
        assert command("show", out / "earlier/1", "--json").out == first.out

    def test_changed_data_reuses_nothing(self, flats_csv, tmp_path):
        command("run", flats_csv, *PRICE, "--out", tmp_path / "run")
        write_csv(flats_csv, flats(seed=1))
        again = command("run", flats_csv, *PRICE, "--out", tmp_path / "run")
        assert "reused" not in again.err
        assert again.out == command("run", flats_csv, *PRICE).out

    def test_a_damaged_journal_is_reported_and_changes_no_result(self, flats_csv, tmp_path):
        first = command("run", flats_csv, *PRICE, "--out", tmp_path / "run")
        (tmp_path / "run/journal.sqlite").write_bytes(b"garbage" * 1000)
        again = command("run", flats_csv, *PRICE, "--out", tmp_path / "run")
        assert (again.status, again.out) == (0, first.out)
        assert "is damaged" in again.err

    def test_the_result_is_printed_though_it_cannot_be_saved(
        self, flats_csv, tmp_path, monkeypatch
    ):
        def full(*args, **kwargs):
            raise OSError(28, "No space left on device")

        monkeypatch.setattr("filecmp.cmpfiles", full)
        done = command("run", flats_csv, *PRICE, "--out", tmp_path / "run")
        assert (done.status, done.out) == (1, command("run", flats_csv, *PRICE).out)
        assert "No space left" in done.err
        assert command("show", tmp_path / "run").is_refusal("has not finished")

    @pytest.mark.parametrize("damage", [("{", ""), ('"index": 0', '"index": 9'), ("true", "[")])
    def test_a_damaged_result_is_refused(self, flats_csv, tmp_path, damage):
        printed = command("run", flats_csv, *PRICE, "--out", tmp_path / "run", "--json").out
        (tmp_path / "run/result.json").write_text(printed.replace(*damage))
        assert command("show", tmp_path / "run").is_refusal("is damaged")

    def test_the_folder_of_the_data_is_neither_used_nor_shown(self, flats_csv, tmp_path):
        assert command("run", flats_csv, *PRICE, "--out", tmp_path).is_refusal("other things")
        assert command("show", tmp_path).is_refusal("not a saved run")


@pytest.mark.slow
def test_a_model_picked_by_hand_says_so_in_the_result_and_the_report(
    flats_csv, tmp_path, no_figures
):
    study = (flats_csv, "--target", "price", "--model", "linear")
    assert "by hand" not in command("run", *study).out
    done = command("run", *study, "--picked-by-hand", "--out", tmp_path / "run")
    assert "Warning (picked-by-hand)" in done.out
    assert "none was picked" not in " ".join(done.out.split())
    report = (tmp_path / "run/report.md").read_text("utf-8")
    assert "picked by hand after an earlier comparison" in report
