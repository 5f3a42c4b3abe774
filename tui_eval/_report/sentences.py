"""A result in plain sentences, each empty where there is nothing to say. Imports nothing heavy.

They are plain text, and may hold users' text: whoever shows one makes it safe for its medium.
"""

from collections.abc import Sequence

from tui_eval._core.data.summaries import ZERO_WEIGHT, DataSummary
from tui_eval._core.results.result import MetricSummary, Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._report.numbers import (
    criterion_text,
    interval_text,
    level,
    number,
    percent,
    percents,
    value_text,
)
from tui_eval._report.ranking import ranked

_LONGEST_LABEL = 24


def verdict(result: Result) -> list[str]:
    """The winner and what to expect of it, in short paragraphs."""
    assert result.winner is not None
    members = members_sentence(result)
    said = [
        f"Winner: {result.winner.label}. {members or ties_sentence(result)}".strip(),
        single_sentence(result),
        final_sentence(result),
        " ".join(filter(None, [scale_sentence(result), other_metrics_sentence(result)])),
        whom_sentence(result),
        selection_sentence(result),
        " ".join(filter(None, [threshold_sentence(result), outcomes_sentence(result)])),
        note_sentence(result),
        " ".join(reference_sentences(result)),
    ]
    return list(filter(None, said))


def in_practice(result: Result) -> list[str]:
    """What the final estimate comes to: in the target's units, other metrics, and cases found."""
    sentences = (scale_sentence, other_metrics_sentence, threshold_sentence, outcomes_sentence)
    said = [weight_sentence(result.data), *(sentence(result) for sentence in sentences)]
    return list(filter(None, said))


def data_sentence(data: DataSummary) -> str:
    if data.sentence:
        return data.sentence
    task = "regression"
    if data.classes:
        task = f"{len(data.classes)} classes"
    if data.positive is not None:
        task += f', "{data.positive}" is positive'
    if not data.features:
        return f'Scoring predictions of "{data.target}" ({task}) in {counted(data.rows, "row")}.'
    features = counted(len(data.features), "feature")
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
    """For example "Expect 22% error on new rows (95% interval 17% to 28%)."."""
    final = result.selected.final if result.selected else None
    if final is None:
        return ""
    metric = result.metric
    estimate = final.metrics.get(metric.name, Estimate(None))
    if estimate.value is None:
        return f"There is no final estimate: {(estimate.note or 'it is undefined').rstrip('.')}."
    value, ends = value_and_ends(estimate, metric)
    expected = f"{value} {metric.name}" if metric.is_share else f"{metric.name} {value}"
    interval = f" ({level(result.confidence)} interval {ends})" if ends else ""
    return f"Expect {expected} {for_whom(result)}{interval}."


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
    final = result.selected.final if result.selected else None
    said = []
    for metric in result.metrics[1:]:
        if final and (estimate := final.metrics.get(metric.name)) and estimate.value is not None:
            value, ends = value_and_ends(estimate, metric)
            said.append(f"{metric.name} {value}{ends and f' ({ends})'}")
    return f"Also {', '.join(said)}." if said else ""


def outcomes_sentence(result: Result) -> str:
    """For two classes, the sensitivity and specificity in words, unless they are metrics."""
    confusion, positive = result.selected and result.selected.confusion, result.data.positive
    if not confusion or positive is None or not all(map(sum, confusion.counts)):
        return ""
    if any(metric.name == "sensitivity" for metric in result.metrics):
        return ""
    code = confusion.labels.index(positive)
    found, cleared = (confusion.counts[c][c] / sum(confusion.counts[c]) for c in (code, 1 - code))
    return f'It finds {percent(found)} of "{positive}", and clears {percent(cleared)} of the rest.'


