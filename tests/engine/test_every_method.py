"""Properties that hold for every built-in family, evaluator and metric."""

from dataclasses import replace

import numpy as np
import pytest

from tests.samples import dataset_of, generated
from tests.studies import catalogue, plan_of, result_of, scores
from tui_eval._core.data.dataset import Feature
from tui_eval._engine.resampling.set_aside import first_splits
from tui_eval._host.spec_syntax import Spec

pytestmark = pytest.mark.slow

SMALL = {"size": "2", "samples": "3", "folds": "2", "centres": "3", "basis": "5", "neurons": "2"}
# With their defaults, these predict a constant: one on so few rows, and the other for classes.
ABLE_TO_FIT = {"lightgbm": {"size": "2", "min-leaf": "3"}, "lasso": {"alpha": "0.05"}}
# `sklearn:` passes columns on as they are, so its stand-in must itself ignore units.
STAND_INS = {"sklearn:": "sklearn:sklearn.discriminant_analysis.LinearDiscriminantAnalysis"}


def small(component, prefix=""):
    if component.name in ABLE_TO_FIT:
        return {prefix + name: value for name, value in ABLE_TO_FIT[component.name].items()}
    return {prefix + o.name: SMALL[o.name] for o in component.options if o.name in SMALL} or {
        prefix + o.name: str(o.default) for o in component.options[:1]
    }


def spec_of(component):
    return str(Spec(STAND_INS.get(component.name, component.name), small(component)))


def built_in(kind):
    return [c for c in catalogue().of_kind(kind) if c.origin == "tui-eval"]


def messy(classes, rows=24):
    """With gaps, a category, and a level that occurs once."""
    clean = generated(rows=rows, columns=2, classes=classes)
    level = np.r_[2, np.arange(rows - 1) % 2]
    x = np.c_[clean.x, np.eye(3)[level]]
    x[[3, 11], 0] = np.nan
    features = (*clean.features, Feature("kind", ("a", "b", "c")))
    return dataset_of(x, clean.y, classes, features)


def suiting(family, dataset):
    """The dataset, with a target well above 0 for a family that fits its logarithm."""
    return replace(dataset, y=dataset.y + 20) if fits_logs(family) else dataset


def fits_logs(family):
    return family.name not in STAND_INS and family.cls().traits().log_link


def cases():
    for family in built_in("family"):
        tasks = ("classification",) if family.name in STAND_INS else family.cls().traits().tasks
        for task in tasks:
            classes = 2 if task == "classification" else 0
            yield pytest.param(family, classes, id=f"{family.name}-{task}")


@pytest.mark.parametrize(("family", "classes"), cases())
def test_every_family_runs_under_every_evaluator_alone_and_in_both_ensembles(family, classes):
    base = {"base": STAND_INS.get(family.name, family.name), **small(family, "base.")}
    ensembles = [str(Spec(e.name, base | small(e))) for e in built_in("ensemble")]
    # Boosting fits residuals, which have no logarithm.
    ensembles = [e for e in ensembles if not (fits_logs(family) and e.startswith("boosting"))]
    evaluators = tuple(map(spec_of, built_in("evaluator")))
    dataset = suiting(family, messy(classes))
    options = {"evaluators": evaluators, "select_by": "kfold", "final": "none"}
    result = result_of(dataset, spec_of(family), *ensembles, **options)
    assert [(row.status, row.reason) for row in result.candidates] == [("ok", None)] * (
        1 + len(ensembles)
    )
    found = {name: np.array(scores(result, name), dtype=float) for name in result.evaluators}
    assert all(np.isfinite(each).all() for each in found.values())
    apparent, out_of_bag = found["resubstitution"], found["bootstrap-oob"]
    of_a_constant = 0.5 if classes else dataset.y.var()
    assert (apparent < of_a_constant).all()
    assert found["bootstrap-632"] == pytest.approx(0.368 * apparent + 0.632 * out_of_bag)
    held_out = result.selected.held_out.predictions
    mistakes = (held_out.labels if classes else held_out.values) - held_out.truth
    assert found["kfold"][result.winner.index] == pytest.approx(np.mean(mistakes**2))


# naive predicts a feature's own value, so it has that feature's units.
@pytest.mark.parametrize(("family", "classes"), [c for c in cases() if c.id != "naive-regression"])
def test_a_features_units_change_nothing(family, classes):
    dataset, spec = suiting(family, messy(classes, rows=40)), spec_of(family)
    spec += " penalty=weights" if family.name == "spline" else ""
    rescaled = replace(dataset, x=dataset.x * [1e14, 1e-3, 1, 1, 1] + [0, 273, 0, 0, 0])
    before, after = (result_of(d, spec, evaluators="kfold folds=3") for d in (dataset, rescaled))
    assert scores(after) == pytest.approx(scores(before), rel=1e-4)


@pytest.mark.parametrize(("family", "classes"), cases())
def test_held_out_rows_never_reach_a_fit(family, classes):
    """Corrupting some test rows must leave the predictions for the others as they were."""
    dataset, spec = suiting(family, messy(classes, rows=40)), spec_of(family)
    splits = first_splits(plan_of(dataset, spec, evaluators="holdout"))
    x, y, corrupted = dataset.x.copy(), dataset.y.copy(), splits[0].test[:6]
    x[corrupted, :2] += 50
    y[corrupted] = abs(1 - y[corrupted])
    before, after = (
        result_of(data, spec, evaluators="holdout", splits=splits).selected.held_out.predictions
        for data in (dataset, replace(dataset, x=x, y=y))
    )
    assert after.values[6:] == pytest.approx(before.values[6:], rel=1e-6, abs=1e-9)


@pytest.mark.parametrize(
    ("alone", "among"),
    [
        ("ridge alpha=1", "ridge alpha=100,1,0.01"),
        ("tree depth=3", "tree depth=9,3,1"),
        ("knn k=4", "knn k=9,4"),
        ("bagging size=3", "bagging size=5,3"),
        ("boosting size=3", "boosting size=5,3"),
        ("forest size=3", "forest size=5,3"),
    ],
)
def test_an_estimate_does_not_depend_on_the_rest_of_the_study(alone, among):
    dataset, kfold = messy(0, rows=40), "kfold folds=3"
    single = result_of(dataset, alone, evaluators=kfold).candidates[0]
    crowded = result_of(dataset, "linear", among, evaluators=("holdout", kfold)).candidates[2]
    assert vars(crowded.estimate("kfold", "mse")) == pytest.approx(
        vars(single.estimate("kfold", "mse"))
    )


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("noise", [0.0, 3.0])
def test_intervals_hold_their_estimate_and_stay_in_range(classes, noise):
    dataset = generated(rows=30, classes=classes, noise=noise)
    metrics = {m.name: m.cls for m in built_in("metric") if dataset.task in m.cls.tasks}
    metrics = {name: cls for name, cls in metrics.items() if not cls.forecasts_only}
    dataset = replace(dataset, y=dataset.y - dataset.y.min())
    if classes > 2:
        del metrics["cost"]  # It is refused for more than two classes.
    evaluators = ("kfold", "holdout repeats=2", "time-ordered", "bootstrap-632 samples=20")
    result = result_of(
        dataset, "knn k=1,3", metrics=tuple(metrics), evaluators=evaluators, final="bias-corrected"
    )
    for by_metric in (*result.winner.estimates.values(), result.selected.final.metrics):
        for name, found in by_metric.items():
            lowest, highest = metrics[name]().limits(classes)
            assert lowest <= found.low <= found.value + 1e-12, name
            assert found.value - 1e-12 <= found.high <= highest, name
