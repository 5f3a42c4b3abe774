from dataclasses import replace

import pytest

from tests.flats import studied
from tui_eval._core.results.result import FinalEstimate, ReferenceResult
from tui_eval._core.scores.estimate import Estimate
from tui_eval._report import sentences

SOLD = {"target": "sold", "features": ("area",)}


def with_final(result, estimate):
    final = FinalEstimate(method="nested", metrics={result.metric.name: estimate})
    return replace(result, selected=replace(result.selected, final=final))


@pytest.mark.slow
def test_the_final_estimate_is_said_apart_from_the_score_that_selected(flats_csv):
    _, result = studied(flats_csv, models=("knn k=1,5",), **SOLD)
    result = with_final(result, Estimate(0.223, 0.171, 0.278))
    said = sentences.final_sentence(result)
    assert said == "Expect 22% mistakes on new rows (95% interval 17% to 28%)."
    assert "outer folds. The winner was picked for its rate of" in sentences.selection_sentence(
        result
    )


def test_a_missing_final_estimate_says_why(flats_csv):
    _, result = studied(flats_csv, models=("knn k=1,5",), final="none", **SOLD)
    assert sentences.final_sentence(result) == ""
    assert "flatter" in sentences.selection_sentence(result)
    undefined = with_final(result, Estimate(None, note="too few rows"))
    assert sentences.final_sentence(undefined) == "There is no final estimate: too few rows."


def test_a_lone_candidate_is_not_said_to_be_corrected_or_tied(flats_csv):
    _, result = studied(flats_csv, models=("knn k=5",), **SOLD)
    assert "none was picked" in sentences.selection_sentence(result)
    assert sentences.ties_sentence(result) == ""


def test_no_claim_about_ties_is_made_where_none_were_tested(flats_csv):
    _, result = studied(
        flats_csv, models=("knn k=1,5",), evaluators=("resubstitution",), final="none", **SOLD
    )
    assert sentences.ties_sentence(result) == ""


def test_a_score_is_not_called_flattering_beside_a_better_final_estimate(flats_csv):
    _, result = studied(flats_csv, models=("knn k=1,5",), **SOLD)
    assert "flatter" in sentences.selection_sentence(with_final(result, Estimate(1.0)))
    assert "flatter" not in sentences.selection_sentence(with_final(result, Estimate(0.0)))


@pytest.mark.slow
def test_a_squared_error_is_given_in_the_targets_units(flats_csv):
    _, result = studied(flats_csv, models=("linear",), target="price", features=("area",))
    result = with_final(result, Estimate(625.0, 400.0, 1600.0))
    assert sentences.answer(result)[-2:] == [
        "Expect an error of 25.0 on new rows (95% interval 20 to 40).",
        'That is a typical miss (rmse), in the units of "price". Its square (mse) is 620.',
    ]
    _, result = studied(flats_csv, models=("knn k=5",), **SOLD)
    assert sentences.scale_sentence(result) == ""


def test_references_with_one_verdict_share_a_sentence(flats_csv):
    _, result = studied(flats_csv, models=("knn k=5",), **SOLD)
    worse, close = Estimate(0.2, 0.1, 0.3), Estimate(0.0, -0.1, 0.1)
    cases = {"a": (worse, 0), "b": (close, 0), "c": (worse, 0), "d": (worse, 2)}
    references = tuple(
        ReferenceResult(name=name, estimates={}, final={}, difference=gap, rows_missing=lacking)
        for name, (gap, lacking) in cases.items()
    )
    assert sentences.reference_sentences(replace(result, references=references)) == [
        'The winner beats "a" and "c".',
        'The winner cannot be told apart from "b".',
        'The winner beats "d", leaving out 2 rows that it lacks.',
    ]


def test_a_rule_that_keeps_an_average_is_said_in_words(flats_csv):
    _, result = studied(flats_csv, models=("average", "knn k=5,9"), rule="first", **SOLD)
    said = sentences.selection_sentence(result)
    assert "wins unless it is well behind" in said
    assert "under the rule" not in said
