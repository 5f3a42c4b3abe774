from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tui_eval.api import (
    Bools,
    Cell,
    Diagnostic,
    DiagnosticContext,
    Equation,
    Estimate,
    Finding,
    Floats,
    Ints,
    NotApplicable,
    Term,
    option,
)
from tui_eval_builtin.diagnostics.standard_errors import margins, working_rows

_MOST_WITH_INTERVALS = 2000
_MOST_NAMED = 12


@dataclass(frozen=True, kw_only=True)
class Coefficients(Diagnostic):
    """What is its equation?

    The coefficients of the fit on all rows, in each column's own units, with all that it takes to
    predict by hand. A level is set against the first of its column. For two classes, the odds ratio
    is exp(coefficient), for one more unit, as is poisson's rate ratio. Only plain least squares,
    logistic c=inf and poisson alpha=0 have intervals, as a penalty or a choice of columns would
    make them miss.

    Source: Harrell (2015), Regression modeling strategies.

    French: coefficients, rapports de cotes.
    """

    by_default = True
    sampling_weights = True

    most: int = option(25_000, minimum=1, help="The most coefficients to list")

    topic = "equation"

    def diagnose(self, context: DiagnosticContext) -> Finding:
        equation = context.equation()
        others, used, values = _against_the_first(equation, context)
        if values.size > self.most:
            raise NotApplicable(
                f"There are {values.size:,} coefficients. To list them, pass "
                f"--diagnostic 'coefficients most={values.size}'."
            )
        terms = [term for term, is_used in zip(equation.terms, used, strict=True) if is_used]
        errors, about_errors = _margins(context, used, values, others, equation.log_link)
        ratio = "odds_ratio" if context.positive is not None else "rate_ratio" * equation.log_link
        rows = []
        for code, own, own_errors in zip(others, values, errors, strict=True):
            of_class = {"class": context.classes[code]} if len(context.classes) > 2 else {}
            rows += [{**of_class, **row} for row in _rows(ratio, terms, own, own_errors)]
        return Finding(
            summary=_summary(terms, values[:, 1:], errors[:, 1:]),
            values={name: Estimate(value) for name, value in equation.constants.items()},
            rows=rows,
            notes=[*_how_to_predict(context, equation, used), *equation.notes, *about_errors],
        )


def _against_the_first(
    equation: Equation, context: DiagnosticContext
) -> tuple[Ints, Bools, Floats]:
    """The coefficients relative to a reference class, and to each category's reference level.

    Returns the classes and the terms that remain, and their (sums, intercept + terms) coefficients.
    """
    values = np.column_stack([equation.intercepts, equation.slopes])
    others = np.arange(len(values))
    if context.classes:
        base = 0 if context.positive is None else 1 - context.positive
        others = np.delete(others, base)
        values = values[others] - values[base]
    levels: dict[str, list[int]] = {}
    for place, term in enumerate(equation.terms, start=1):
        if term.level is not None:
            levels.setdefault(term.name, []).append(place)
    used = np.ones(values.shape[1], dtype=bool)
    for places in levels.values():
        # The reference is the first level that is not empty, as a difference from gaps means
        # little.
        first = next((place for place in places if equation.terms[place - 1].level), places[0])
        values[:, 0] += values[:, first]
        values[:, places] -= values[:, [first]]
        used[first] = False
    return others, used[1:], values[:, used]


