"""A plugin's methods are reported from their own words, as the built-in ones are."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import tui_eval._report.document as document
from tests.samples import generated
from tests.studies import catalogue
from tui_eval import api
from tui_eval._core.study.study import Compute, Study
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run
from tui_eval._host.loading import add_plugin, load_plugins
from tui_eval._report.document.methods import methods_paragraphs, sources
from tui_eval._workflow.procedure import procedure_of


@dataclass(frozen=True, kw_only=True)
class Halves(api.Evaluator):
    """Two folds

    Source: Lovelace (1843), Notes.
    """

    widen: float | None = api.option(None, help="None gives an interval of its own")

    def resampling(self):
        return api.KFold(2)

    def estimate(self, evidence):
        scores = evidence.held_out_scores()
        if self.widen is None:
            return api.Estimates(scores, (scores - 1, scores + 1))
        return api.Estimates(scores, evidence.bounds(inflation=self.widen))

    def describe(self, splits):
        return api.Description(f"{splits.count} halves", {}, "They were dealt like cards.")


@dataclass(frozen=True, kw_only=True)
class Tongueless(Halves):
    def describe(self, splits):
        raise RuntimeError("no words")


@dataclass(frozen=True, kw_only=True)
class Cubed(api.Metric):
    def losses(self, predictions):
        return np.abs(predictions.values - predictions.truth) ** 3

    def describe(self):
        return "mean cubed error"


@dataclass(frozen=True, kw_only=True)
class First(api.Rule):
    def choose(self, standings):
        return 0

    def describe(self):
        return "the first candidate"


class Plugin:
    @api.hookimpl
    def tui_eval_register(self, registry):
        registry.add_evaluator("halves", Halves)
        registry.add_evaluator("tongueless", Tongueless)
        registry.add_metric("cubed", Cubed)
        registry.add_rule("first", First)


def reported(evaluator, **options):
    loaded = load_plugins()
    add_plugin(loaded, Plugin, "tests")
    study = Study(models=("ridge alpha=1,2",), evaluators=(evaluator,), final="none", **options)
    plan = make_plan(generated(), study, loaded)
    result, procedure = run(plan, Compute(jobs=1)), procedure_of(plan)
    return " ".join([*methods_paragraphs(result, procedure), *sources(result, procedure)])


def test_a_plugin_is_reported_in_its_own_words_with_its_source():
    text = reported("halves", metrics=("cubed",), rule="first")
    assert (
        "The mean cubed error of each was estimated by 2 halves (Lovelace, 1843). "
        "They were dealt like cards."
    ) in text
    assert "The first candidate was selected" in text
    assert "Lovelace (1843), Notes." in text


@pytest.mark.parametrize(
    ("evaluator", "words"),
    [
        ("halves widen=1.5", "Hall intervals (Hall, 1992), widened by a factor of 1.5 as"),
        ("halves widen=1", "Hall intervals (Hall, 1992)."),
        ("halves", "were those that the method halves gives itself."),
    ],
)
def test_the_intervals_are_stated_as_the_evaluator_asked_for_them(evaluator, words):
    assert words in reported(evaluator)


def test_a_description_that_fails_leaves_the_name_and_options():
    assert "by the method tongueless (widen = 1)" in reported("tongueless widen=1")


@pytest.mark.parametrize("kind", ["metric", "criterion", "interval", "rule"])
def test_no_built_in_inherits_the_words_of_another(kind):
    words = [each.cls().describe() or each.name for each in catalogue().of_kind(kind)]
    assert len(set(words)) == len(words)


def test_the_methods_and_the_checklist_name_no_built_in_component():
    folder = Path(document.__file__).parent
    source = "".join((folder / name).read_text("utf-8") for name in ("methods.py", "tripod.py"))
    names = {each.name for each in catalogue().components}
    assert names & set(re.findall(r'"([\w-]+)"', source)) <= {"subgroups"}  # Also a `Topic`.
