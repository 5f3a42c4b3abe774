"""The methods paragraph: what was done, as a paper would say it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from tui_eval._core.options import Value, spell
from tui_eval._core.result import CandidateResult, Result
from tui_eval._core.text import counted
from tui_eval._report.numbers import difference_text, level
from tui_eval._report.sentences import value_and_ends

# Prose for the names that have some. Any other method is called by its name and its options.
_EVALUATORS = {
    "resubstitution": "resubstitution",
    "holdout": "a random holdout",
    "kfold": "k-fold cross-validation",
    "loo": "leave-one-out cross-validation",
    "time-ordered": "forward validation on blocks in time order",
    "bootstrap-direct": "the simple bootstrap",
    "bootstrap-optimism": "the optimism-corrected bootstrap",
    "bootstrap-oob": "the out-of-bag bootstrap",
    "bootstrap-632": "the .632 bootstrap",
    "bootstrap-632plus": "the .632+ bootstrap",
}
_METRICS = {
    "mse": "mean squared error",
    "rmse": "root mean squared error",
    "mae": "mean absolute error",
    "r2": "coefficient of determination",
    "error": "error rate",
    "auc": "area under the ROC curve",
    "brier": "Brier score",
}
_RULES = {
    "best": "The candidate with the best score was selected",
    "one-se": "The simplest candidate within one standard error of the best was selected",
}
_FINALS = {
    "bias-corrected": "by bootstrap bias correction of the held-out predictions",
    "nested": "by repeating the whole selection inside outer folds",
    "holdout": "on rows set aside before the selection",
    "test": "on a separate test set, which took no part in the selection",
}
_PICKED_BY_HAND = (
    "The model was picked by hand after an earlier comparison on the same data, and no estimate "
    "allows for that choice."
)
_CITATION = re.compile(r"\s*([^();]+?) \((\d{4})\)")
_MOST_VALUES = 6


@dataclass(frozen=True)
class Method:
    name: str
    params: Mapping[str, Value]
    source: str = ""
    """The publication that its documentation names."""
    description: str = ""
    """A step's own sentence on what it does."""


@dataclass(frozen=True, kw_only=True)
class Procedure:
    """What a report says of a run that its result does not hold."""

    selector: Method
    rule: Method
    interval: Method
    final: Method
    group: str | None
    sensitivity: float | None
    has_given_splits: bool
    versions: Mapping[str, str]
    steps: tuple[Method, ...] = ()
    """Each step that some candidate has, once."""
    uses_codes: bool = False
    """Some candidate takes categories as codes, or gaps as they are."""
    picked_by_hand: bool = False


def methods_paragraph(result: Result, procedure: Procedure) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in procedure.versions.items())
    sentences = [
        *_on_candidates(result),
        *([] if result.is_score_only else _on_preprocessing(procedure)),
        *_on_selection(result, procedure),
        *_on_final_estimate(result, procedure),
        *_on_comparisons(result),
        *([_PICKED_BY_HAND] if procedure.picked_by_hand else []),
        f"The analysis used {versions}, with seed {result.seed}.",
    ]
    return " ".join(sentences)


def references(procedure: Procedure) -> list[str]:
    choice = (procedure.selector, procedure.interval, procedure.rule, procedure.final)
    methods = (*procedure.steps, *choice)
    return list(dict.fromkeys(method.source for method in methods if method.source))


def _on_candidates(result: Result) -> Iterator[str]:
    data = result.data
    grids = [_grid(list(rows)) for _, rows in groupby(result.candidates, lambda row: row.grid)]
    classes = f" ({len(data.classes)} classes)" if data.classes else ""
    if data.positive is not None:
        classes = f' (positive class "{data.positive}")'
    if result.is_score_only:
        yield (
            f'We evaluated existing predictions of "{data.target}"{classes} in '
            f"{counted(data.rows, 'observation')}, and fitted no model: "
            f"{', '.join(row.label for row in result.candidates)}."
        )
        return
    yield (
        f"We evaluated {counted(len(result.candidates), 'candidate model')} for predicting "
        f'"{data.target}"{classes} from {counted(len(data.features), "feature")} in '
        f"{counted(data.rows, 'observation')}: {'; '.join(grids)}."
    )
    if failed := sum(row.status == "failed" for row in result.candidates):
        yield f"Of these, {failed:,} could not be fitted and took no further part."


def _on_preprocessing(procedure: Procedure) -> Iterator[str]:
    unless = " unless a model or step handles them itself," if procedure.uses_codes else ""
    yield (
        "Any categories were coded as indicators and any missing numbers replaced by medians,"
        f"{unless} with all preprocessing learnt on each training part alone."
    )
    for step in procedure.steps:
        if words := step.description:
            yield f"In the step {step.name}{_aside(step)}, {words[0].lower()}{words[1:]}"