def _margins(
    context: DiagnosticContext, used: Bools, values: Floats, others: Ints, log_link: bool
) -> tuple[Floats, list[str]]:
    try:
        rows = context.training_rows()
        if values.size > _MOST_WITH_INTERVALS:
            raise NotApplicable(f"there are more than {_MOST_WITH_INTERVALS:,} coefficients")
    except NotApplicable as reason:
        return np.full_like(values, np.nan), [f"There are no intervals, as {reason}."]
    if log_link:
        rows = working_rows(rows, used, values[0])
    errors = margins(rows, used, values, others, context.confidence)
    groups = len(np.unique(rows.origin))
    if groups < len(rows):
        notes = [f"The intervals count {groups:,} groups, by the sandwich estimator."]
    elif log_link:
        notes = ["The intervals are the sandwich HC3's, so they hold if counts are overdispersed."]
    elif rows.weighted:
        notes = ["The intervals allow for the weights, by the sandwich estimator HC3."]
    else:
        notes = [f"The intervals are {'Wald' if context.classes else 't'} intervals."]
        if context.in_time_order:
            notes.append("They take rows to be independent, so in a series they may be too narrow.")
    if np.isnan(errors).any():
        notes.append(
            "A term with no interval is one that the rows cannot tell from the others"
            f"{', or that separates the classes' * bool(context.classes)}. Do not interpret it."
        )
    return errors, notes


def _summary(terms: Sequence[Term], slopes: Floats, errors: Floats) -> str:
    count = f"{len(terms):,} term{'s' * (len(terms) != 1)}"
    if np.isnan(errors).all():
        return f"An equation of {count} and an intercept, with no intervals."
    clearness = np.nan_to_num(np.abs(slopes) / errors).max(axis=0)
    clear = [_label(terms[i]) for i in np.argsort(-clearness, kind="stable") if clearness[i] > 1]
    named = f"{', most clearly' if len(clear) > 3 else ':'} {', '.join(clear[:3])}" if clear else ""
    return f"The interval excludes 0 for {len(clear):,} of {count}{named}."


def _rows(
    ratio: str, terms: Sequence[Term], values: Floats, errors: Floats
) -> Iterator[dict[str, Cell]]:
    """`ratio` is what exp(value) is called, if it means anything."""
    has_fills = any(term.fill is not None for term in terms)
    has_limits = any(term.limits for term in terms)
    ends = np.column_stack([values, values - errors, values + errors])
    every = [Term("(intercept)"), *terms]
    for term, own, ratios in zip(every, ends.tolist(), np.exp(ends).tolist(), strict=True):
        row: dict[str, Cell] = {"term": _label(term)}
        row.update(zip(("value", "low", "high"), own, strict=True))
        if ratio:
            row.update(zip((ratio, f"{ratio}_low", f"{ratio}_high"), ratios, strict=True))
        if has_fills:
            row["if_missing"] = term.fill
        if has_limits:
            row["clip_from"], row["clip_to"] = term.limits or (None, None)
        yield row


def _label(term: Term) -> str:
    return term.name if term.level is None else f"{term.name}={term.level or '(empty)'}"


def _how_to_predict(context: DiagnosticContext, equation: Equation, used: Bools) -> Iterator[str]:
    total = "To predict by hand, add each value times its term to the intercept."
    if context.positive is not None:
        label = context.classes[context.positive]
        yield f'{total} With that sum s, the probability of "{label}" is 1/(1 + exp(−s)).'
    elif context.classes:
        yield (
            f'{total} Each class has a sum s, which is 0 for "{context.classes[0]}", and its '
            "probability is its exp(s) over the total of exp(s)."
        )
    elif equation.log_link:
        yield (
            f"{total} With that sum s, the prediction is exp(s), so one more unit of a term "
            "multiplies it by the term's rate ratio."
        )
    else:
        yield total
    terms = equation.terms
    if first := [_label(term) for term, is_used in zip(terms, used, strict=True) if not is_used]:
        more = ", and so on for the others" if len(first) > _MOST_NAMED else ""
        yield (
            "A level counts 1 in the rows that have it, and is set against the first of its "
            f"column: {', '.join(first[:_MOST_NAMED])}{more}."
        )
    if any(term.is_date for term in terms):
        yield "A date counts the days since 1970-01-01."
    if any(term.fill is not None for term in terms):
        yield 'A gap counts as the number under "if missing", which is the median.'
    if any(term.limits for term in terms):
        yield 'Each number is first held between its "clip from" and "clip to".'
