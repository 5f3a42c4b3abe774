import pytest

from tests.samples import generated
from tests.studies import result_of
from tui_eval._engine.explore.thresholds import threshold_stops


def selected(model="logistic c=1", positive=None, **options):
    more = {} if positive is None else {"positive": positive}
    return result_of(generated(classes=2, noise=2, **more), model, **options).selected


@pytest.mark.parametrize(
    ("model", "threshold"),
    [("logistic c=1", None), ("logistic c=1", "sensitivity=0.9"), ("svm c=1", None)],
)
def test_the_studys_own_stop_is_its_confusion_matrix(model, threshold):
    chosen = selected(model, threshold=threshold)
    stops = threshold_stops(chosen.held_out)
    assert stops.outcomes[stops.own].tolist() == list(map(list, chosen.confusion.counts))


def test_a_moved_threshold_gives_what_a_study_with_it_would_whichever_class_is_positive():
    stops = threshold_stops(selected(positive=0).held_out)
    outcomes = stops.outcomes[stops.thresholds.tolist().index(0.2)]
    counts = selected(positive=0, threshold="0.2").confusion.counts
    assert outcomes[::-1, ::-1].tolist() == list(map(list, counts))
