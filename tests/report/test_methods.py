from dataclasses import replace

import numpy as np
import pytest
from statsmodels.stats.proportion import proportion_confint

from tests.flats import flats, studied, write_csv
from tests.samples import generated
from tests.studies import plan_of
from tui_eval._core.study.study import Compute
from tui_eval._engine.run import run
from tui_eval._report.document.methods import methods_paragraphs, sources
from tui_eval._report.terminal import result_text
from tui_eval._workflow.procedure import procedure_of


def said(plan, result=None):
    result = result or run(plan, Compute(jobs=1))
    return " ".join(methods_paragraphs(result, procedure_of(plan)))


@pytest.mark.slow
def test_the_whole_procedure_is_stated(flats_csv):
    plan, result = studied(
        flats_csv,
        target="price",
        features=("area", "age"),
        group="town",
        models=("linear", "knn k=1..9"),
        evaluators=("kfold folds=3",),
        rule="one-se",
        final="nested folds=3",
        seed=7,
    )
    for fact in (
        '10 candidate models for predicting "price" from 2 features in 40 observations',
        "9 values of k from 1 to 9",
        "mean squared error of each was estimated by 3-fold cross-validation (Stone, 1974)",
        "stratified by quintile of the target as far as the groups allowed",
        'share a value of "town"',
        "within one standard error",
        "inside outer folds (folds = 3; Stone, 1974)",
        "calibration (Cox, 1958)",
        "seed 7",
    ):
        assert fact in said(plan, result)
    assert any(source.startswith("Breiman") for source in sources(result, procedure_of(plan)))


def test_a_step_that_works_in_two_ways_has_the_option_that_tells_them_apart(flats_csv):
    models = ("log-target cap=false,true | linear", "pca size=1,2 | linear")
    text = said(*studied(flats_csv, target="price", features=("area", "age"), models=models))
    plain, capped = (part for part in text.split("with the step ") if part.startswith("log-target"))
    assert plain.startswith("log-target (cap = false") and "capped" not in plain
    assert capped.startswith("log-target (cap = true") and "capped" in capped
    assert text.count("with the step pca") == 1
    assert "with the step pca (size" not in text


@pytest.mark.slow
def test_four_groups_make_four_folds_though_ten_were_asked_for(tmp_path):
    path = write_csv(tmp_path / "sites.csv", flats() | {"site": list("abcd" * 10)})
    options = {"target": "price", "features": ("area",), "models": ("linear", "knn k=3")}
    plan, result = studied(path, group="site", final="nested", **options)
    assert "by 4-fold cross-validation" in said(plan, result)
    assert "outer folds (folds = 4" in said(plan, result)
    assert '"site" (4 groups)' in said(plan, result)
    assert "from cross-validation (4 splits)" in result_text(result)


def test_folds_that_were_not_scored_are_counted():
    def text(enough, **options):
        evaluator = f"kfold folds=5 enough={enough}"
        return said(plan_of(generated(rows=200), "linear", evaluators=evaluator, **options))

    assert "5-fold cross-validation" in text(70)
    assert "Only 2 of the 5 folds were scored, which held 80 observations." in text(70)
    assert "Only" not in text(200, final="holdout")
    assert "on 50 observations set aside" in text(200, final="holdout")


@pytest.mark.slow
def test_a_default_run_states_its_effort_race_blend_and_costs():
    plan = plan_of(generated(rows=80, classes=2), effort="quick", cost="miss=10,false-alarm=1")
    result = run(plan, Compute(jobs=1))
    for fact in (
        "at quick effort",
        f"after a split were dropped. It dropped {len(result.dropped) or 'none'} of them",
        "One candidate, blend (rounds = 20; Caruana",
        f"a weighted mean of {'those that were not dropped' if result.dropped else 'the others'}",
        "In models with the step calibrate",
        "stratified by class.",
        "A missed positive cost 10, and a false alarm 1.",
        "positive from a probability of 0.0909",
        "lightgbm 4.",
    ):
        assert fact in said(plan, result)


def test_named_models_claim_no_effort_race_or_blend():
    text = said(plan_of(generated(), "linear"))
    assert not any(word in text for word in ("effort", "race", "blend", "bias correction"))


@pytest.mark.parametrize(
    ("final", "words", "source"),
    [
        ("nested folds=2", "inside outer folds", "Stone"),
        ("bias-corrected", "bias correction", "Tsamardinos"),
    ],
)
def test_the_final_method_is_stated_even_where_it_changes_nothing(final, words, source):
    plan = plan_of(generated(), "ridge alpha=1,2", evaluators="kfold folds=2", final=final)
    result = run(plan, Compute(jobs=1))
    same = replace(result.selected.final, metrics=result.winner.estimates["kfold"])
    result = replace(result, selected=replace(result.selected, final=same))
    assert words in said(plan, result)
    assert source in " ".join(sources(result, procedure_of(plan)))


@pytest.mark.parametrize(("evaluator", "factor"), [("kfold folds=2", 1.2), ("holdout", 1)])
def test_the_stated_interval_can_be_recomputed(evaluator, factor):
    plan = plan_of(generated(90, classes=2, noise=3), "lda", evaluators=evaluator)
    result = run(plan, Compute(jobs=1))
    found, rows = result.winner.estimate(result.select_by, "error"), result.rows_scored / factor**2
    expected = proportion_confint(found.value * rows, rows, method="wilson")
    assert (found.low, found.high) == pytest.approx(expected)
    assert "Wilson intervals" in said(plan, result)
    assert ("widened by a factor of 1.2" in said(plan, result)) == (factor > 1)


def test_an_interval_that_takes_no_factor_claims_none():
    text = said(plan_of(generated(), "linear", interval="corrected-t"))
    assert "corrected-t intervals" in text and "widened" not in text


def test_intervals_that_join_several_say_so():
    models = (generated(), "ridge alpha=1,2")
    text = said(plan_of(*models, evaluators="bootstrap-632 samples=5", final="none"))
    assert "on the same out-of-bag observations" in text
    assert "around both the estimate and the out-of-bag score" in text
    assert "bootstrap's percentiles" in said(plan_of(*models, evaluators="kfold folds=2"))


def test_a_final_holdout_leaves_the_selection_fewer_rows():
    grouped = generated(80, groups=np.arange(80) // 10)
    text = said(plan_of(grouped, "linear", final="holdout"))
    assert "20 observations were set aside, and the selection used the other 60." in text
    text = said(plan_of(generated(80), "linear", evaluators="time-ordered", final="holdout"))
    assert "The latest 20 observations were set aside" in text
    assert "Intervals counted blocks of time" in text


def test_what_could_not_be_computed_is_not_claimed():
    models = (generated(classes=2), "svm c=1,2", "knn k=500")
    text = said(plan_of(*models, evaluators="kfold folds=2", metrics=("error", "log-loss", "auc")))
    assert "We also computed the area under the ROC curve." in text
    assert "Each other candidate that finished was compared" in text


def test_the_learning_curve_is_not_said_to_use_the_test_rows():
    options = {"test": generated(seed=1), "evaluators": "kfold folds=2"}
    text = said(plan_of(generated(), "linear", diagnostics=("learning-curve",), **options))
    assert "The learning curve instead used folds of its own" in text
