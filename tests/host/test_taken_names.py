"""A plugin may have taken a name before it was built in."""

from dataclasses import dataclass

import pytest

from tests.samples import generated
from tests.spies import Watcher
from tui_eval._cli.plugin_listing import listing_document
from tui_eval._core.study.study import Study
from tui_eval._engine.plan.plan import data_shape
from tui_eval._engine.plan.planning import make_plan
from tui_eval._host.loading import load_plugins
from tui_eval._host.specs import build_grid
from tui_eval.api import Interval


@dataclass(frozen=True, kw_only=True)
class Ours(Watcher):
    pass


@pytest.fixture
def catalogue():
    loaded = load_plugins()
    loaded.merge([("family", "novel", Ours)], "tui-eval", "")
    return loaded


def first(spec, catalogue):
    return build_grid(spec, catalogue, data_shape(generated()))[0]


def test_the_name_means_the_plugins_and_ours_can_still_be_named(catalogue):
    assert catalogue.own_spec("clip|novel codes=true") == "clip | novel codes=true"
    catalogue.merge([("family", "novel", Watcher)], "acme", "")
    assert type(first("novel", catalogue).instance) is Watcher
    ours = first(catalogue.own_spec("clip | novel"), catalogue)
    assert (ours.label, type(ours.instance.family)) == ("clip | novel", Ours)
    assert first(ours.spec, catalogue).instance == ours.instance


def test_a_spec_saved_beside_the_plugin_means_ours_without_it_too(catalogue):
    assert type(first("tui-eval.novel", catalogue).instance) is Ours


def test_a_family_may_have_the_name_of_a_step(catalogue):
    catalogue.merge([("family", "clip", Watcher)], "acme", "")
    candidate = first("clip | clip", catalogue)
    assert (candidate.steps[0].origin, candidate.origin) == ("tui-eval", "acme")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["novel", "tui-eval.novel"])
def test_a_name_of_another_plugin_stays_taken(catalogue, name):
    catalogue.merge([("family", "novel", Watcher)], "acme", "")
    with pytest.raises(ValueError, match="is taken"):
        catalogue.merge([("family", name, Watcher)], "other", "")


def test_a_plugin_that_fails_to_load_takes_no_name(catalogue):
    with pytest.raises(ValueError, match="is taken"):
        catalogue.merge([("family", "novel", Watcher), ("family", "novel", Watcher)], "acme", "")
    assert catalogue.find("novel", "family").cls is Ours


def test_the_listing_gives_each_the_name_that_means_it(catalogue):
    catalogue.merge([("family", "novel", Watcher)], "acme", "")
    origins = {each["name"]: each["origin"] for each in listing_document(catalogue)["components"]}
    assert (origins["novel"], origins["tui-eval.novel"]) == ("acme", "tui-eval")


@dataclass(frozen=True, kw_only=True)
class Wide(Interval):
    def bounds(self, spread):
        return spread.scores - 1, spread.scores + 1


@pytest.mark.parametrize(("interval", "origin"), [(None, "tui-eval"), ("delong", "acme")])
def test_a_plugins_interval_is_used_only_where_the_study_names_it(catalogue, interval, origin):
    catalogue.merge([("interval", "delong", Wide)], "acme", "")
    study = Study(models=("lda",), metrics=("auc",), interval=interval)
    assert make_plan(generated(classes=2), study, catalogue).intervals["auc"].origin == origin


def test_the_defaults_stay_our_own_whatever_names_a_plugin_takes(catalogue):
    kinds = ("family", "evaluator", "metric", "rule", "search", "interval")
    copies = [(c.kind, c.name, c.cls) for c in catalogue.of_kind(*kinds) if ":" not in c.name]
    catalogue.merge(copies, "acme", "")
    plan = make_plan(generated(), Study(), catalogue)
    methods = [*plan.evaluators.values(), *plan.metrics.values(), plan.rule, plan.search]
    assert {each.origin for each in methods} == {"tui-eval"}
    assert {each.family.origin for each in plan.candidates} == {"tui-eval"}
    assert "base=tui-eval.tree" in first("bagging", catalogue).spec
