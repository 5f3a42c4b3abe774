import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score

import tui_eval
from tests.flats import PRICE, command, flats

pytestmark = pytest.mark.slow

FEATURES = ["area", "age"]


@pytest.fixture
def frame():
    return pd.DataFrame(flats(), index=range(100, 140))


def test_the_table_and_the_winner_agree_with_scikit_learn(frame):
    comparison = tui_eval.run(
        frame, target="price", features=FEATURES, models=["knn k=30", "linear"], evaluators="loo"
    )
    x, y, peer = frame[FEATURES], frame["price"], LinearRegression()
    loo = -cross_val_score(peer, x, y, cv=LeaveOneOut(), scoring="neg_mean_squared_error").mean()
    table = comparison.table
    assert table["family"].tolist() == ["knn", "linear", "baseline"]
    assert table.loc[table["selected"], "loo.mse"].item() == pytest.approx(loo)
    predicted = comparison.winner.predict(frame[FEATURES[::-1]])
    assert predicted.index.equals(frame.index)
    assert predicted.to_numpy() == pytest.approx(peer.fit(x, y).predict(x))
    assert "Winner: linear" in str(comparison)


def test_a_path_gives_what_the_command_prints(flats_csv):
    comparison = tui_eval.run(
        flats_csv, target="price", features=[*FEATURES, "town"], models="linear"
    )
    assert comparison.to_dict() == command("run", flats_csv, *PRICE, "--json").json


@pytest.mark.parametrize("labels", [(0, 1), (False, True), ("no", "yes"), ("0", "1"), (-1.0, 1.0)])
def test_predicted_classes_equal_the_targets_own_values(frame, labels):
    frame["sold"] = frame["sold"].map(dict(zip(["no", "yes"], labels, strict=True)))
    options = {"features": FEATURES, "models": "knn k=1", "positive": labels[1]}
    winner = tui_eval.run(frame, target="sold", **options).winner
    assert winner.predict(frame).tolist() == frame["sold"].tolist()
    assert winner.predict_proba(frame)[labels[1]].tolist() == (frame["sold"] == labels[1]).tolist()


def test_a_second_frame_gives_the_final_estimate(frame):
    train, test = frame[:30], frame[30:]
    found = tui_eval.run(train, test=test, target="price", features=FEATURES, models="linear")
    errors = test["price"] - LinearRegression().fit(train[FEATURES], train["price"]).predict(
        test[FEATURES]
    )
    final = found.to_dict()["selected"]["final"]
    assert (final["method"], final["metrics"]["mse"]["value"]) == (
        "test",
        pytest.approx((errors**2).mean()),
    )


def test_a_saved_winner_loads_and_warns_of_strange_rows(frame, tmp_path, no_figures):
    comparison = tui_eval.run(frame, target="price", features=FEATURES, models="linear")
    comparison.save(tmp_path / "run")
    winner = tui_eval.load_winner(tmp_path / "run")
    assert winner.predict(frame).equals(comparison.winner.predict(frame))
    with pytest.warns(
        UserWarning, match='(outside the training range|has moved).*"area"'
    ) as caught:
        winner.predict(frame.assign(area=5000))
    assert len(caught) == 2
    assert caught[0].filename == __file__
    with pytest.raises(tui_eval.InputError, match="no probabilities"):
        winner.predict_proba(frame)


def test_a_misspelt_option_gets_a_suggestion(frame):
    with pytest.raises(tui_eval.InputError, match='Did you mean "models"'):
        tui_eval.run(frame, target="price", model="linear")


def test_the_public_names_stay():
    names = ["Check", "Comparison", "InputError", "RunFailed", "Winner"]
    names += ["check", "compare", "load_winner", "run", "score"]
    assert [getattr(tui_eval, name).__name__ for name in tui_eval.__all__] == names


def test_one_row_is_predicted_as_in_a_file_whatever_its_labels_look_like(frame, tmp_path):
    labels = dict(zip(frame.town.dropna().unique(), ["007", "1 Jan 2020", "B2", "x"], strict=False))
    frame = frame.assign(town=frame.town.map(labels))
    options = {"features": ["area", "town"], "models": "lightgbm size=70 min-leaf=2", "jobs": 1}
    winner = tui_eval.run(frame, target="price", evaluators="kfold folds=2", **options).winner
    new = frame.drop_duplicates("town")
    new.to_csv(tmp_path / "new.csv", index=False)
    alone = [winner.predict(new.iloc[[row]]).item() for row in range(len(new))]
    assert alone == pytest.approx(list(winner.predict(tmp_path / "new.csv")), rel=1e-12)
