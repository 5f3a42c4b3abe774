import sys

import numpy as np
import pytest

from tests.flats import PRICE, SOLD, command, flats, read_csv, write_csv

pytestmark = pytest.mark.usefixtures("no_figures")

PLUGIN = """
from dataclasses import dataclass
import numpy as np
from tui_eval.api import Family, Model, Traits, hookimpl

@dataclass(frozen=True, kw_only=True)
class Seven(Family, Model):
    def traits(self):
        return Traits(tasks=("regression",))
    def fit(self, rows):
        return self
    def predict(self, x):
        return np.full(len(x), 7.0)

@hookimpl
def tui_eval_register(registry):
    registry.add_family("seven", Seven)
"""


@pytest.fixture
def trained(flats_csv, tmp_path):
    def train(*args):
        done = command("run", flats_csv, *args, "--out", tmp_path / "run")
        assert done.status == 0, done.err
        return tmp_path / "run"

    return train


def design(columns):
    towns = [np.asarray(columns["town"]) == town for town in ("Albi", "Brest", "Caen")]
    return np.column_stack([columns["area"], columns["age"], *towns])


def test_predictions_are_those_of_least_squares_on_all_rows(trained, tmp_path):
    old, new = flats(), flats(5, seed=3)
    path = write_csv(
        tmp_path / "new.csv", {n.upper(): new[n] for n in ("town", "age", "id", "area")}
    )
    rows = read_csv(command("predict", trained(*PRICE), path, "--keep", "id").out)
    coefficients = np.linalg.lstsq(design(old), old["price"])[0]
    assert [list(row) for row in rows] == [["ID", "prediction"]] * 5
    assert [row["ID"] for row in rows] == ["001", "002", "003", "004", "005"]
    assert [float(row["prediction"]) for row in rows] == pytest.approx(design(new) @ coefficients)


def test_classes_follow_the_chosen_threshold(trained, flats_csv, tmp_path):
    run = trained(*SOLD, "--positive", "yes", "--threshold", "0.2")
    assert command("predict", run, flats_csv, "--output", tmp_path / "p.csv").out == ""
    rows = read_csv((tmp_path / "p.csv").read_text())
    assert list(rows[0]) == ["prediction", "p(no)", "p(yes)"]
    assert any(0.2 <= float(row["p(yes)"]) < 0.5 for row in rows)
    assert all((row["prediction"] == "yes") == (float(row["p(yes)"]) >= 0.2) for row in rows)


def test_scores_are_not_passed_off_as_probabilities(trained, flats_csv):
    done = command("predict", trained(*SOLD[:4], "--model", "svm c=1"), flats_csv)
    assert {row["p(yes)"] for row in read_csv(done.out)} == {""}
    assert "gives no probabilities" in done.err


def test_strange_rows_are_predicted_and_reported(trained, tmp_path):
    new = {"area": [50, 9000, 50], "age": ["n.d.", 20, 20], "town": ["Albi", "Albi", "Metz"]}
    run = trained(*PRICE, "--missing", "n.d.")
    done = command("predict", run, write_csv(tmp_path / "new.csv", new))
    assert np.isfinite([float(row["prediction"]) for row in read_csv(done.out)]).sum() == 3
    for words in ('"Metz"', 'outside the training range in 1 row, in "area"', 'in 1 row, in "age"'):
        assert words in done.err


def test_missing_columns_are_all_named(trained, tmp_path):
    path = write_csv(tmp_path / "new.csv", {"area": [50, 60], "other": [1, 2]})
    assert command("predict", trained(*PRICE), path).is_refusal('"age"', '"town"')


def test_predictions_never_overwrite_their_rows(trained, flats_csv):
    done = command("predict", trained(*PRICE), flats_csv, "--output", flats_csv)
    assert done.is_refusal("is an input")


def test_a_damaged_model_is_refused_before_it_is_unpickled(trained, flats_csv):
    model = trained(*PRICE) / "winner.model"
    model.write_bytes(model.read_bytes()[:-20])
    assert command("predict", model.parent, flats_csv).is_refusal("is damaged")


@pytest.mark.slow
def test_a_model_from_a_plugin_file_outlives_the_file(trained, flats_csv, tmp_path):
    (plugin := tmp_path / "seven.py").write_text(PLUGIN)
    run = trained(*PRICE[:4], "--plugin", plugin, "--model", "seven")
    assert command("run", run / "study.toml", "--trust").status == 0
    plugin.unlink()
    del sys.modules["tui_eval_plugin_seven"]
    done = command("predict", run, flats_csv, "--trust")
    assert {row["prediction"] for row in read_csv(done.out)} == {"7.0"}


def test_a_model_whose_plugin_is_gone_names_what_it_needs(
    trained, flats_csv, tmp_path, monkeypatch
):
    (package := tmp_path / "acme_sevens.py").write_text(PLUGIN)
    (plugin := tmp_path / "acme.py").write_text("from acme_sevens import tui_eval_register")
    with monkeypatch.context() as installed:
        installed.syspath_prepend(tmp_path)
        run = trained(*PRICE[:4], "--plugin", plugin, "--model", "seven")
    package.unlink()
    del sys.modules["acme_sevens"]
    done = command("predict", run, flats_csv, "--trust")
    assert done.is_refusal('"acme_sevens"', "acme.py", "--plugin")
