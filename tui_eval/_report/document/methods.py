"""The methods: what was done, as a paper would say it. Each component supplies its own words."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from tui_eval._core.kinds.evaluator import Description, SplitsUsed
from tui_eval._core.results.result import Result
from tui_eval._core.study.options import spell
from tui_eval._core.support.text import counted
from tui_eval._report.document.candidate_tables import (
    MOST_GRIDS_IN_A_SENTENCE,
    grid_text,
)
from tui_eval._report.document.procedure import Method, Procedure
from tui_eval._report.grids import rows_by_grid
from tui_eval._report.numbers import difference_text, level
from tui_eval._report.sentences import confusion_source, for_whom, is_final_apart, value_and_ends

_PICKED_BY_HAND = (
    "The model was picked by hand after an earlier comparison on the same data, and no estimate "
    "allows for that choice."
)
_CITATION = re.compile(r"\s*([^();]+?) \((\d{4})\)")


def methods_paragraphs(result: Result, procedure: Procedure) -> list[str]:
    """On the models, on choosing among them, and on judging the winner."""
    versions = _listed(f"{name} {version}" for name, version in procedure.versions.items())
    paragraphs = [
        [
            *_on_candidates(result, procedure),
            *_on_question_and_weights(result),
            *_on_preprocessing(result, procedure),
        ],
        [
            *_on_rows_set_aside(result, procedure),
            *_on_resampling(result, procedure),
            *_on_search(result, procedure),
            *_on_output(result, procedure),
            *_on_selection(result, procedure),
            *_on_intervals(result, procedure),
        ],
        [
            *_on_final_estimate(result, procedure),
            *_on_references(result, procedure),
            *_on_diagnostics(result),
            f"The analysis used {versions}, with seed {result.seed}.",
        ],
    ]
    return [" ".join(sentences) for sentences in paragraphs]


def sources(result: Result, procedure: Procedure, *more: str) -> list[str]:
    """The sources of the methods that the paragraphs name, each in its fullest spelling."""
    methods = (
        *procedure.steps,
        procedure.selector,
        procedure.search,
        procedure.combiner,
        procedure.interval,
        procedure.rule if len(result.candidates) > 1 else None,
        procedure.final if is_final_apart(result) else None,
        *_diagnostics(result),
    )
    if result.data.weight:
        more += ("Kish (1965), Survey Sampling.",)
    cited = sorted([*more, *(each.source for each in methods if each and each.source)], key=len)
    works = {found[0] if (found := _CITATION.match(source)) else source: source for source in cited}
    return sorted(works.values())


def has_threshold(result: Result) -> bool:
    """Whether the winner calls a row positive from some probability."""
    held_out = result.selected and result.selected.held_out
    return (
        bool(held_out and held_out.output == "probabilities") and result.data.positive is not None
    )


def _on_candidates(result: Result, procedure: Procedure) -> Iterator[str]:
    data, grids = result.data, rows_by_grid(result).values()
    classes = f" ({len(data.classes)} classes)" if data.classes else ""
    if data.positive is not None:
        classes = f' (positive class "{data.positive}")'
    if result.is_score_only:
        columns = _listed(f'"{row.label}"' for row in result.candidates)
        yield (
            f'We evaluated existing predictions of "{data.target}"{classes} in '
            f"{counted(data.rows, 'observation')}, and fitted no model: {columns}."
        )
        return
    models = f": {'; '.join(map(grid_text, grids))}."
    if len(grids) > MOST_GRIDS_IN_A_SENTENCE:
        families = dict.fromkeys(rows[0].family for rows in grids)
        models = f": {_listed(families)}, with the options in the table below."
    yield (
        f"We evaluated {counted(len(result.candidates), 'candidate model')} for predicting "
        f'"{data.target}"{classes} from {counted(len(data.features), "feature")} in '
        f"{counted(data.rows, 'observation')}{models}"
    )
    if procedure.effort:
        yield f"They were tui-eval's default for data of this shape, at {procedure.effort} effort."
    if procedure.was_cut_short:
        yield "A time limit ended the search before its other candidates were tried."
    if failed := sum(row.status == "failed" for row in result.candidates):
        yield f"Of the candidates, {failed:,} could not be fitted and took no further part."


def _on_question_and_weights(result: Result) -> Iterator[str]:
    if result.data.method:
        yield result.data.method
    if weight := result.data.weight:
        where = "all scores" if result.is_score_only else "all fits and scores"
        yield (
            f'Observations were weighted by "{weight.column}" in {where}, and intervals allowed '
            f"for that. The effective sample size was {weight.effective_rows:,} (Kish, 1965)."
        )


def _on_preprocessing(result: Result, procedure: Procedure) -> Iterator[str]:
    if result.is_score_only:
        return
    unless = " unless a model or step handles them itself," if procedure.uses_codes else ""
    yield (
        "Any categories were coded as indicators, with missing values as a level of their own, "
        f"and any missing numbers replaced by medians,{unless} with all preprocessing learnt on "
        "each training part alone."
    )
    for step in procedure.steps:
        if words := step.description:
            where = f"In models with the step {step.name}{_aside(step)}"
            yield f"{where}, {words[0].lower()}{words[1:]}"


def _on_rows_set_aside(result: Result, procedure: Procedure) -> Iterator[str]:
    assert result.selected is not None
    final, held_out = result.selected.final, result.selected.held_out
    if final and final.kind.sets_rows_aside and held_out:
        rows = len(held_out.positions)
        which = f"{counted(rows, 'observation')} {'was' if rows == 1 else 'were'} set aside"
        if _is_in_time_order(procedure):
            # A gap may leave some of the others unused.
            yield f"The latest {which}, and the selection used earlier ones."
        else:
            yield f"First, {which}, and the selection used the other {result.data.rows - rows:,}."


def _on_resampling(result: Result, procedure: Procedure) -> Iterator[str]:
    selector = procedure.selector
    subject = f"The {_metric(result, procedure)}{' of each' * (len(result.candidates) > 1)}"
    if result.select_by in result.criteria:
        name = selector.description or f"the criterion {selector.name}"
        yield f"Candidates were scored by {name}{_aside(selector)}."
    elif result.is_score_only:
        yield f"{subject} was computed on all these observations."
    else:
        yield from _on_evaluator(subject, result, procedure)
    if procedure.group is not None:
        fate = "counted as one unit" if result.is_score_only else "never split apart"
        groups = counted(procedure.units, "group")
        yield f'Observations that share a value of "{procedure.group}" ({groups}) were {fate}.'
    if others := [key for key in (*result.evaluators, *result.criteria) if key != result.select_by]:
        yield f"Scores by {_listed(others)} are reported too, and took no part in the selection."
    found = [estimates for row in result.candidates for estimates in row.estimates.values()]
    found += [result.selected.final.metrics] if result.selected and result.selected.final else []
    known = {name for each in found for name, e in each.items() if e.value is not None}
    if others := [_name(procedure.metrics[m.name]) for m in result.metrics[1:] if m.name in known]:
        yield f"We also computed the {_listed(others)}."


def _on_evaluator(subject: str, result: Result, procedure: Procedure) -> Iterator[str]:
    selector, words = procedure.selector, _evaluator_words(result, procedure)
    how = words.name or f"the method {selector.name}"
    options = selector.params if words.options is None else words.options
    if procedure.given_splits:
        how += f" on {counted(result.splits_scored or 0, 'split')} that a file supplied"
        options = {}
    yield f"{subject} was estimated by {how}{_aside(replace(selector, params=options))}."
    if words.details:
        yield words.details


def _evaluator_words(result: Result, procedure: Procedure) -> Description:
    splits = SplitsUsed(
        count=result.splits_scored or 0,
        rows_scored=result.rows_scored or 0,
        units=procedure.units,
        classes=len(result.data.classes),
        from_file=procedure.given_splits,
        group=procedure.group,
        time=procedure.time,
    )
    return procedure.describe_evaluator(splits)


def _on_search(result: Result, procedure: Procedure) -> Iterator[str]:
    if search := procedure.search:
        yield f"The candidates went through the search {search.name}{_aside(search)}."
        yield from filter(None, [search.description])
        yield f"It dropped {len(result.dropped) or 'none'} of them."
    if combiner := procedure.combiner:
        others = "those that were not dropped" if result.dropped else "the others"
        yield (
            f"One candidate, {combiner.name}{_aside(combiner)}, was a weighted mean of {others}, "
            "scored on observations that its weights were not learnt from."
        )
        yield from filter(None, [combiner.description])


def _on_output(result: Result, procedure: Procedure) -> Iterator[str]:
    assert result.winner is not None
    if procedure.non_negative:
        yield "As no target was negative, any prediction below 0 was raised to 0."
    if procedure.costs:
        miss, false_alarm = (spell(cost, 4) for cost in procedure.costs)
        yield f"A missed positive cost {miss}, and a false alarm {false_alarm}."
    if procedure.sensitivity is not None:
        yield (
            "Decision thresholds were tuned on held-out predictions, as part of the selection, "
            f"to a sensitivity of {level(procedure.sensitivity)}."
        )
    if has_threshold(result):
        threshold = 0.5 if result.winner.threshold is None else result.winner.threshold
        yield f"An observation was called positive from a probability of {spell(threshold, 3)}."


def _on_selection(result: Result, procedure: Procedure) -> Iterator[str]:
    assert result.winner is not None
    if len(result.candidates) > 1:
        rule = procedure.rule
        chosen = f"The rule {rule.name} made the selection"
        if words := rule.description:
            chosen = f"{words[0].upper()}{words[1:]} was selected"
        yield f"{chosen}{_aside(rule)}: {result.winner.label}."
    if any(row.difference for row in result.candidates):
        finished = " that finished" * any(row.status != "ok" for row in result.candidates)
        out_of_bag = " out-of-bag" * bool(procedure.resampling and procedure.resampling.overlapping)
        yield (
            f"Each other candidate{finished} was compared with it on the same{out_of_bag} "
            "observations, by a paired interval with Bonferroni's correction."
        )


def _on_intervals(result: Result, procedure: Procedure) -> Iterator[str]:
    assert result.winner is not None
    estimate = result.winner.estimate(result.select_by, result.metric.name)
    subject, interval = f"Intervals for the {_metric(result, procedure)}", procedure.interval
    if estimate.low is not None and estimate.inflation is None:
        yield f"{subject} were those that the method {procedure.selector.name} gives itself."
    elif estimate.low is not None:
        how = f"{_name(interval)} intervals{_aside(interval)}"
        if use := _evaluator_words(result, procedure).intervals:
            how += f" {use}"
        if procedure.interval_uses_inflation and estimate.inflation != 1:
            how += (
                f", widened by a factor of {spell(estimate.inflation, 3)} as the fits share "
                "training observations"
            )
        yield f"{subject} were {how}."
        if _is_in_time_order(procedure):
            yield "Intervals counted blocks of time as their units."
        if procedure.for_next_period:
            yield (
                "They were joined with a t prediction interval for the score of the next period, "
                "from the scores of the periods tested and a prior for their spread."
            )
    for name, each in result.winner.estimates.get(result.select_by, {}).items():
        if each.low is not None and each.note:
            yield f"The {_name(procedure.metrics[name])} counted {each.note}."


def _on_final_estimate(result: Result, procedure: Procedure) -> Iterator[str]:
    assert result.selected is not None
    final, metric, held_out = result.selected.final, result.metric, result.selected.held_out
    if final is None or (estimate := final.metrics[metric.name]).value is None:
        yield "No estimate was made that allows for the selection."
    else:
        value, ends = value_and_ends(estimate, metric)
        interval = f" ({level(result.confidence)} confidence interval {ends})" if ends else ""
        rows = counted(len(held_out.positions) if held_out else 0, "observation")
        how = f", estimated {final.kind.in_full.format(rows=rows)}{_aside(procedure.final)},"
        yield (
            f"The winner's {_metric(result, procedure)} on new data"
            f"{how * is_final_apart(result)} was {value}{interval}."
        )
        yield from _on_new_data(result)
        if ends and final.kind.on_interval and is_final_apart(result):
            yield final.kind.on_interval
    if procedure.picked_by_hand:
        yield _PICKED_BY_HAND
    if not result.is_score_only:
        yield f"The model for use was fitted on all {counted(result.data.rows, 'observation')}."


def _on_new_data(result: Result) -> Iterator[str]:
    whom = result.applies_to
    if whom.kind != "rows":
        how = ", a column that the software identified" * whom.found
        yield f"That is the error to expect {for_whom(result)}{how}."


def _on_references(result: Result, procedure: Procedure) -> Iterator[str]:
    for reference in result.references:
        if reference.difference:
            yield (
                f"On {counted(reference.rows, 'observation')}, the {_metric(result, procedure)} "
                f'of the reference "{reference.name}" differed from the winner\'s by '
                f"{difference_text(reference.difference)}."
            )


def _on_diagnostics(result: Result) -> Iterator[str]:
    methods = list(_diagnostics(result))
    names = [
        (name if (name := each.name)[:2].isupper() else name[:1].lower() + name[1:]) + _aside(each)
        for each in methods
    ]
    if names:
        yield (
            f"These diagnostics describe the winner, on the {confusion_source(result)} where they "
            f"use predictions: {_listed(names)}."
        )
    yield from dict.fromkeys(each.description for each in methods if each.description)


def _diagnostics(result: Result) -> Iterator[Method]:
    """Those that found something, named by their titles."""
    for each in result.selected.diagnostics.values() if result.selected else ():
        if each.finding:
            yield Method(each.title, {}, each.source, each.description)


def _is_in_time_order(procedure: Procedure) -> bool:
    return procedure.resampling is not None and procedure.resampling.ordered


def _listed(names: Iterable[str]) -> str:
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


def _name(method: Method) -> str:
    return method.description or method.name


def _metric(result: Result, procedure: Procedure) -> str:
    return _name(procedure.metrics[result.metric.name])


def _aside(method: Method) -> str:
    """For example " (folds = 10; Stone, 1974)"."""
    options = [f"{key} = {spell(v, 4)}" for key, v in method.params.items() if v is not None]
    cited = _CITATION.match(method.source)
    notes = "; ".join(filter(None, [", ".join(options), cited and f"{cited[1]}, {cited[2]}"]))
    return f" ({notes})" if notes else ""
