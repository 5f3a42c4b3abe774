import json
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

import numpy as np
import pytest

from tests.diagnosing import diagnosed
from tests.samples import generated
from tests.studies import FITTED, codes, plan_of, result_of
from tui_eval._core.study.study import Compute, Study
from tui_eval._core.support.errors import Cancelled, InputError
from tui_eval._engine.diagnostics.diagnose import run_diagnostic
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run
from tui_eval._host.loading import add_plugin, load_plugins
from tui_eval._report.result_json import from_document, json_text, to_document
from tui_eval._report.terminal import result_text
from tui_eval.api import Chart, Diagnostic, Estimate, Finding, Variable, hookimpl, option

HERE = Compute(jobs=1)


@dataclass(frozen=True, kw_only=True)
class Unruly(Diagnostic):
    """What can go wrong?"""

    fault: Literal["raise", "exit", "print", "write", "nothing", "cell", "chart"] = option(
        "raise", help="What goes wrong"
    )

    def diagnose(self, context):
        match self.fault:
            case "raise":
                raise KeyError("oops")
            case "exit":
                raise SystemExit
            case "print":
                print("chatter")
                return Finding(summary="Done.")
            case "write":
                context.held_out.predictions.values[:] = 0
            case "cell":
                return Finding(rows=[{"a": [1, 2]}])
            case "chart":
                return Finding(rows=[{"a": 1}], chart=Chart(x="a", y=("b",)))
        return None


@dataclass(frozen=True, kw_only=True)
class Again(Diagnostic):
    """How far are unchanged rows predicted from where they were?"""

    def diagnose(self, context):
        before = context.held_out.predictions.values
        after = context.predict(np.arange(len(before)), {}).values
        return Finding(values={"gap": Estimate(np.abs(after - before).max())})


class Plugin:
    @hookimpl
    def tui_eval_register(self, registry):
        registry.add_diagnostic("unruly", Unruly)
        registry.add_diagnostic("again", Again)


@cache
def catalogue():
    loaded = load_plugins()
    add_plugin(loaded, Plugin, "tests")
    return loaded


def plan_with(*diagnostics, data=None, models=("linear",), test=None, **options):
    study = Study(models=models, diagnostics=diagnostics, **options)
    return make_plan(data or generated(), study, catalogue(), test=test)


def found(dataset, *models, **options):
    return result_of(dataset, *models, **options).selected.diagnostics


def test_the_default_ones_suit_the_task_and_fit_nothing():
    assert list(found(generated(classes=2), "lda"))[:4] == [
        "classes",
        "roc",
        "calibration",
        "decision-curve",
    ]
    fits = []
    for diagnostics in ((), ("none",)):
        FITTED.clear()
        assert ("residuals" in found(generated(), "spy", diagnostics=diagnostics)) != bool(
            diagnostics
        )
        fits.append(len(FITTED))
    assert fits[0] == fits[1]


def test_by_turns_subgroups_on_and_a_name_may_repeat_with_other_options():
    data = replace(generated(), by=(Variable("x", np.arange(60.0)),))
    specs = ("None", "residuals", "residuals rows=5", "residuals")
    assert list(found(data, "linear", by=("x",), diagnostics=specs)) == [
        "residuals",
        "residuals rows=5",
        "subgroups",
    ]


def test_a_misspelt_name_is_refused_before_the_run():
    with pytest.raises(InputError, match='Did you mean "calibration"') as refusal:
        plan_of(generated(), "linear", diagnostics=("calibraton",))
    assert refusal.value.field == "diagnostics"


@pytest.mark.parametrize(
    ("classes", "model", "name", "reason"),
    [
        (0, "linear", "roc", "It is not for regression."),
        (2, "svm c=1", "calibration", "svm c=1 gives no probabilities."),
        (3, "lda", "decision-curve", "It needs two classes, and there are 3."),
        (0, "linear", "subgroups", "Name a column to split the rows by, with --by."),
    ],
)
def test_one_that_does_not_apply_says_why(classes, model, name, reason):
    result, _ = diagnosed(generated(classes=classes), model, name)
    assert to_document(result)["selected"]["diagnostics"][name]["reason"] == reason
    assert reason in result_text(result)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("raise", "KeyError: 'oops'"),
        ("exit", "SystemExit"),
        ("write", "read-only"),
        ("nothing", "returned NoneType, not a Finding"),
        ("cell", "not list"),
        ("chart", 'names "b", which is no column'),
    ],
)
def test_one_that_fails_costs_nothing_else(fault, reason):
    result, sound = run(plan_with(f"unruly fault={fault}"), HERE), run(plan_with(), HERE)
    others = dict(result.selected.diagnostics)
    assert reason in others.pop("unruly").reason
    assert replace(result.selected, diagnostics=others) == sound.selected
    assert codes(result) - codes(sound) == {"plugin-failed"}


def test_what_one_prints_stays_off_the_screen(capsys):
    result = run(plan_with("unruly fault=print"), HERE)
    assert capsys.readouterr() == ("", "")
    assert result.selected.diagnostics["unruly"].finding.summary == "Done."
    assert "plugin-output" in codes(result)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"evaluators": ("kfold folds=3 repeats=2",)},
        {"evaluators": ("bootstrap-632 samples=3",), "final": "none"},
        {"evaluators": ("bootstrap-oob samples=3", "holdout")},
        {"evaluators": ("time-ordered folds=3 gap=2",)},
        {"evaluators": ("kfold folds=3",), "data": generated(groups=np.arange(60) % 12)},
        {"evaluators": ("kfold folds=2",), "final": "holdout"},
        {"evaluators": ("kfold folds=2",), "test": generated(seed=1)},
    ],
    ids=lambda options: " ".join([*options["evaluators"], *options]),
)
def test_each_row_is_predicted_again_by_its_own_folds_model(options):
    plan = plan_with("none", "again", models=("bagging base=ridge size=2",), **options)
    assert run(plan, HERE).selected.diagnostics["again"].finding.values["gap"].value < 1e-9


def test_one_run_later_is_what_the_run_would_have_given():
    plan = plan_with()
    later = run_diagnostic(plan, run(plan, HERE), "importance", catalogue(), HERE)
    assert later == run(plan_with("importance"), HERE)


@pytest.mark.parametrize("name", ["importance", "effects", "learning-curve"])
def test_a_slow_one_can_be_stopped(name):
    plan, asked = plan_with(), iter(range(10_000))
    with pytest.raises(Cancelled):
        run_diagnostic(
            plan, run(plan, HERE), name, catalogue(), HERE, cancel=lambda: next(asked) > 3
        )
    assert next(asked) < 10


def test_a_saved_result_shows_every_diagnostic_again():
    data = replace(generated(classes=3), by=(Variable("x", np.arange(60.0) % 7, tuple("abcdefg")),))
    result = result_of(data, "lda", by=("x",), diagnostics=("roc", "effects", "residuals"))
    reopened = from_document(json.loads(json_text(to_document(result))))
    assert reopened.selected.diagnostics == result.selected.diagnostics
    assert result_text(reopened) == result_text(result)
