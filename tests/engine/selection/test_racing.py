from dataclasses import replace

import numpy as np
import pytest

from tests.samples import generated
from tests.studies import FITTED, MemoryJournal, plan_of, result_of, scores
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import Cancelled
from tui_eval._engine.run import run
from tui_eval._report.result_json import from_document, to_document

MODELS = ("knn k=1,5,25", "ridge alpha=1e5,1,2", "tree depth=1,4")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("classes", "options"),
    [
        (0, {}),
        (0, {"metrics": "r2"}),
        (2, {"metrics": "auc"}),
        (2, {"threshold": "sensitivity=0.8"}),
    ],
)
def test_survivors_score_as_on_the_full_grid_and_its_winner_is_among_them(classes, options):
    data = generated(600, classes=classes)
    models = ("knn k=1,5,25", "logistic c=1,2", "tree depth=1") if classes else MODELS
    full, raced = (result_of(data, *models, search=s, **options) for s in ("grid", "race"))
    assert raced.dropped
    assert raced.selected.index == full.selected.index
    for row, ours, theirs in zip(raced.candidates, scores(raced), scores(full), strict=True):
        assert ours == (None if row.status == "dropped" else pytest.approx(theirs))


def test_a_dropped_candidate_is_fitted_no_further():
    FITTED.clear()
    result = result_of(generated(600), "linear", "spy shift=9", search="race")
    assert [len(rows) for rows in FITTED] == [540]
    assert [(row.family, row.splits_done) for row in result.dropped] == [("spy", 1)]


def test_in_time_order_the_race_starts_from_the_latest_block_and_waits_for_20_blocks():
    FITTED.clear()
    result_of(
        generated(1200), "linear", "spy shift=9", search="race", evaluators="time-ordered folds=5"
    )
    # 1,000 tested rows make 32 blocks, so three folds hold 20 of them.
    assert [len(rows) for rows in FITTED] == [1000, 800, 600]


def test_a_later_round_races_against_the_earlier_rounds_survivors():
    plan = plan_of(generated(600), "linear", "spy shift=9", search="race")
    first, second = plan.candidates
    for rounds, statuses in (((0, 1), ["ok", "dropped"]), ((1, 0), ["ok", "ok"])):
        candidates = (replace(first, round=rounds[0]), replace(second, round=rounds[1]))
        result = run(replace(plan, candidates=candidates), Compute(jobs=1))
        assert [row.status for row in result.candidates] == statuses


def test_the_json_lists_the_dropped_apart_and_numbers_the_rest():
    result = result_of(generated(600), *MODELS, "blend", search="race")
    document = to_document(result)
    assert {row["status"] for row in document["candidates"]} == {"ok"}
    assert len(document["candidates"]) + len(document["dropped"]) == 9
    assert {"family": "ridge", "after_splits": 1}.items() <= document["dropped"][
        [row["params"] for row in document["dropped"]].index({"alpha": 1e5})
    ].items()
    assert document["candidates"][document["selected"]["index"]]["label"] == result.winner.label
    members = [document["candidates"][m["index"]] for m in document["candidates"][-1]["members"]]
    assert [row["label"] for row in members] == [
        result.candidates[index].label for index, _ in result.candidates[-1].members
    ]
    assert to_document(from_document(document)) == document


@pytest.mark.slow
def test_a_race_stopped_in_the_middle_resumes_to_the_same_result():
    plan, journal = plan_of(generated(600), *MODELS, "blend", search="race"), MemoryJournal()
    with pytest.raises(Cancelled):
        run(plan, Compute(jobs=1), journal=journal, cancel=lambda: len(journal) > 12)
    resumed, whole = run(plan, Compute(jobs=1), journal=journal), run(plan, Compute(jobs=1))
    assert to_document(resumed) == to_document(whole)


def test_a_failure_in_a_race_is_reported_as_a_failure():
    result = result_of(generated(600), "linear", "faulty fault=raise", search="race")
    assert [row.status for row in result.candidates] == ["ok", "failed"]
    assert np.isfinite(result.selected.final.metrics["mse"].value)
