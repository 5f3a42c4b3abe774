from dataclasses import dataclass, field

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeRegressor
from tui_eval_builtin.ensembles.boosting import Boosting
from tui_eval_builtin.families.nonlinear.tree import Tree

from tests.samples import dataset_of, generated, rows_of
from tui_eval.api import Family, fit_model

pytestmark = pytest.mark.filterwarnings("error")

STUMP = Tree(depth=1)
VOTES = ["log-odds", "accuracy"]


@dataclass(frozen=True)
class UnweightedStump(Family):
    seen: list = field(default_factory=list)

    def fit(self, rows):
        self.seen.append(rows)
        return STUMP.fit(rows)


@pytest.mark.parametrize("classes", [2, 4])
def test_classes_agree_with_scikit_learns_samme(classes):
    data, asked = generated(rows=200, classes=classes), generated(seed=1).x
    peer = AdaBoostClassifier(n_estimators=25, random_state=0).fit(data.x, data.y)
    model = fit_model(Boosting(base=STUMP, size=25), rows_of(data))
    extras = model.facts().extras
    np.testing.assert_array_equal(model.predict(asked).argmax(axis=1), peer.predict(asked))
    np.testing.assert_allclose(extras["vote weights"], peer.estimator_weights_)
    accuracies = np.array(list(peer.staged_score(data.x, data.y)))
    np.testing.assert_allclose(extras["training error by members"], 1 - accuracies)


def test_the_accuracy_vote_weighs_the_same_members_by_one_less_their_error():
    data = generated(rows=200, classes=3)
    peer = AdaBoostClassifier(n_estimators=10, random_state=0).fit(data.x, data.y)
    votes = [np.eye(3)[member.predict(data.x)] for member in peer.estimators_]
    model = fit_model(Boosting(base=STUMP, size=10, vote="accuracy"), rows_of(data))
    expected = np.average(votes, axis=0, weights=1 - peer.estimator_errors_)
    np.testing.assert_allclose(model.predict(data.x), expected)


@pytest.mark.parametrize("vote", VOTES)
def test_numbers_follow_druckers_r2(vote):
    data = generated(rows=150)
    weights, said, votes = np.full(150, 1 / 150), [], []
    for _ in range(6):
        said.append(DecisionTreeRegressor(max_depth=2).fit(data.x, data.y, weights).predict(data.x))
        loss = np.abs(said[-1] - data.y) / np.abs(said[-1] - data.y).max()
        error = weights @ loss
        beta = error / (1 - error)
        votes.append(np.log(1 / beta) if vote == "log-odds" else 1 - error)
        weights = weights * beta ** (1 - loss)
        weights /= weights.sum()
    median = np.quantile(said, 0.5, axis=0, weights=votes, method="inverted_cdf")
    model = fit_model(Boosting(base=Tree(depth=2), size=6, vote=vote), rows_of(data))
    np.testing.assert_allclose(model.predict(data.x), median)
    np.testing.assert_allclose(model.facts().extras["row weights"], weights)


def test_the_missed_rows_end_with_half_the_weight():
    data = dataset_of(range(6), [0, 0, 0, 1, 1, 0], classes=2)
    extras = fit_model(Boosting(base=STUMP, size=1), rows_of(data)).facts().extras
    np.testing.assert_allclose(extras["row weights"], [0.1] * 5 + [0.5])


def test_a_base_without_weights_is_resampled_by_them():
    y = np.repeat([0, 1], 200)
    y[:20] = 1
    base = UnweightedStump()
    fit_model(Boosting(base=base, size=2), rows_of(dataset_of(range(400), y, classes=2)))
    first, second = (np.mean(rows.origin < 20) for rows in base.seen)
    assert (first, second) == pytest.approx((0.05, 0.5), abs=0.08)
    assert all(len(rows) == 400 and (rows.weights == 1).all() for rows in base.seen)


@pytest.mark.parametrize("vote", VOTES)
@pytest.mark.parametrize("classes", [0, 2])
def test_a_perfect_first_member_ends_the_series(classes, vote):
    data = dataset_of(range(6), [0, 0, 0, 1, 1, 1], classes)
    model = fit_model(Boosting(base=STUMP, vote=vote), rows_of(data))
    predicted = model.predict(data.x)
    assert (predicted[:, 1] if classes else predicted).tolist() == data.y.tolist()
    assert model.facts().extras["vote weights"].tolist() == [1]


def test_a_later_perfect_member_outvotes_those_before_it():
    rows = rows_of(generated(rows=30, classes=2, seed=2))
    extras = fit_model(Boosting(base=Tree(depth=3), size=200), rows).facts().extras
    *earlier, last = extras["vote weights"]
    assert 0 < sum(earlier) < last < np.inf
    assert extras["training error by members"][-1] == 0


@pytest.mark.parametrize("vote", VOTES)
def test_a_first_member_at_chance_is_kept_alone_and_favours_no_class(vote):
    xor = dataset_of([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], classes=2)
    model = fit_model(Boosting(base=STUMP, vote=vote), rows_of(xor))
    assert model.predict(xor.x).tolist() == [[0.5, 0.5]] * 4
    assert len(model.facts().extras["vote weights"]) == 1


def test_a_later_member_at_chance_is_dropped():
    data = dataset_of([1, 1, 1], [0, 0, 1], classes=2)
    extras = fit_model(Boosting(base=STUMP), rows_of(data)).facts().extras
    np.testing.assert_allclose(extras["vote weights"], [np.log(2)])


@pytest.mark.slow
def test_a_long_series_whose_weights_span_many_decades_stays_sound():
    rows = rows_of(generated(rows=80, classes=3, noise=0.3))
    extras = fit_model(Boosting(base=Tree(depth=2), size=400), rows).facts().extras
    assert extras["row weights"].min() < 1e-15
    assert extras["training error by members"][-1] == 0
