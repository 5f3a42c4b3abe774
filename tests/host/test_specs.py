import math

import pytest

from tests.samples import generated
from tests.studies import catalogue
from tui_eval._core.support.errors import InputError
from tui_eval._engine.plan.plan import data_shape
from tui_eval._host.specs import build_grid, build_method


def grid(spec):
    return build_grid(spec, catalogue(), data_shape(generated()))


def values(spec, *names):
    return [tuple(each.params[name] for name in names) for each in grid(spec)]


def test_the_last_option_varies_fastest():
    expected = [(1, 2), (1, 3), (5, 2), (5, 3)]
    assert values("tree min-leaf=1,5 depth=2..3", "min-leaf", "depth") == expected


def test_a_bare_name_gets_its_default_grid_and_an_option_turns_that_off():
    assert len(grid("knn")) > 1
    assert len(grid("knn scale=false")) == 1


def test_case_underscores_and_repeated_values_change_nothing():
    assert [c.spec for c in grid("Tree Min_Leaf=2,2.0")] == [
        c.spec for c in grid("tree min-leaf=2")
    ]


@pytest.mark.parametrize(
    "spec", ["ridge alpha=log(0.1,7,3)", "logistic c=inf", "bagging base=knn base.k=3 size=2"]
)
def test_a_candidates_spec_builds_it_again_exactly(spec):
    for candidate in grid(spec):
        assert [each.instance for each in grid(candidate.spec)] == [candidate.instance]


def test_an_ensembles_options_and_its_bases_vary_in_the_order_written():
    spec = "bagging base=tree base.depth=1,2 size=5,9"
    assert values(spec, "base.depth", "size") == [(1, 5), (1, 9), (2, 5), (2, 9)]
    assert grid(spec)[-1].instance.base.depth == 2


def test_complexity_follows_the_declared_direction_and_no_limit_is_the_most_complex():
    weak, strong = grid("ridge alpha=1,10")
    assert strong.complexity < weak.complexity
    deep, unlimited = grid("tree depth=30,none")
    assert deep.complexity < unlimited.complexity


def test_an_open_family_takes_literals():
    (candidate,) = grid("sklearn:sklearn.svm.SVR C=inf shrinking=False kernel=poly degree=2")
    assert candidate.params == {"C": math.inf, "shrinking": False, "kernel": "poly", "degree": 2}


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("rigde", 'Did you mean "ridge"'),
        ("ridge alfa=1", 'Did you mean "alpha"'),
        ("linear alpha=1", "It takes none"),
        ("ridge alpha=-1", "at least 0"),
        ("ridge alpha=nan", "finite number"),
        ("knn k=1.5", "whole number"),
        ("knn scale=maybe", "true, false"),
        ("bagging tree.depth=2", "base.depth"),
        ("bagging base=kfold", 'no model "kfold"'),
        ("tree depth=1..1000 min-leaf=1..1000", "over the limit"),
    ],
)
def test_a_mistake_gets_a_message_that_says_what_to_write(spec, message):
    with pytest.raises(InputError, match=message):
        grid(spec)


def test_a_method_takes_one_value_for_each_option():
    in_full = build_method("kfold folds=3", "evaluator", catalogue()).spec
    assert in_full == "kfold folds=3 repeats=1 enough=none"
    with pytest.raises(InputError, match="one value per option"):
        build_method("kfold folds=3,5", "evaluator", catalogue())
