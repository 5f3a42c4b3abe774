import re

import numpy as np
import pytest

from tests.plugin_files import write_plugin
from tests.testing import faulty
from tui_eval._host.loading import load_plugins
from tui_eval.testing import assert_conforms, sample_rows
from tui_eval.testing._conformance import CHECKS

pytestmark = pytest.mark.slow

BUILT_IN = [each for each in load_plugins().components if each.origin == "tui-eval"]
# The same checks, on fewer members, samples or steps than the defaults have.
QUICKER = {
    "bagging": "base=tree,ridge,knn size=2,3 sampling=bootstrap,disjoint",
    "boosting": "base=tree,knn size=2,3 vote=log-odds,accuracy",
    "calibrate": "folds=2",
    "pca": "size=1,2",
    "select": "size=1,2",
    "effects": "columns=1 points=2",
    "forest": "size=2,3",
    "gradient-boosting": "size=2,3",
    "extra-trees": "size=2,3",
    "kernel": "alpha=0.1,1 centres=10,500",
    "lasso": "alpha=0.02,0.2",
    "lightgbm": "size=2,3 min-leaf=3",
    "spline": "basis=5 penalty=first,weights nu=0.1,10",
    "logistic": "c=0.1,inf",
    "mlp": "neurons=2",
    "rbf": "centres=4 alpha=0.1,1",
    "bootstrap-direct": "samples=8",
    "bootstrap-optimism": "samples=8",
    "bootstrap-oob": "samples=8",
    "bootstrap-632": "samples=8",
    "bootstrap-632plus": "samples=8",
}


def spec_of(component):
    if (component.name, component.kind) == ("sklearn:", "step"):
        return "sklearn:sklearn.preprocessing.PolynomialFeatures degree=1,2"
    if component.name == "sklearn:":
        return "sklearn:sklearn.linear_model.Ridge alpha=1,10"
    return f"{component.name} {QUICKER.get(component.name, '')}".strip()


@pytest.mark.parametrize("spec", map(spec_of, BUILT_IN))
def test_every_built_in_conforms(spec):
    assert_conforms(spec)


@pytest.mark.parametrize("component", faulty.SOUND)
def test_the_components_that_the_faulty_ones_are_made_from_conform(component):
    assert_conforms(component)


@pytest.mark.parametrize("component", faulty.FAULTS)
def test_a_fault_is_caught_by_its_own_check_with_a_fix(component):
    check, words = faulty.FAULTS[component]
    with pytest.raises(AssertionError) as caught:
        assert_conforms(component)
    first = re.match(r"\S+ failed (\S+): (.*)\nFix: \w", str(caught.value))
    assert first[1] == check
    assert words in first[2]


def test_every_check_has_a_faulty_component():
    checks = {check.name for of_kind in CHECKS.values() for check in of_kind}
    assert checks == {check for check, _ in faulty.FAULTS.values()}


def test_a_fault_that_would_fail_every_check_is_reported_once():
    with pytest.raises(AssertionError) as caught:
        assert_conforms(faulty.PredictsAColumn)
    assert str(caught.value).count("Fix:") == 1


def test_a_plugin_file_that_does_not_load_fails_with_its_reason(tmp_path):
    (tmp_path / "mine.py").write_text("import no_such_module")
    with pytest.raises(AssertionError, match=r"mine\.py did not load.*no_such_module"):
        assert_conforms("kfold", plugins=[tmp_path / "mine.py"])


def test_a_class_of_no_kind_is_refused():
    with pytest.raises(TypeError, match="must subclass"):
        assert_conforms(dict)


def test_sample_rows_follow_their_seed_and_have_equally_common_classes():
    assert np.bincount(sample_rows(classes=3).y).tolist() == [16, 16, 16]
    assert np.array_equal(sample_rows(seed=1).x, sample_rows(seed=1).x)
    assert not np.array_equal(sample_rows(seed=1).x, sample_rows(seed=2).x)


def test_a_model_that_works_only_in_the_process_that_fitted_it_is_caught(tmp_path):
    family = """
@dataclass(frozen=True, kw_only=True)
class Forgetful(api.Family, api.Model):
    def traits(self):
        return api.Traits(tasks=("regression",))
    def fit(self, rows):
        return self
    def predict(self, x):
        return __import__(__name__).first_column(x)

def first_column(x):
    return x[:, 0]
"""
    registering = "registry.add_family('forgetful', Forgetful)"
    plugin = write_plugin(tmp_path, top=family, registering=registering)
    with pytest.raises(AssertionError, match=r"failed model-pickle: .*fresh process"):
        assert_conforms("forgetful", plugins=[plugin])