def _on_selection(result: Result, procedure: Procedure) -> Iterator[str]:
    assert result.winner is not None
    selector = procedure.selector
    if result.select_by in result.criteria:
        yield f"Candidates were scored by the criterion {selector.name}{_aside(selector)}."
    elif result.is_score_only:
        yield f"The {_metric(result)} of each was computed on all these observations."
    else:
        how = _EVALUATORS.get(selector.name, f"the method {selector.name}")
        yield f"The {_metric(result)} of each was estimated by {how}{_aside(selector)}."
    if selector.params.get("enough") and (result.rows_scored or 0) < result.data.rows:
        yield f"Only the first folds were scored, which held {result.rows_scored:,} observations."
    if procedure.has_given_splits:
        yield "The splits of the first resampling were supplied in a file, and not drawn."
    if procedure.group is not None:
        fate = "counted as one unit" if result.is_score_only else "never split apart"
        yield f'Observations that share a value of "{procedure.group}" were {fate}.'
    if result.winner.estimate(result.select_by, result.metric.name).low is not None:
        interval = procedure.interval
        as_cited = re.search(rf"\b(?=[A-Z])(?i:{re.escape(interval.name)})\b", interval.source)
        name = as_cited[0] if as_cited else interval.name
        yield f"Confidence intervals were based on the {name} interval{_aside(interval)}."
    if procedure.sensitivity is not None:
        yield (
            "Decision thresholds were tuned on held-out predictions, as part of the selection, "
            f"to a sensitivity of {level(procedure.sensitivity)}."
        )
    elif result.winner.threshold is not None:
        yield f"The decision threshold was {spell(result.winner.threshold)}."
    if len(result.candidates) > 1:
        rule = procedure.rule
        chosen = _RULES.get(rule.name, f"The rule {rule.name} made the selection")
        yield f"{chosen}{_aside(rule)}: {result.winner.label}."


def _on_final_estimate(result: Result, procedure: Procedure) -> Iterator[str]:
    assert result.selected is not None and result.winner is not None
    final, metric = result.selected.final, result.metric
    if final is None or (estimate := final.metrics[metric.name]).value is None:
        yield "No estimate was made that allows for the selection."
        return
    value, ends = value_and_ends(estimate, metric)
    interval = f" ({level(result.confidence)} confidence interval {ends})" if ends else ""
    how = f", estimated {_FINALS[final.method]}{_aside(procedure.final)},"
    if estimate == result.winner.estimate(result.select_by, metric.name):
        how = ""
    yield f"Its {_metric(result)} on new data{how} was {value}{interval}."


def _on_comparisons(result: Result) -> Iterator[str]:
    assert result.winner is not None
    if note := (estimate := result.winner.estimate(result.select_by, "auc")).low and estimate.note:
        yield f"The {_METRICS['auc']} counted {note}."
    if any(row.difference for row in result.candidates):
        yield (
            "Each other candidate was compared with it on the same observations, by a paired "
            "interval with Bonferroni's correction."
        )
    for reference in result.references:
        if reference.difference:
            yield (
                f"On {counted(reference.rows, 'observation')}, the {_metric(result)} of "
                f'"{reference.name}" differed from it by {difference_text(reference.difference)}.'
            )


def _metric(result: Result) -> str:
    return _METRICS.get(result.metric.name, result.metric.name)


def _aside(method: Method) -> str:
    """For example " (folds = 10; Stone, 1974)"."""
    options = [f"{key} = {spell(v, 4)}" for key, v in method.params.items() if v is not None]
    cited = _CITATION.match(method.source)
    notes = "; ".join(filter(None, [", ".join(options), cited and f"{cited[1]}, {cited[2]}"]))
    return f" ({notes})" if notes else ""


def _grid(rows: Sequence[CandidateResult]) -> str:
    steps = [
        _part(step.name, [row.steps[place].params for row in rows])
        for place, step in enumerate(rows[0].steps)
    ]
    return ", then ".join([*steps, _part(rows[0].family, [row.params for row in rows])])


def _part(name: str, settings: Sequence[Mapping[str, Value]]) -> str:
    options = dict.fromkeys(key for params in settings for key in params)
    tried = {key: list(dict.fromkeys(p[key] for p in settings if key in p)) for key in options}
    axes = [_axis(key, values) for key, values in tried.items() if values != [None]]
    return f"{name} ({'; '.join(axes)})" if axes else name


def _axis(option: str, values: Sequence[Value]) -> str:
    numbers = [value for value in values if isinstance(value, int | float)]
    if len(values) > _MOST_VALUES and len(numbers) == len(values):
        lowest, highest = spell(min(numbers), 4), spell(max(numbers), 4)
        return f"{len(values)} values of {option} from {lowest} to {highest}"
    return f"{option} = {', '.join(spell(value, 4) for value in values)}"
