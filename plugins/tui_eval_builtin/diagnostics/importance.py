from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from tui_eval.api import (
    Cell,
    Chart,
    Diagnostic,
    DiagnosticContext,
    Estimate,
    Finding,
    Floats,
    Ints,
    NotApplicable,
    Variable,
    chunks,
    option,
)
from tui_eval_builtin.diagnostics.choices import sample_rows
from tui_eval_builtin.diagnostics.means import length, with_t_interval

_MOST_SHUFFLES = 10
_JACKKNIFE_PARTS = 50
_CORRELATED = 0.8
_COMMON_LEVEL = 0.05
_MOST_PAIRS = 5
_MOST_SEARCHED = 1_000
"""Looking for a partner of every column would take time in the square of their number."""
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True, kw_only=True)
class Importance(Diagnostic):
    """Which columns does it rely on?

    How much worse the metric gets when one column of the file is shuffled among the held-out rows,
    each of which is predicted by its own fold's model. The interval is a jackknife's over rows or
    groups. It tells what this model uses, not what causes the target. Correlated columns hide each
    other, as the model still has the one when the other is shuffled.

    Source: Breiman (2001), Random forests.

    French: importance des variables par permutation.
    """

    rows: int = option(
        4000, minimum=2, help="Predictions for each column. Fewer rows are shuffled more often"
    )

    sampling_weights = True

    def diagnose(self, context: DiagnosticContext) -> Finding:
        rows, notes = sample_rows(context, self.rows)
        ranked = ranked_columns(context, rows, min(self.rows // len(rows), _MOST_SHUFFLES))
        partners = _correlated([variable.on_rows(rows) for variable, _ in ranked])
        metric = next(iter(context.metrics))
        notes.append(f"The value is how much worse {metric} gets when the column is shuffled.")
        if pairs := list(dict.fromkeys(" and ".join(sorted(pair)) for pair in partners.items())):
            more = f"; and {len(pairs) - _MOST_PAIRS:,} more" if len(pairs) > _MOST_PAIRS else ""
            notes.append(
                f"These columns correlate by {_CORRELATED} or more, so each may hide the other's "
                f"importance: {'; '.join(pairs[:_MOST_PAIRS])}{more}."
            )
        if len(ranked) > _MOST_SEARCHED:
            notes.append(f"Correlations were sought for the first {_MOST_SEARCHED:,} columns only.")
        table: list[dict[str, Cell]] = [
            {"column": variable.name, "value": e.value, "low": e.low, "high": e.high}
            for variable, e in ranked
        ]
        for row in table if partners else ():
            row["correlated_with"] = partners.get(str(row["column"]))
        return Finding(
            summary=_summary(ranked),
            rows=table,
            notes=[context.source_note, *notes],
            chart=Chart(x="column", y=("value",), guide=0.0, y_label=f"worsening of {metric}"),
        )


def ranked_columns(
    context: DiagnosticContext, rows: Ints, shuffles: int
) -> list[tuple[Variable, Estimate]]:
    """Each feature with its importance on these rows, the most important first."""
    name, metric = next(iter(context.metrics.items()))
    rng = np.random.default_rng(context.seed)
    kept = _jackknife_weights(context, rows, rng)
    # All columns share the shuffles, so that a column's result does not depend on its place.
    predictions = context.held_out.predictions.on_rows(rows)
    orders = [_donors(len(rows), predictions.weights, rng) for _ in range(shuffles)]
    # When the jackknife leaves a row out, the row that got its shuffled value is left out too.
    weights = [predictions.weighted(kept * kept[:, order]) for order in orders]
    unchanged = context.predict(rows, {})

    repeated, donors = np.tile(rows, shuffles), rows[np.concatenate(orders)]

    def scores(values: Floats) -> Floats:
        """(columns, 1 + parts): on all rows and then without each part, averaged over shuffles."""
        each = (replace(unchanged, values=own[:, None]) for own in np.split(values, shuffles, 1))
        return np.asarray(np.mean(list(map(metric.scores, each, weights)), axis=0))

    same = np.concatenate([unchanged.values] * shuffles)
    before, freedom, ranked = scores(same[None]), len(kept) - 2, []
    if np.isnan(before[0, 0]):
        raise NotApplicable(f"The winner's {name} is undefined on these rows.")
    for some in chunks(len(context.features), len(kept) * unchanged.values.size, _CELLS_AT_ONCE):
        variables = context.features[some]
        values = np.stack(
            [context.predict(repeated, {v.name: v.values[donors]}).values for v in variables]
        )
        after = scores(values)
        # A column that moves no prediction gets exactly 0, and no rounding error.
        after[(values == same).reshape(len(values), -1).all(axis=1)] = before
        worsening = before - after if metric.higher_is_better else after - before
        for variable, own in zip(variables, worsening, strict=True):
            error = length(own[1:] - own[1:].mean()) * (freedom / (freedom + 1)) ** 0.5
            ranked.append((variable, with_t_interval(own[0], error, freedom, context.confidence)))
    return sorted(ranked, key=lambda each: -np.nan_to_num(each[1].value or 0.0))


def _donors(count: int, weights: Floats | None, rng: np.random.Generator) -> Ints:
    """For each row, the one whose value it gets: by a shuffle, or by a draw by weight."""
    if weights is None:
        return rng.permutation(count)
    return rng.choice(count, count, p=weights / weights.sum())


def _summary(ranked: Sequence[tuple[Variable, Estimate]]) -> str:
    names = [variable.name for variable, _ in ranked]
    clear = [v.name for v, e in ranked if e.low is not None and e.low > 0][:3]
    if not clear:
        return "No one column clearly matters."
    if leaders := list(takewhile(clear.__contains__, names)):
        return f"It relies most on {', '.join(leaders)}."
    return f"It may rely most on {names[0]}, and clearly relies on {', '.join(clear)}."


def _jackknife_weights(context: DiagnosticContext, rows: Ints, rng: np.random.Generator) -> Floats:
    """(1 + parts, rows): all rows, and then all but each part. A part holds whole groups."""
    groups = context.held_out.groups
    distinct, units = np.unique(rows if groups is None else groups[rows], return_inverse=True)
    parts = rng.permutation(len(distinct))[units] % _JACKKNIFE_PARTS
    return np.asarray(parts != np.arange(-1, parts.max() + 1)[:, np.newaxis], dtype=np.float64)


def _correlated(variables: Sequence[Variable]) -> dict[str, str]:
    """For each of the first columns that is closely correlated with any other, the closest."""
    encoded = [(place, z) for place, v in enumerate(variables) for z in _standardised(v)]
    if not encoded:
        return {}
    owners, z = (np.array(part) for part in zip(*encoded, strict=True))
    closest: dict[str, tuple[float, str]] = {}
    for part in chunks(int(owners.searchsorted(_MOST_SEARCHED)), len(z)):
        sizes = np.abs(z[part] @ z.T) * (owners[part, np.newaxis] != owners)
        for owner, size, other in zip(owners[part], sizes.max(1), sizes.argmax(1), strict=True):
            if size >= _CORRELATED:
                name, found = variables[owner].name, (size, variables[owners[other]].name)
                closest[name] = max(found, closest.get(name, found))
    return {name: other for name, (_, other) in closest.items()}


def _standardised(variable: Variable) -> Iterator[Floats]:
    """A number, or each common level of a category, centred and of length 1."""
    columns = [variable.values]
    if variable.levels is not None:
        codes, counts = np.unique(variable.values, return_counts=True)
        common = codes[counts >= _COMMON_LEVEL * len(variable.values)]
        columns = [(variable.values == code) * 1.0 for code in common]
    for column in columns:
        if np.fmax.reduce(column) > np.fmin.reduce(column):
            centred = np.nan_to_num(column - np.nanmean(column))
            yield centred / length(centred)
