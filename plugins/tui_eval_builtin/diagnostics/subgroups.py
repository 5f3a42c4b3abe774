from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tui_eval.api import (
    Cell,
    Chart,
    Diagnostic,
    DiagnosticContext,
    Estimate,
    Finding,
    Ints,
    NotApplicable,
    Variable,
    option,
)
from tui_eval_builtin.diagnostics.choices import commonest


@dataclass(frozen=True, kw_only=True)
class Subgroups(Diagnostic):
    """For which rows does it do worse?

    Each metric with its interval, for each level of the columns that --by names. A column of many
    numbers or dates is cut at its quartiles. Among many levels some look bad by chance, and a
    level's score depends on how hard its rows are as well as on the model.

    Source: Collins et al. (2024), TRIPOD+AI statement, on performance in key subgroups.

    French: analyse en sous-groupes.
    """

    min_rows: int = option(10, minimum=1, help="A level with fewer rows is not scored")
    levels: int = option(200, minimum=1, help="The most levels of a column to list")

    topic = "subgroups"

    sampling_weights = True

    def diagnose(self, context: DiagnosticContext) -> Finding:
        if not context.by:
            raise NotApplicable("Name a column to split the rows by, with --by.")
        too_few = dict.fromkeys(context.metrics, Estimate(None, note="too few rows to score"))
        metric, notes = next(iter(context.metrics)), [context.source_note]
        rows: list[dict[str, Cell]] = []
        scored: dict[str, Estimate] = {}
        for variable in context.by:
            listed = 0
            for level, own in _levels(variable, self.levels):
                metrics = context.estimates(own) if len(own) >= self.min_rows else too_few
                rows.append(
                    {"column": variable.name, "level": level, "rows": len(own), "metrics": metrics}
                )
                if metrics[metric].value is not None:
                    scored[f"{variable.name}={level}"] = metrics[metric]
                listed += len(own)
            if rest := len(variable.values) - listed:
                notes.append(
                    f"Only the {self.levels:,} commonest levels of {variable.name} are listed, "
                    f"which leaves out {rest:,} rows. The option levels sets how many."
                )
        # A note's text after a semicolon holds one level's own numbers, so it is cut off.
        ways = dict.fromkeys(each.note.partition(";")[0] for each in scored.values() if each.note)
        notes += [f"About {metric}, for some levels: {way}." for way in ways]
        return Finding(
            summary=_summary(scored, context.metrics[metric].higher_is_better),
            rows=rows,
            notes=notes,
            chart=Chart(x="level", y=(metric,), panels="column"),
        )


def _summary(scored: dict[str, Estimate], higher_is_better: bool) -> str:
    if len(scored) < 2:
        return "Fewer than two levels could be scored, so there is nothing to compare."
    worst = (min if higher_is_better else max)(scored, key=lambda name: scored[name].value or 0)
    low, high = scored[worst].low, scored[worst].high
    lows, highs = np.array([(each.low, each.high) for each in scored.values()], dtype=float).T
    overlaps_all = low is not None and high is not None and ((lows <= high) & (highs >= low)).all()
    doubt = ", but its interval overlaps every other" if overlaps_all else ""
    return f"It does worst for {worst}{doubt}."


def _levels(variable: Variable, most: int) -> Iterator[tuple[str, Ints]]:
    """Each level's name and rows."""
    is_gap = np.isnan(variable.values)
    known = np.flatnonzero(~is_gap)
    values = variable.values[known]
    if variable.levels is not None:
        for code in commonest(values.astype(np.intp), most):
            yield variable.spell(code), known[values == code]
    elif len(known):
        quarters = np.quantile(values, [0.25, 0.5, 0.75]).searchsorted(values)
        for quarter in np.unique(quarters):
            own = quarters == quarter
            ends = dict.fromkeys(map(variable.spell, (values[own].min(), values[own].max())))
            yield " to ".join(ends), known[own]
    if is_gap.any():
        yield "(empty)", np.flatnonzero(is_gap)
