from tests.compat.releases import folder_of
from tui_eval._workflow.predicting import load_winner, predict_table, read_new_rows


def test_an_old_model_that_met_no_placeholder_date_takes_one_for_a_gap(tmp_path):
    model = load_winner(folder_of("0.2") / "odd-levels")
    names, row, *_ = (folder_of("0.2") / "odd-new.csv").read_text("utf-8").splitlines()
    rows = [row.replace("2015-01-31", day) for day in ("9999-12-31", "")]
    (tmp_path / "new.csv").write_text("\n".join([names, *rows]), "utf-8")
    predicted = predict_table(model, read_new_rows(model, str(tmp_path / "new.csv")))
    placeholder, gap = dict(predicted.columns)["prediction"]
    assert placeholder == gap
