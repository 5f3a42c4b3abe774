import numpy as np
import pytest

from tests.samples import generated
from tests.studies import plan_of, result_of
from tui_eval._core.support.errors import InputError
from tui_eval.api import Split


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "options", "field", "words"),
    [
        ("rigde", {}, "models", 'Did you mean "ridge"'),
        ("logistic", {}, "models", "not for regression"),
        ("knn k=1..1000000000", {}, "models", "limit"),
        ("knn k=1..10000", {"evaluators": "bootstrap-oob samples=100000"}, "models", "limit"),
        ("linear", {"metrics": "auc"}, "metrics", "not for regression"),
        ("linear", {"evaluators": "kfold folds=5,10"}, "evaluators", "one value"),
        ("linear", {"select_by": "bic"}, "select_by", "--criterion"),
        ("linear", {"threshold": "0.3"}, "threshold", "two classes"),
        ("linear", {"confidence": 95}, "confidence", "0.95"),
        ("linear", {"final": "nestd"}, "final", '"nested"'),
        ("linear", {"evaluators": "resubstitution", "final": "bias-corrected"}, "final", "nested"),
        ("linear", {"criteria": "aic", "select_by": "aic", "rule": "one-se"}, "rule", "error"),
    ],
)
def test_what_cannot_run_is_refused_against_its_option(model, options, field, words):
    with pytest.raises(InputError, match=words) as refusal:
        plan_of(generated(), model, **options)
    assert refusal.value.field == field


def test_a_plan_that_cannot_fit_in_memory_is_refused():
    with pytest.raises(InputError, match="GB of memory"):
        plan_of(
            generated(rows=500_000, columns=1), "linear", evaluators="bootstrap-oob samples=1e6"
        )


def test_given_splits_may_not_test_a_training_row():
    leaky = [Split(train=np.arange(40), test=np.arange(39, 60))]
    with pytest.raises(InputError, match="split 0 has a row in both"):
        result_of(generated(), "linear", splits=leaky)


def test_given_splits_may_not_cut_a_group():
    with pytest.raises(InputError, match="has a group in both"):
        result_of(generated(groups=np.arange(60) // 4), "linear", splits=[Split(test=np.arange(6))])
