"""A blend that comes to one model, or to one family, is called what it is."""

from dataclasses import replace

from tests.samples import generated
from tests.studies import result_of
from tui_eval._report.sentences import members_sentence, ties_sentence


def test_a_blend_of_one_is_that_model_and_no_rival_of_it():
    result = result_of(generated(noise=0.01), "linear", "knn k=50", "blend")
    assert result.candidates[-1].label == "blend = linear"
    assert ties_sentence(result) == "It is clearly ahead of the others."


def test_a_blend_within_one_family_counts_its_members():
    result = result_of(generated(), "knn k=1,9", "blend")
    blend = replace(result.candidates[-1], members=((0, 0.25), (1, 0.75)))
    result = replace(
        result,
        candidates=(*result.candidates[:-1], blend),
        selected=replace(result.selected, index=blend.index),
    )
    assert members_sentence(result) == "It averages 2 knn models."
