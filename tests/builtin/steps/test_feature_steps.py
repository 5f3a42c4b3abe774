import numpy as np
import pandas as pd
import pytest
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_classif, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, SplineTransformer, StandardScaler, TargetEncoder
from tui_eval_builtin.steps.pca import Pca
from tui_eval_builtin.steps.select import Select

from tests.samples import dataset_of, generated, rows_of, with_info
from tests.spies import fitted, mixed
from tui_eval._core.data.dataset import Feature
from tui_eval._core.models.pipeline import unpack
from tui_eval.api import inner_folds


def seen_by_the_model(spec, dataset):
    model, rows, _ = fitted(spec, dataset)
    return unpack(model, rows)


@pytest.mark.parametrize(
    ("step", "peers"),
    [
        ("clip", [SimpleImputer(strategy="median"), MinMaxScaler(clip=True)]),
        ("flag-gaps", [SimpleImputer(strategy="median", add_indicator=True)]),
        ("pca size=2", [SimpleImputer(strategy="median"), StandardScaler(), PCA(2)]),
        ("select size=2", [SimpleImputer(strategy="median"), SelectKBest(f_regression, k=2)]),
        (
            "sklearn:sklearn.preprocessing.SplineTransformer n_knots=3 sparse_output=true",
            [SimpleImputer(strategy="median"), SplineTransformer(n_knots=3)],
        ),
    ],
)
def test_a_step_before_least_squares_equals_scikit_learns_pipeline(step, peers):
    dataset, new = generated(columns=4), 3 * generated(columns=4, seed=1).x
    dataset.x[::5, 0] = new[::4, :2] = np.nan
    counts = np.random.default_rng(0).poisson(1.5, 60)
    drawn = np.repeat(np.arange(60), counts)
    peer = make_pipeline(*peers, LinearRegression()).fit(dataset.x[drawn], dataset.y[drawn])
    assert fitted(f"{step} | linear", dataset, counts)[2](new) == pytest.approx(peer.predict(new))


def test_a_margin_lets_a_line_go_on_for_that_share_of_the_range():
    x = np.arange(21.0)
    predict = fitted("clip margin=0.25 | linear", dataset_of(x, 2 * x))[2]
    assert predict([[-100], [23], [100]]) == pytest.approx([-10, 46, 50])


def test_clip_lets_a_trend_in_time_go_on():
    days = np.arange(20.0)
    dataset = dataset_of(days, 2 * days, features=(Feature("day", date_order="ymd"),))
    assert fitted("clip | linear", dataset)[2]([[30]]) == pytest.approx([60])


def test_components_of_a_wide_table_are_scikit_learns_and_stop_at_its_rank():
    rows = rows_of(generated(rows=12, columns=40))
    scores = Pca(size=30).fit(rows).transform(rows.x)
    expected = make_pipeline(StandardScaler(), PCA(11)).fit_transform(rows.x)
    assert np.abs(scores) == pytest.approx(np.abs(expected))


def test_select_ranks_by_analysis_of_variance_for_classes_and_a_constant_last():
    dataset = generated(columns=12, classes=3)
    ranking = 1 + np.argsort(-f_classif(dataset.x[:, 1:], dataset.y)[0])
    dataset.x[:, 0] = 7
    selections = Select.fit_grid([Select(size=size) for size in range(1, 12)], rows_of(dataset))
    assert [set(each.kept) for each in selections] == [set(ranking[:k]) for k in range(1, 12)]


def test_a_level_that_is_selected_alone_is_not_dropped_as_a_first_level():
    level = np.arange(30) % 3
    features = (Feature("colour", ("blue", "green", "red")),)
    dataset = dataset_of(np.eye(3)[level], 5.0 * (level == 0), features=features)
    assert fitted("select size=1 | linear", dataset)[2](np.eye(3)) == pytest.approx([5, 0, 0])


def test_calendar_agrees_with_pandas_before_1970_too():
    moments = pd.date_range("1969-03-01", periods=300, freq="31h")
    days = (moments - pd.Timestamp(0)) / pd.Timedelta(days=1)
    dataset = dataset_of(days, np.arange(300), features=(Feature("at", date_order="ymd"),))
    rows = seen_by_the_model("calendar | linear", dataset).rows
    names = np.array(rows.columns.names)[1:]
    assert [set(names[row == 1]) for row in rows.x[:, 1:]] == [
        {f"weekday of at={at:%a}", f"month of at={at:%b}", f"hour of at={at:%H}"} for at in moments
    ]


def test_calendar_adds_no_hour_to_plain_dates_and_no_level_for_a_gap():
    days = np.r_[np.nan, np.arange(19_000.0, 19_010)]
    dataset = dataset_of(days, np.arange(11), features=(Feature("at", date_order="ymd"),))
    rows = seen_by_the_model("calendar | linear", dataset).rows
    assert set(rows.columns.feature_names) == {"at", "weekday of at"}
    assert rows.x[:, 1:].sum(axis=1).tolist() == [0] + [1] * 10


def shops(y, shop, levels, classes=0):
    feature = Feature("shop", tuple(map(str, range(levels))), coded=True)
    return dataset_of(shop, y, classes, features=(feature,))


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_target_encoding_is_scikit_learns_on_new_rows_and_on_each_inner_fold(classes):
    y, shop = generated(classes=classes).y, np.arange(60)[:, np.newaxis] % 25
    model, rows, _ = fitted("target-encode smoothing=3 | knn", shops(y, shop, 25, classes))
    parts, peer = unpack(model, rows), TargetEncoder(smooth=3.0)
    new = np.array([[0], [7], [np.nan]])
    assert parts.steps[0].transform(new) == pytest.approx(peer.fit(shop, y).transform(new))
    for train, test in inner_folds(rows, 5):
        expected = peer.fit(shop[train], y[train]).transform(shop[test])
        assert parts.rows.x[test] == pytest.approx(expected)


def test_the_smoothing_estimates_the_variance_within_levels_over_that_between():
    rng = np.random.default_rng(0)
    shop = rng.integers(2_000, size=12_000)
    y = rng.normal(size=2_000)[shop] + 2 * rng.normal(size=12_000)
    (step,) = seen_by_the_model("target-encode | linear", shops(y, shop, 2_000)).steps
    assert step.categories[0].smoothing == pytest.approx(4, rel=0.15)


def test_a_category_that_names_the_group_tells_the_model_nothing():
    shop = np.arange(200) // 10
    dataset = with_info(shops(shop, shop, 20), groups=shop)
    encoded = seen_by_the_model("target-encode | linear", dataset).rows.x[:, 0]
    assert np.abs(encoded - shop.mean()).max() < 1


def test_target_encode_can_leave_categories_of_few_levels_alone():
    names = seen_by_the_model("target-encode levels=10 | linear", mixed()).rows.columns.names
    assert (names[1], names[-1]) == ("colour=blue", "mean target by shop")
