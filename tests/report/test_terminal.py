import pytest
from rich.cells import cell_len
from sklearn.metrics import precision_score, recall_score

from tests.flats import flats, studied, write_csv
from tui_eval._report.tables import class_table
from tui_eval._report.terminal import result_text, table_text
from tui_eval._report.text_table import TextTable


def test_a_long_table_keeps_the_winner_and_the_best_of_each_family(flats_csv):
    models = ("ridge alpha=log(1e-4,1e2,60)", "knn k=30")
    options = {"target": "price", "features": ("area", "age"), "rule": "one-se"}
    _, result = studied(flats_csv, models=models, **options)
    text = result_text(result)
    assert f"*  {result.winner.label} " in text
    assert "knn k=30" in text
    assert "41 more candidates not shown" in text
    assert "under the rule one-se" in " ".join(text.split())


def test_many_methods_and_long_wide_names_fit_80_columns(tmp_path):
    columns = flats()
    columns["band"] = [f"\x1b[31m{'漢字' * 40}{band}" for band in columns["band"]]
    evaluators = ("kfold", "loo", "holdout", "resubstitution", "kfold folds=3", "kfold folds=4")
    _, result = studied(
        write_csv(tmp_path / "wide.csv", columns),
        target="band",
        features=("area", "age"),
        models=("logistic c=0.1,1",),
        evaluators=evaluators,
        metrics=("error", "balanced-accuracy", "log-loss"),
    )
    text = result_text(result)
    assert max(map(cell_len, text.splitlines())) <= 80
    assert "\x1b" not in text
    assert "No room for:" in text


def test_a_table_cuts_names_in_the_middle_and_never_cuts_numbers():
    table = TextTable("", ["model", "mse"], [["bagging " + "x" * 50 + " size=10", "1,234,567"]])
    row = table_text(table, 40).splitlines()[1]
    assert len(row) == 40
    assert row.startswith("bagging x")
    assert row.endswith("size=10  1,234,567")


def test_per_class_figures_match_scikit_learn(flats_csv):
    _, result = studied(flats_csv, target="band", features=("area",), models=("logistic c=1",))
    held_out = result.selected.held_out.predictions
    rows = class_table(result.selected.confusion, None, "").rows
    for code, (label, _, *rates) in enumerate(rows):
        truth, called = held_out.truth == code, held_out.labels == code
        expected = [
            recall_score(truth, called),
            recall_score(~truth, ~called),
            precision_score(truth, called),
        ]
        assert label == result.data.classes[code]
        assert list(map(float, rates)) == pytest.approx(expected, abs=0.005)
