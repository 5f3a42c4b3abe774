from dataclasses import dataclass, field

import numpy as np
import pytest
from tui_eval_builtin.ensembles.bagging import Bagging
from tui_eval_builtin.families.nonlinear.knn import Knn
from tui_eval_builtin.families.nonlinear.tree import Tree

from tests.samples import dataset_of, generated, rows_of
from tui_eval.api import Family, Model, fit_model


@dataclass(frozen=True)
class Constant(Model):
    value: object

    def predict(self, x):
        return np.array([self.value] * len(x))


@dataclass(frozen=True)
class Witness(Family):
    """Predicts the mean, or an even split of classes, and keeps the rows that it was given."""

    seen: list = field(default_factory=list)

    def fit(self, rows):
        self.seen.append(rows)
        return Constant([0.5, 0.5] if rows.classes else rows.y.mean())


def test_numbers_are_the_mean_of_members_fitted_on_bootstrap_samples():
    base, rows = Witness(), rows_of(generated(rows=500))
    predicted = fit_model(Bagging(base=base, size=20), rows).predict(rows.x[:1])
    assert predicted == pytest.approx(np.mean([bag.y.mean() for bag in base.seen]))
    assert {len(bag) for bag in base.seen} == {500}
    assert np.mean([len(set(bag.origin)) for bag in base.seen]) == pytest.approx(316, abs=6)


def test_classes_go_by_the_majority_and_not_by_mean_probabilities():
    rows = rows_of(generated(classes=3))
    bagging = Bagging(base=Knn(k=1), size=7)
    members = [fit_model(Knn(k=1), rows.reweighted(w, seed=s)) for w, s in bagging.bags(rows)]
    votes = np.mean([member.predict(rows.x) for member in members], axis=0)
    np.testing.assert_allclose(fit_model(bagging, rows).predict(rows.x), votes)
    lone_stump = fit_model(Bagging(base=Tree(depth=1), size=1), rows).predict(rows.x)
    assert set(lone_stump.ravel()) == {0, 1}


def test_an_undecided_member_splits_its_vote():
    rows = rows_of(generated(classes=2))
    model = fit_model(Bagging(base=Witness(), size=3), rows)
    assert model.predict(rows.x[:1]).tolist() == [[0.5, 0.5]]
    assert model.facts().extras["out-of-bag error"] == 0.5


def test_disjoint_members_share_out_every_row_evenly():
    base = Witness()
    fit_model(Bagging(base=base, size=4, sampling="disjoint"), rows_of(generated(rows=30)))
    assert sorted(np.concatenate([bag.origin for bag in base.seen])) == list(range(30))
    assert sorted(len(bag) for bag in base.seen) == [7, 7, 8, 8]


def test_more_disjoint_parts_than_rows_is_refused_with_the_reason():
    with pytest.raises(ValueError, match="cannot make 11 disjoint parts"):
        fit_model(Bagging(base=Tree(), size=11, sampling="disjoint"), rows_of(generated(rows=10)))


@pytest.mark.parametrize("sampling", ["bootstrap", "disjoint"])
def test_a_group_is_drawn_whole(sampling):
    base, rows = Witness(), rows_of(generated(rows=60, groups=np.arange(60) // 5))
    fit_model(Bagging(base=base, size=4, sampling=sampling), rows)
    for bag in base.seen:
        copies = (bag.y[:, None] == rows.y).sum(axis=0).reshape(12, 5)
        assert (copies == copies[:, :1]).all()


def test_copies_of_a_row_do_not_flatter_the_out_of_bag_error():
    rng = np.random.default_rng(0)
    noise = dataset_of(rng.normal(size=(200, 2)), rng.integers(2, size=200), classes=2)
    model = fit_model(Bagging(base=Knn(k=1), size=15), rows_of(noise, np.full(200, 4)))
    assert model.facts().extras["out-of-bag error"] == pytest.approx(0.5, abs=0.1)


def test_the_out_of_bag_error_uses_only_members_that_never_saw_the_row():
    base, rows = Witness(), rows_of(generated(rows=20))
    extras = fit_model(Bagging(base=base, size=5), rows).facts().extras
    expected = []
    for size in range(1, 6):
        said = [[b.y.mean() for b in base.seen[:size] if row not in b.origin] for row in range(20)]
        squares = [(np.mean(s) - y) ** 2 for s, y in zip(said, rows.y, strict=True) if s]
        expected.append(np.mean(squares))
    np.testing.assert_allclose(extras["out-of-bag error by members"], expected)
    assert extras["out-of-bag error"] == pytest.approx(expected[-1])


def test_there_is_no_out_of_bag_error_where_no_row_is_left_out():
    model = fit_model(Bagging(base=Tree(), size=1, sampling="disjoint"), rows_of(generated()))
    assert model.facts().extras == {}


def test_a_bag_that_lacks_a_class_keeps_the_columns_aligned():
    y = np.array([0] + [1] * 10 + [2] * 10)
    rows = rows_of(dataset_of(y, y, classes=3))
    shares = fit_model(Bagging(base=Tree(), size=30), rows).predict(rows.x)
    assert 0.4 < shares[0, 0] < 0.9
    np.testing.assert_array_equal(shares[1:], np.eye(3)[y[1:]])
