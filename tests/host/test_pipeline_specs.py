from dataclasses import dataclass

import pytest

from tests.samples import generated
from tests.spies import Watcher
from tests.studies import catalogue
from tui_eval._core.support.errors import InputError
from tui_eval._engine.plan.plan import data_shape
from tui_eval._host.loading import load_plugins
from tui_eval._host.specs import build_grid
from tui_eval.api import option


def grid(spec, classes=0, known=None):
    return build_grid(spec, known or catalogue(), data_shape(generated(classes=classes)))


def test_the_grid_is_the_product_of_the_parts_with_the_last_varying_fastest():
    assert [each.label for each in grid("Clip|select size=1,2 |ridge alpha=1,10")] == [
        f"clip | select size={size} | ridge alpha={alpha}" for size in (1, 2) for alpha in (1, 10)
    ]


def test_a_candidates_own_spec_gives_it_again():
    candidate = grid("target-encode | pca size=2 | bagging base=knn size=3")[0]
    assert [each.instance for each in grid(candidate.spec)] == [candidate.instance]


def test_a_bare_part_gets_a_default_grid_that_suits_the_columns_that_reach_it():
    assert [each.steps[0].params["size"] for each in grid("pca | linear")] == [1, 2, 3]
    assert [each.params["size"] for each in grid("pca size=2 | subset")] == [1, 2]


def test_a_size_is_not_refused_where_a_step_before_may_have_added_columns():
    assert len(grid("sklearn:sklearn.preprocessing.PolynomialFeatures | pca size=8 | linear")) == 1


@pytest.mark.parametrize(
    ("spec", "classes", "words"),
    [
        ("clip | pca size=2", 0, "pca is a step, and a spec ends with a model"),
        ("ridge | clip", 0, "ridge is a model, not a step"),
        ("clip | blend", 0, "blend takes no steps"),
        ("clip | | ridge", 0, "between two parts"),
        ("clip |", 0, "between two parts"),
        ("clipp | ridge", 0, 'no step "clipp". Did you mean "clip"'),
        ("pca sise=2 | ridge", 0, 'pca has no option "sise"'),
        ("pca size=4,5 | ridge", 0, "step pca size=4 cannot run.*columns, 3"),
        ("pca size=2 | select size=3 | ridge", 0, "step select size=3 cannot run.*columns, 2"),
        ("pca size=2 | log-target | ridge", 0, "step log-target cannot run.*must be positive"),
        ("log-target | logistic", 2, "step log-target cannot run.*not for classification"),
        ("calibrate | ridge", 0, "step calibrate cannot run.*not for regression"),
        ("calibrate | faulty", 2, "step calibrate cannot run.*only labels"),
        ("sklearn:sklearn.svm.SVC | ridge", 0, "SVC is not a scikit-learn transformer"),
        ("clip | sklearn:sklearn.decomposition.PCA", 0, "As a step, it needs a model after it"),
        ("sklearn:sklearn.decomposition.PCA n_components=-1 | ridge", 0, "step sklearn:.*range"),
        ("pca size=1..200 | ridge alpha=1..200", 0, "over the limit"),
    ],
)
def test_a_spec_that_cannot_run_is_refused_naming_the_part(spec, classes, words):
    with pytest.raises(InputError, match=words):
        grid(spec, classes)


@dataclass(frozen=True, kw_only=True)
class Patterned(Watcher):
    pattern: str = option("", help="Any text")


@pytest.mark.parametrize(
    ("spec", "pattern"),
    [
        ("grep pattern=a|b", "a|b"),
        ("grep pattern=a|ridge", "a|ridge"),
        ("grep pattern = |", "|"),
        ("grep pattern=a, |", "|"),
        ("select pattern=a|b", "a|b"),
    ],
)
def test_a_bar_in_a_models_own_option_is_text(spec, pattern):
    known = load_plugins()
    known.merge([("family", "grep", Patterned), ("family", "select", Patterned)], "acme", "")
    assert grid(spec, known=known)[-1].params["pattern"] == pattern


def test_a_bar_in_an_estimators_option_is_text_unless_a_model_follows_it():
    (alone,) = grid("sklearn:sklearn.linear_model.Ridge solver=a|b")
    assert alone.params["solver"] == "a|b"
    (behind,) = grid("sklearn:sklearn.decomposition.PCA n_components=2|ridge alpha=1")
    assert behind.label == "sklearn:sklearn.decomposition.PCA n_components=2 | ridge alpha=1"
