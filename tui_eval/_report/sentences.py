"""A result in plain sentences, each empty where there is nothing to say. Imports nothing heavy.

They are plain text, and may hold users' text: whoever shows one makes it safe for its medium.
"""

from collections.abc import Sequence

from tui_eval._core.data.summaries import ZERO_WEIGHT, DataSummary
from tui_eval._core.results.result import MetricSummary, Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._report.names import method_name, name_in_words, short_name
from tui_eval._report.numbers import criterion_text, level, number, percent, value_text
from tui_eval._report.ranking import ranked
from tui_eval._report.units import CASES_FOUND, MISTAKES, RANKING, ROOT, Units, in_reading_order

_USUAL_RULE = "best"
"""It goes without saying."""
_KEEPS_THE_FIRST = "first"
"""A forecast's rule, whose first candidate is an average of the others."""


def verdict(result: Result) -> list[str]:
    """The winner and what to expect of it, and then the grounds, in short paragraphs."""
    return [*answer(result), *grounds(result)]


def answer(result: Result) -> list[str]:
    """Which model to use, and how wrong it will be."""
    assert result.winner is not None
    members = members_sentence(result)
    said = [
        f"Winner: {name_in_words(result.winner)}. {members or ties_sentence(result)}".strip(),
        single_sentence(result),
        " ".join(reference_sentences(result)),
        final_sentence(result),
        " ".join(filter(None, [scale_sentence(result), other_metrics_sentence(result)])),
        " ".join(filter(None, [threshold_sentence(result), outcomes_sentence(result)])),
    ]
    return list(filter(None, said))


def grounds(result: Result) -> list[str]:
    """For which rows the answer holds, and where its figures come from."""
    said = [whom_sentence(result), selection_sentence(result), note_sentence(result)]
    return list(filter(None, said))


def in_practice(result: Result) -> list[str]:
    """What the final estimate comes to: in the target's units, other metrics, and cases found."""
    sentences = (scale_sentence, other_metrics_sentence, threshold_sentence, outcomes_sentence)
    said = [*(sentence(result) for sentence in sentences), weight_sentence(result.data)]
    return list(filter(None, said))


def data_sentence(data: DataSummary) -> str:
    if data.sentence:
        return data.sentence
    task = "a number"
    if data.classes:
        task = f"{len(data.classes)} classes"
    if data.positive is not None:
        task += f', looking for "{data.positive}"'
    if not data.features:
        return f'Scoring predictions of "{data.target}" ({task}) in {counted(data.rows, "row")}.'
    features = counted(len(data.features), "column")
    return f'Predicting "{data.target}" ({task}) from {features} in {counted(data.rows, "row")}.'


def weight_sentence(data: DataSummary) -> str:
    if data.weight is None:
        return ""
    weightless = data.rows_left_out.get(ZERO_WEIGHT, 0)
    without = f", leaving out {weightless:,} of weight 0" if weightless else ""
    worth = counted(data.weight.effective_rows, "equal one")
    return f'Rows are weighted by "{data.weight.column}"{without}, and are worth {worth}.'


def reading_sentence(reading: Sequence[str]) -> str:
    return f"Read as: {'; '.join(reading)}." if reading else ""


def final_sentence(result: Result) -> str:
    """For example "Expect 22% mistakes on new rows (95% interval 17% to 28%)."."""
    final = result.selected.final if result.selected else None
    if final is None:
        return ""
    if (selecting := final.metrics.get(result.metric.name, Estimate(None))).value is None:
        return f"There is no final estimate: {(selecting.note or 'it is undefined').rstrip('.')}."
    units, estimate = _final_scores(result)[0]
    ends = units.texts(estimate)[1]
    interval = f" ({level(result.confidence)} interval {ends})" if ends else ""
    return f"Expect {score_phrase(units, estimate)} {for_whom(result)}{interval}."


def score_phrase(units: Units, estimate: Estimate) -> str:
    """Such as "22% mistakes", "an error of 53,600" or "log-loss 0.43"."""
    value = units.texts(estimate)[0]
    if units.name == ROOT:
        return f"an error of {value}"
    return f"{value} {units.name}" if units.metric.is_share else f"{units.name} {value}"


def _final_scores(result: Result) -> list[tuple[Units, Estimate]]:
    """The final estimates that have a value, in the order in which they are said."""
    final = result.selected.final if result.selected else None
    found = ((u, final and final.metrics.get(u.metric.name)) for u in in_reading_order(result))
    return [(units, each) for units, each in found if each and each.value is not None]


