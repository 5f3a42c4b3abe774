import json
import math
from dataclasses import replace

import pytest

from tests.flats import studied
from tui_eval._core.scores.estimate import Estimate
from tui_eval._report.result_json import from_document, json_text, to_document
from tui_eval._report.terminal import result_text

pytestmark = pytest.mark.slow


def awkward_result(path):
    """With an infinite option, a failed candidate and a criterion that does not apply."""
    models = ("logistic c=1,inf", "knn k=3,500")
    options = {"metrics": ("error", "auc"), "criteria": ("bic",), "features": ("area", "age")}
    return studied(path, target="sold", models=models, **options)[1]


def test_a_result_read_back_prints_the_same_json_and_the_same_table(flats_csv):
    result = awkward_result(flats_csv)
    text = json_text(to_document(result))
    reopened = from_document(json.loads(text))
    assert json_text(to_document(reopened)) == text
    assert result_text(reopened) == result_text(result)
    assert reopened.candidates[1].params["c"] == math.inf


def test_what_is_missing_is_null_with_its_reason(flats_csv):
    document = to_document(awkward_result(flats_csv))
    _, unpenalised, neighbours, failed = document["candidates"]
    assert unpenalised["params"] == {"c": "inf"}
    assert neighbours["criteria"] == {"bic": None}
    assert neighbours["criteria_notes"]["bic"]
    assert (failed["status"], failed["estimates"], failed["tied"]) == ("failed", {}, False)
    assert "500" in failed["reason"]


def test_numbers_that_json_lacks_become_null(flats_csv):
    result = awkward_result(flats_csv)
    estimates = {"kfold": {"error": Estimate(math.nan, 0.0, math.inf)}}
    baseline = replace(result.baseline, dof=math.inf, estimates=estimates)
    found = json.loads(json_text(to_document(replace(result, baseline=baseline))))["baseline"]
    assert found["estimates"]["kfold"]["error"] == {"value": None, "low": 0.0, "high": None}
    assert found["dof"] is None
