from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tui_eval.api import (
    Cell,
    Chart,
    Diagnostic,
    DiagnosticContext,
    Finding,
    Floats,
    Ints,
    NotApplicable,
    Variable,
    option,
    suggest,
)
from tui_eval_builtin.diagnostics.choices import classes_to_show, commonest, sample_rows
from tui_eval_builtin.diagnostics.importance import ranked_columns
from tui_eval_builtin.diagnostics.residuals import rounded

_EACH_CLASS = "each class"


@dataclass(frozen=True, kw_only=True)
class Effects(Diagnostic):
    """How does its prediction change with each column?

    Partial dependence, for the most important columns: the mean prediction of the fit on all rows,
    when one column is set to the same value in every row. Numbers run from their 5th to their 95th
    percentile. It describes the model, not cause and effect, and where columns are correlated it
    averages over rows that could not occur.

    Source: Friedman (2001), Greedy function approximation: a gradient boosting machine.

    French: dépendance partielle.
    """

    columns: int = option(6, minimum=1, help="How many of the most important columns to show")
    column: str | None = option(None, help="One column to show instead")
    points: int = option(15, minimum=2, maximum=1000, help="The most values for each column")
    rows: int = option(1000, minimum=2, help="The most rows to average over")
    classes: int = option(6, minimum=1, help="Of more than two classes, how many to look at")

    sampling_weights = True

    def diagnose(self, context: DiagnosticContext) -> Finding:
        rows, notes = sample_rows(context, self.rows)
        codes, more = classes_to_show(context, self.classes) if context.classes else ([], [])
        table = [
            row
            for variable in self._variables(context, rows)
            for row in _dependence(context, variable, _grid(variable, self.points), rows, codes)
        ]
        quantity = _quantity(context)
        return Finding(
            summary=_summary(table, quantity),
            rows=table,
            notes=[
                context.source_note,
                *notes,
                f"The value is the {quantity} by the fit on all rows, averaged over those rows "
                "with one column set to the same value in each. It describes the model, not cause "
                "and effect.",
                *more,
            ],
            chart=Chart(
                x="at",
                y=("value",),
                series="class" if len(context.classes) > 2 else None,
                panels="column",
                y_label=quantity,
            ),
        )

    def _variables(self, context: DiagnosticContext, rows: Ints) -> list[Variable]:
        features = {
            variable.name: variable for variable in context.features if not variable.is_text
        }
        if not features:
            raise NotApplicable(
                "Its features are all free text. The diagnostic words is for those."
            )
        if self.column is None:
            ranked = ranked_columns(context, rows, 1)
            return [variable for variable, _ in ranked if not variable.is_text][: self.columns]
        if self.column not in features:
            advice = suggest(self.column, features)
            raise NotApplicable(f'The winner has no feature "{self.column}". {advice}')
        return [features[self.column]]


def _grid(variable: Variable, points: int) -> Floats:
    known = variable.values[~np.isnan(variable.values)]
    if variable.levels is not None:
        return commonest(known.astype(np.intp), points).astype(np.float64)
    if len(distinct := np.unique(known)) <= points:
        return distinct
    return np.unique(np.quantile(known, np.linspace(0.05, 0.95, points), method="nearest"))


def _dependence(
    context: DiagnosticContext, variable: Variable, grid: Floats, rows: Ints, codes: list[int]
) -> Iterator[dict[str, Cell]]:
    is_number = variable.levels is None and not variable.is_date
    for value in grid:
        changes = {variable.name: np.full(len(rows), value)}
        predicted = context.predict(rows, changes, final_model=True)
        mean = np.average(predicted.values, axis=0, weights=predicted.weights)
        at: dict[str, Cell] = {
            "column": variable.name,
            "at": value if is_number else variable.spell(value),
        }
        if len(context.classes) > 2:
            yield from (at | {"class": context.classes[c], "value": mean[c]} for c in codes)
        else:
            yield at | {"value": mean[codes[0]] if codes else float(mean)}


def _summary(table: list[dict[str, Cell]], quantity: str) -> str:
    """Names the curve that spans the most."""
    curves: dict[tuple[Cell, Cell], list[float]] = {}
    for row in table:
        curves.setdefault((row["column"], row.get("class")), []).append(float(str(row["value"])))
    if not curves:
        return ""
    (column, label), values = max(curves.items(), key=lambda each: max(each[1]) - min(each[1]))
    quantity = quantity if label is None else quantity.replace(_EACH_CLASS, str(label))
    # Two digits of the span, which may be small beside the values.
    digits = 2 + len(f"{max(map(abs, values)) / (np.ptp(values) or np.inf):.0f}")
    ends = " and ".join(rounded(end, digits) for end in (min(values), max(values)))
    return f"The {quantity} moves most with {column}, between {ends}."


def _quantity(context: DiagnosticContext) -> str:
    if not context.classes:
        return f"predicted {context.target}"
    kind = {"probabilities": "probability", "scores": "score", "labels": "share"}
    label = _EACH_CLASS if context.positive is None else context.classes[context.positive]
    return f"predicted {kind[context.held_out.output]} of {label}"