def for_whom(result: Result) -> str:
    """Such as "on new rows", 'for a new "patient"' or 'over the next 45 dates of "day"'."""
    whom = result.applies_to
    if whom.kind == "groups":
        return f'for a new "{whom.column}"'
    if whom.period is None:
        return "on new rows"
    if whom.span:
        return f"over the next {whom.span.removeprefix('1 ')}"
    if whom.column is None:
        return f"over the next {counted(whom.period, 'row')}"
    is_date = any(c.name == whom.column and c.kind == "date" for c in result.data.columns)
    times = counted(whom.period, "date" if is_date else "value").removeprefix("1 ")
    return f'over the next {times} of "{whom.column}"'


def whom_sentence(result: Result) -> str:
    """Why the final estimate is for those new rows, and how to ask about others."""
    return result.applies_to.reason


def other_metrics_sentence(result: Result) -> str:
    said, others = [], []
    for units, estimate in _final_scores(result)[1:]:
        value, ends = units.texts(estimate)
        figure = f"{value}{ends and f' ({ends})'}"
        if units.metric.name == RANKING:
            said.append(f"Its AUC is {figure}, where 0.5 is guessing and 1 is perfect.")
        elif units.metric == result.metric:
            said.append(f"Its {units.name}, by which it was picked, is {figure}.")
        else:
            others.append(f"{units.name} {figure}")
    return " ".join([*said, *([f"Also {', '.join(others)}."] if others else [])])


def outcomes_sentence(result: Result) -> str:
    """For two classes, the sensitivity and specificity in words, unless they are metrics."""
    confusion, positive = result.selected and result.selected.confusion, result.data.positive
    if not confusion or positive is None or not all(map(sum, confusion.counts)):
        return ""
    if any(metric.name == CASES_FOUND for metric in result.metrics):
        return ""
    code = confusion.labels.index(positive)
    found, cleared = (confusion.counts[c][c] / sum(confusion.counts[c]) for c in (code, 1 - code))
    return (
        f'It finds {percent(found)} of the "{positive}" rows, and wrongly calls '
        f'{percent(1 - cleared)} of the others "{positive}".'
    )


def scale_sentence(result: Result) -> str:
    """What the figure of the final sentence measures, where its name does not say."""
    if _final_value(result) is None:
        return ""
    units, estimate = _final_scores(result)[0]
    meaning = units.meaning(result.data.target)
    return f"{meaning} Its square (mse) is {value_text(estimate)}." if units.is_root else meaning


def interval_sentence(result: Result) -> str:
    """The interval of an average miss is easily taken for the range of all misses."""
    if not scale_sentence(result) or _final_scores(result)[0][1].low is None:
        return ""
    return "The interval is not the range of single misses."


def note_sentence(result: Result) -> str:
    """How the winner's scores were computed, where that is not the usual way."""
    final, winner = result.selected and result.selected.final, result.winner
    estimates = (
        final.metrics if final else winner.estimates.get(result.select_by, {}) if winner else {}
    )
    noted = ((name, e.note) for name, e in estimates.items() if e.note and e.low is not None)
    return " ".join(f"About the {name}: {note}." for name, note in noted)


def reference_sentences(result: Result) -> list[str]:
    """Whether the winner beats each reference."""
    higher = result.metric.higher_is_better
    names: dict[tuple[str, int], list[str]] = {}
    for reference in result.references:
        if (difference := reference.difference) is None or difference.low is None:
            continue
        verdict = "cannot be told apart from"
        if difference.is_worse(higher_is_better=higher):
            verdict = "beats"
        elif difference.is_worse(higher_is_better=not higher):
            verdict = "loses to"
        names.setdefault((verdict, reference.rows_missing), []).append(f'"{reference.name}"')
    said = []
    for (verdict, lacking), (*others, last) in names.items():
        aside = f", leaving out {counted(lacking, 'row')} that {'each' if others else 'it'} lacks"
        listed = f"{', '.join(others)} and {last}" if others else last
        said.append(f"The winner {verdict} {listed}{aside if lacking else ''}.")
    return said