def scale_sentence(result: Result) -> str:
    """The mean squared error as a typical miss, in the target's own units."""
    final = result.selected.final if result.selected else None
    mse = final and result.metric.name == "mse" and final.metrics.get("mse")
    if not mse or not mse.value:
        return ""
    roots = (None if part is None else max(part, 0) ** 0.5 for part in (mse.low, mse.high))
    ends = interval_text(Estimate(None, next(roots), next(roots)), " to ")
    miss = f"{number(mse.value**0.5, 3)} (rmse{ends and f', {ends}'})"
    return f'A typical miss in "{result.data.target}" is {miss}.'


def note_sentence(result: Result) -> str:
    """How the winner's scores were computed, where that is not the usual way."""
    final, winner = result.selected and result.selected.final, result.winner
    estimates = (
        final.metrics if final else winner.estimates.get(result.select_by, {}) if winner else {}
    )
    notes = (f"{name}: {e.note}." for name, e in estimates.items() if e.note and e.low is not None)
    return " ".join(f"About {note}" for note in notes)


def reference_sentences(result: Result) -> list[str]:
    """Whether the winner beats each reference."""
    said, higher = [], result.metric.higher_is_better
    for reference in result.references:
        if (difference := reference.difference) is None or difference.low is None:
            continue
        verdict = "cannot be told apart from"
        if difference.is_worse(higher_is_better=higher):
            verdict = "beats"
        elif difference.is_worse(higher_is_better=not higher):
            verdict = "loses to"
        lacking = reference.rows_missing
        aside = f", leaving out {counted(lacking, 'row')} that it lacks" if lacking else ""
        said.append(f'The winner {verdict} "{reference.name}"{aside}.')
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
        correction = f"That estimate is corrected for having {choice}. " if was_corrected else ""
        return f"{correction}It holds only if the predictions were made without these rows."
    if result.select_by in result.criteria:
        score, flatters = f"{result.select_by} {criterion_text(estimate)}", ""
    else:
        score = f"{result.select_by} {metric.name} {value_and_ends(estimate, metric)[0]}"
        flatters = "" if _final_is_better(result, estimate) else ", which tends to flatter a winner"
    final = result.selected.final
    if sum(row.status in ("ok", "dropped") for row in result.candidates) == 1:
        if final is not None and final.metrics.get(metric.name) == estimate:
            if any(notice.code == "picked-by-hand" for notice in result.warnings):
                return f"That is its {result.select_by} estimate, which a pick by hand may flatter."
            return f"That is its {result.select_by} estimate: with one candidate, none was picked."
        selected = f"It scored {score}."
    else:
        rule = "" if result.rule == "best" else f" under the rule {result.rule}"
        selected = f"It was selected{rule} with {score}{flatters}."
    if final is None:
        return selected
    return f"That estimate is {final.kind.brief}. {selected}"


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
        return f"{counted(others, 'other')} cannot be told apart from it."
    # Without held-out rows there is neither an interval nor a test.
    was_tested = result.winner.estimate(result.select_by, result.metric.name).low is not None
    return "No other candidate ties with it." if was_tested else ""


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
    name = single.label if len(single.label) <= _LONGEST_LABEL else single.family
    verdict = "is tied with it, and simpler" if single.tied else "does worse"
    return f"The best single model, {name}, {verdict}."


def threshold_sentence(result: Result) -> str:
    winner = result.winner
    if winner is None or winner.threshold is None or winner.threshold == 0.5:
        return ""
    return (
        f'It calls a row "{result.data.positive}" from a threshold of {number(winner.threshold)}.'
    )


def warning_sentence(warning: Notice) -> str:
    return f"Warning ({warning.code}): {warning.message}"


def confusion_source(result: Result) -> str:
    """The rows that the confusion matrix counts."""
    final = result.selected.final if result.selected else None
    is_test = result.is_score_only or (final and final.kind.on_test_rows)
    return f"{'weighted ' * bool(result.data.weight)}{'test' if is_test else 'held-out'} rows"


def value_and_ends(estimate: Estimate, metric: MetricSummary) -> tuple[str, str]:
    """As a sentence says them, with shares as percentages."""
    if metric.is_share:
        return percents(estimate)
    return value_text(estimate), interval_text(estimate, " to ")
