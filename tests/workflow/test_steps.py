"""Steps and many-level categories, from a table to a result and to predictions."""

import numpy as np
import pandas as pd
import pytest

import tui_eval
from tests.samples import generated
from tests.spies import Counted, mixed
from tests.studies import MemoryJournal, plan_of, result_of, scores
from tui_eval._core.study.study import Compute, Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.readers.typed_formats import table_from_frame
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run
from tui_eval._host.loading import load_plugins
from tui_eval._report.document.methods import methods_paragraphs
from tui_eval._report.result_json import from_document, to_document
from tui_eval._workflow.predicting import fit_winner
from tui_eval._workflow.prepare import prepare
from tui_eval._workflow.procedure import procedure_of

QUICK = {"target": "sales", "evaluators": "kfold folds=3", "final": "none"}


@pytest.fixture
def sales():
    rng = np.random.default_rng(0)
    shop, size = np.arange(900) % 150, rng.normal(size=900)
    logs = rng.normal(size=150)[shop] + size + 0.1 * rng.normal(size=900)
    days = pd.date_range("2024-01-01", periods=900)
    return pd.DataFrame(
        {
            "shop": [f"shop {code}" for code in shop],
            "size": np.where(np.arange(900) % 9, size, np.nan),
            "day": rng.permutation(days.strftime("%Y-%m-%d")),
            "sales": np.exp(logs / 3),
        }
    )


@pytest.mark.slow
def test_many_levels_go_only_to_candidates_that_take_codes_and_are_left_out_if_none_does(sales):
    plain = {"target": "sales", "independent": True}
    alone = tui_eval.run(sales, models="linear", test=sales.drop(columns="shop"), **plain)
    both = tui_eval.run(sales, models=["linear", "target-encode | linear"], **plain)
    alone, both = alone.to_dict(), both.to_dict()
    assert alone["data"]["left_out"] == {"shop": "too many values (150)"}
    assert (both["data"]["left_out"], "shop" in both["data"]["features"]) == ({}, True)
    assert both["candidates"][0]["estimates"] == alone["candidates"][0]["estimates"]
    assert both["selected"]["steps"][0]["name"] == "target-encode"


@pytest.mark.slow
def test_a_winner_that_does_not_use_the_many_levels_predicts_without_them(sales):
    models = ["linear", "target-encode | ridge alpha=1e9"]
    winner = tui_eval.run(sales, models=models, **QUICK).winner
    alone = tui_eval.run(sales, models="linear", **QUICK).winner
    new = sales.drop(columns="shop").dropna()
    assert winner.predict(new).to_numpy() == pytest.approx(alone.predict(new).to_numpy())


@pytest.mark.slow
def test_with_only_many_levels_a_model_that_cannot_take_them_says_what_would(sales):
    with pytest.raises(InputError, match="target-encode"):
        tui_eval.run(sales[["shop", "sales"]], models="linear", **QUICK)
    models = ["linear", "target-encode | linear"]
    rows = tui_eval.run(sales[["shop", "sales"]], models=models, **QUICK).to_dict()["candidates"]
    assert ("target-encode" in rows[0]["reason"], rows[1]["status"]) == (True, "ok")


@pytest.mark.slow
def test_a_winner_with_steps_is_saved_reloaded_and_applied(sales, tmp_path, no_figures):
    scale = "sklearn:sklearn.preprocessing.RobustScaler"
    spec = f"log-target | flag-gaps | calendar | target-encode | clip | {scale} | ridge alpha=1"
    comparison = tui_eval.run(sales, models=spec, **QUICK)
    comparison.save(tmp_path / "run")
    new = sales.dropna().head(50).assign(shop=["new", *sales.dropna()["shop"][1:50]])
    with pytest.warns(UserWarning, match="training data lack"):
        saved = tui_eval.load_winner(tmp_path / "run", trust=True).predict(new)
        kept = comparison.winner.predict(new)
    assert saved.tolist() == kept.tolist()
    assert np.corrcoef(saved, new["sales"])[0, 1] > 0.9