def selection_sentence(result: Result) -> str:
    """Where the final estimate comes from, and how the score that selected differs from it."""
    winner, metric = result.winner, result.metric
    if winner is None or result.selected is None:
        return ""
    estimate = winner.estimate(result.select_by, metric.name)
    if result.is_score_only:
        was_corrected = _final_value(result) != estimate.value
        choice = "picked the best" if len(result.candidates) > 1 else "tuned the threshold"
        holds = "holds only if the predictions were made without these rows"
        return f"The estimate {f'is corrected for having {choice}, and ' * was_corrected}{holds}."
    method = method_name(result, result.select_by)
    if result.select_by in result.criteria:
        score, flatters = f"{method} of {criterion_text(estimate)}", ""
    else:
        units = Units.of(result)
        name = "rate of mistakes" if metric.name == MISTAKES else units.name
        score = f"{name} of {units.cell(estimate)} by {method}"
        flatters = "" if _final_is_better(result, estimate) else ", which tends to flatter a winner"
    final = result.selected.final
    if sum(row.status in ("ok", "dropped") for row in result.candidates) == 1:
        if final is not None and final.metrics.get(metric.name) == estimate:
            if any(notice.code == "picked-by-hand" for notice in result.warnings):
                return f"The estimate is from {method}, which a pick by hand may flatter."
            return f"The estimate is from {method}. With one candidate, none was picked."
        selected = f"The model was judged by its {score}."
    elif result.rule == _KEEPS_THE_FIRST and (first := result.candidates[0]).members:
        selected = (
            f"The {short_name(first)} wins unless it is well behind, as small leads are mostly "
            f"luck. The winner was judged by its {score}{flatters}."
        )
    else:
        rule = "" if result.rule == _USUAL_RULE else f" under the rule {result.rule}"
        selected = f"The winner was picked{rule} for its {score}{flatters}."
    if final is None:
        return selected
    return f"The final estimate is {final.kind.brief}. {selected}"


def is_final_apart(result: Result) -> bool:
    """Whether the final estimate had a method of its own, even one that gave the winner's score."""
    final = result.selected.final if result.selected else None
    winner, name = result.winner, result.metric.name
    if final is None or winner is None:
        return False
    if not final.kind.adjusts_own_score and not result.is_score_only:
        return True
    # The correction is skipped where chance had no part in the choice.
    own = winner.estimate(result.select_by, name)
    return result.contenders > 1 or final.metrics.get(name) != own


def _final_is_better(result: Result, selecting: Estimate) -> bool:
    final = _final_value(result)
    if final is None or selecting.value is None:
        return False
    return final > selecting.value if result.metric.higher_is_better else final < selecting.value


def _final_value(result: Result) -> float | None:
    final = result.selected.final if result.selected else None
    return final.metrics.get(result.metric.name, Estimate(None)).value if final else None


def ties_sentence(result: Result) -> str:
    if result.winner is None or sum(row.status == "ok" for row in result.candidates) < 2:
        return ""
    # A blend that gave all its weight to one candidate is that candidate.
    if others := max(sum(row.tied and len(row.members) != 1 for row in result.candidates) - 1, 0):
        return f"{counted(others, 'other model')} may be just as good."
    # Without held-out rows there is neither an interval nor a test.
    was_tested = result.winner.estimate(result.select_by, result.metric.name).low is not None
    return "It is clearly ahead of the others." if was_tested else ""


def members_sentence(result: Result) -> str:
    """A blend's members and weights, summed by family, as their options would fill lines."""
    if result.winner is None or len(result.winner.members) < 2:
        return ""
    weights: dict[str, float] = {}
    for index, weight in result.winner.members:
        family = result.candidates[index].family
        weights[family] = weights.get(family, 0) + weight
    if len(weights) == 1:
        return f"It averages {len(result.winner.members)} {family} models."
    by_weight = sorted(weights.items(), key=lambda member: -member[1])
    members = ", ".join(f"{weight:.0%} {family}" for family, weight in by_weight)
    return f"It averages {members}."


def single_sentence(result: Result) -> str:
    if result.winner is None or len(result.winner.members) < 2:
        return ""
    single = next(row for row in ranked(result) if not row.members)
    verdict = "may be just as good, and is simpler" if single.tied else "does worse"
    return f"The best single model, {short_name(single)}, {verdict}."


def threshold_sentence(result: Result) -> str:
    winner = result.winner
    if winner is None or winner.threshold is None or winner.threshold == 0.5:
        return ""
    positive, threshold = result.data.positive, number(winner.threshold)
    return f'It calls a row "{positive}" once its score reaches the threshold of {threshold}.'


def warning_sentence(warning: Notice) -> str:
    return f"Warning ({warning.code}): {warning.message}"


def confusion_source(result: Result) -> str:
    """The rows that the confusion matrix counts."""
    final = result.selected.final if result.selected else None
    is_test = result.is_score_only or (final and final.kind.on_test_rows)
    confusion = result.selected.confusion if result.selected else None
    has_fractions = confusion and any(count % 1 for row in confusion.counts for count in row)
    is_weighted = bool(result.data.weight or has_fractions)
    return f"{'weighted ' * is_weighted}{'test' if is_test else 'held-out'} rows"


def value_and_ends(estimate: Estimate, metric: MetricSummary) -> tuple[str, str]:
    """In the metric's own scale, with shares as percentages."""
    return Units(metric).texts(estimate)
