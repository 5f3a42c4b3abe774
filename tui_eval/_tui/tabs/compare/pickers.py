"""Changing the metric or the method on view. What the run lacks is added, from the known fits."""

from collections.abc import Collection

from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.explanation import explain_components
from tui_eval._tui.session import Session
from tui_eval._tui.state import State
from tui_eval._tui.tabs.compare.view import Scores

_FIELDS = {"metric": "metrics", "evaluator": "evaluators", "criterion": "criteria"}


def choose_metric(state: State, scores: Scores) -> Choice:
    known = [metric.name for metric in scores.result.metrics]
    return _choice("Which score to show", state, known, scores.metric.name, "metric")


def choose_method(state: State, scores: Scores) -> Choice:
    known = [*scores.result.evaluators, *scores.result.criteria]
    title = "How to score the models"
    return _choice(title, state, known, scores.method, "evaluator", "criterion")


def add_if_new(session: Session, name: str, *kinds: str) -> None:
    state, result = session.state, session.state.result
    component = state.inventory.find(name, *kinds)
    if result is None or state.choices is None or component is None:
        return
    if name in (*result.evaluators, *result.criteria, *(m.name for m in result.metrics)):
        return
    field = _FIELDS[component.kind]
    specs = state.chosen(field)
    if all(state.inventory.find(spec, *kinds) is not component for spec in specs):
        # The default metric depends on the evaluators, and must stay as it is.
        session.edit(**{"metrics": state.chosen("metrics"), field: (*specs, name)})
    session.run()


def select_by(session: Session, scores: Scores) -> None:
    state = session.state
    if state.choices is not None:
        metrics = state.chosen("metrics")
        first = sorted(metrics, key=lambda spec: spec.partition(" ")[0] != scores.metric.name)
        session.edit(select_by=scores.method, metrics=tuple(first))
        session.run()


def _choice(title: str, state: State, known: Collection[str], current: str, *kinds: str) -> Choice:
    unsuitable = state.choices.unsuitable if state.choices else frozenset()
    options = dict.fromkeys(known, "in this run") | {
        component.name: f"add: {component.summary}"
        for component in state.inventory.of_kind(*kinds)
        if component.name not in known and component.name not in unsuitable
    }
    return Choice(
        title, options, current, lambda name: explain_components(state.inventory.find(name, *kinds))
    )