def test_the_json_has_the_steps_and_gives_them_back():
    result = result_of(generated(), "clip | pca size=2 | ridge alpha=3", "linear", final="none")
    document = to_document(result)
    first, second = document["candidates"]
    assert (first["family"], first["params"], second["steps"]) == ("ridge", {"alpha": 3}, [])
    assert first["steps"] == [
        {"name": "clip", "params": {"margin": 0}},
        {"name": "pca", "params": {"size": 2}},
    ]
    assert from_document(document).candidates[0].steps == result.candidates[0].steps


@pytest.mark.slow
def test_the_journal_tells_candidates_apart_by_their_steps():
    journal, dataset = MemoryJournal(), generated()
    for spec in ("linear", "pca size=1 | linear", "pca size=2 | linear", "select size=2 | linear"):
        assert scores(result_of(dataset, spec, journal=journal)) == scores(result_of(dataset, spec))


def test_criteria_count_components_but_cannot_judge_a_choice_made_with_the_target():
    result = result_of(generated(), "pca size=2 | linear", "select size=2 | linear", criteria="aic")
    components, chosen = result.candidates
    assert (components.dof, chosen.dof) == (pytest.approx(3), None)
    assert (components.criteria["aic"].value > 0, chosen.criteria["aic"].value) == (True, None)


def test_fewer_columns_are_simpler_whatever_the_order_of_the_grid():
    dataset = generated(columns=1)
    copies = generated(columns=3)
    copies.x[:], copies.y[:] = dataset.x, dataset.y
    result = result_of(copies, "select size=3,1,2 | linear", rule="one-se", final="none")
    assert result.winner.label == "select size=1 | linear"


def test_a_winner_at_the_edge_of_a_steps_grid_is_warned_of():
    result = result_of(generated(columns=6, noise=0.1), "select size=1..3 | linear", final="none")
    (message,) = [each.message for each in result.warnings if each.code == "grid-edge"]
    assert "highest select.size tried (3)" in message


def test_a_time_ordered_study_without_a_time_column_keeps_its_inner_folds_in_order():
    assert plan_of(mixed(), "linear", evaluators="time-ordered").dataset.time_order is not None
    assert plan_of(mixed(), "linear").dataset.time_order is None


def test_the_methods_paragraph_describes_each_step():
    plan = plan_of(mixed(), "log-target | pca size=1,2 | ridge alpha=1", final="none")
    paragraph = methods_paragraphs(run(plan, Compute(jobs=1)), procedure_of(plan))[0]
    assert "log-target (cap = false), then pca (size = 1, 2), then ridge (alpha = 1)" in paragraph
    assert "log-target (Duan, 1983), the model was fitted to the logarithm" in paragraph


def test_a_saved_winner_names_the_plugin_that_its_step_comes_from():
    catalogue = load_plugins()
    catalogue.merge([("step", "acme.counted", Counted)], "acme", "")
    plan = make_plan(generated(), Study(models=("acme.counted | linear",)), catalogue)
    assert fit_winner(plan, run(plan, Compute(jobs=1))).origin == "acme"


@pytest.mark.slow
def test_a_named_category_that_is_too_wide_is_0_1_columns_only_if_nothing_takes_codes(
    sales, monkeypatch
):
    table = table_from_frame(sales.assign(half=["a", "b"] * 450, town=sales["shop"]), Study())

    def dataset_for(model):
        study = Study(target="sales", categorical=("shop",), models=(model,))
        return prepare(study, load_plugins(), table).dataset

    as_indicators = dataset_for("linear")
    monkeypatch.setattr("tui_eval._data.dataset.unusable_columns._MOST_INDICATOR_CELLS", 1_000)
    assert dataset_for("linear").fingerprint == as_indicators.fingerprint
    assert as_indicators.x.shape == (900, 150 + 1 + 1 + 2)
    assert dataset_for("target-encode | linear").x.shape == (900, 1 + 1 + 1 + 2 + 1)
