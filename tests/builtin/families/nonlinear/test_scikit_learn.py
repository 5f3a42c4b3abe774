import sys
from dataclasses import replace

import numpy as np
import pytest
from sklearn.svm import SVC
from tui_eval_builtin.ensembles.bagging import Bagging
from tui_eval_builtin.families.nonlinear.scikit_learn import ScikitLearn

from tests.samples import generated, rows_of
from tui_eval.api import fit_model


def named(path, **options):
    return ScikitLearn.from_spec(f"sklearn.{path}", options)


def test_the_estimator_gets_its_options_and_the_columns_as_they_are():
    data = generated(classes=2)
    scores = fit_model(named("svm.SVC", C=10), rows_of(data)).predict(data.x)
    expected = SVC(C=10).fit(data.x, data.y).decision_function(data.x)
    np.testing.assert_allclose(scores, np.column_stack([-expected, expected]))


@pytest.mark.parametrize(
    ("path", "task", "output", "memorises"),
    [
        ("svm.SVC", "classification", "scores", False),
        ("tree.DecisionTreeClassifier", "classification", "probabilities", True),
        ("linear_model.Ridge", "regression", "labels", False),
    ],
)
def test_traits_come_from_the_estimator(path, task, output, memorises):
    traits = named(path).traits()
    assert (traits.tasks, traits.output, traits.memorises) == ((task,), output, memorises)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("sklearn.svm.SVCC", 'Did you mean "sklearn.svm.SVC"'),
        ("sklearn.ensembel.RandomForestRegressor", '"sklearn.ensemble.RandomForestRegressor"'),
        ("ridge", 'Did you mean "sklearn.linear_model.Ridge"'),
        ("", "Write it as in"),
        ("sklearn.preprocessing.StandardScaler", "not a scikit-learn classifier or regressor"),
        ("sklearn.cluster.KMeans", "not a scikit-learn classifier or regressor"),
        ("numpy.zeros", "not a scikit-learn classifier or regressor"),
        ("sklearn.ensemble.VotingClassifier", "cannot be built from options alone"),
    ],
)
def test_anything_but_an_estimator_is_refused_with_advice(path, message):
    with pytest.raises(ValueError, match=message):
        ScikitLearn.from_spec(path, {})


def test_a_module_of_the_standard_library_is_not_imported():
    with pytest.raises(ValueError, match="not a scikit-learn"):
        ScikitLearn.from_spec("this.Thing", {})
    assert "this" not in sys.modules


def test_a_misspelt_parameter_gets_the_nearest_name():
    with pytest.raises(ValueError, match=r'no parameter "kernal"\. Did you mean "kernel"'):
        named("svm.SVC", kernal="rbf")


def test_a_bad_value_is_refused_by_every_fit():
    family, rows = named("svm.SVR", C=-1), rows_of(generated())
    for _ in range(2):
        with pytest.raises(ValueError, match="The 'C' parameter of SVR"):
            fit_model(family, rows)


def test_a_number_too_large_for_the_estimator_is_refused():
    rows = rows_of(generated())
    model = fit_model(named("tree.DecisionTreeRegressor"), rows)
    with pytest.raises(ValueError, match="too large"):
        model.predict(rows.x * 1e60)


def test_the_seed_of_the_rows_decides_unless_the_user_sets_one():
    rows, asked = rows_of(generated()), generated(seed=1).x

    def predicted(seed, **options):
        family = named("tree.ExtraTreeRegressor", **options)
        return fit_model(family, replace(rows, seed=seed)).predict(asked).tolist()

    assert predicted(1) == predicted(1) != predicted(2)
    assert predicted(1, random_state=7) == predicted(2, random_state=7)


@pytest.mark.filterwarnings("error")
def test_an_unfinished_solver_is_a_fact_and_not_a_warning():
    family = named("neural_network.MLPRegressor", hidden_layer_sizes="(3,2)", max_iter=2)
    model = fit_model(family, rows_of(generated()))
    assert not model.facts().converged
    assert model.model.estimator.hidden_layer_sizes == (3, 2)


def test_copies_of_a_row_stay_together_in_an_estimators_own_folds():
    rows = rows_of(generated(rows=30), np.full(30, 3))
    folds = fit_model(named("linear_model.RidgeCV"), rows).model.estimator.cv
    origin = rows.repeated().origin
    assert len(folds) == 5
    assert all(set(origin[train]).isdisjoint(origin[test]) for train, test in folds)


def test_a_count_and_a_fraction_that_are_equal_numbers_are_different_bases():
    rows = rows_of(generated())
    bases = [named("tree.DecisionTreeRegressor", max_features=value) for value in (1, 1.0)]
    one, every = Bagging.fit_grid([Bagging(base=b, size=2) for b in bases], rows).predict(rows.x)
    assert not np.allclose(one, every)
