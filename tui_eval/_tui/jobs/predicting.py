"""Applying the winner to a file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Study
from tui_eval._core.support.notice import Notice
from tui_eval._tui.child.context import ChildContext, SavedFolder

if TYPE_CHECKING:
    from tui_eval._engine.plan.plan import Plan
    from tui_eval._store.model_file import SavedModel

_ROWS_PREVIEWED = 200
_last_fitted: dict[object, SavedModel] = {}
"""The winner that was last refitted, which serves the preview, other files and the CSV."""


@dataclass(frozen=True, kw_only=True)
class PredictionPreview:
    rows: int
    file_columns: tuple[str, ...]
    columns: Sequence[tuple[str, Sequence[object]]]
    """The CSV's columns, each with its first values."""
    warnings: tuple[Notice, ...]


def predict_file(
    context: ChildContext,
    study: Study,
    result: Result,
    fingerprint: object,
    source: str | None,
    keep: Sequence[str],
    coverage: float | None,
    output: str | None,
) -> PredictionPreview:
    """Writes the CSV too, where `output` names one. A forecast needs no `source`."""
    from tui_eval._workflow.predicting import predict_table, read_new_rows, write_predictions

    model, inputs = winner_of(context, study, result, fingerprint)
    table = None if source is None else read_new_rows(model, source)
    predicted = predict_table(model, table, keep, coverage)
    if output is not None:
        write_predictions(predicted, output, [*filter(None, [source]), *inputs])
    return PredictionPreview(
        rows=len(predicted.columns[0][1]),
        file_columns=() if table is None else tuple(table.names),
        columns=[(name, list(values[:_ROWS_PREVIEWED])) for name, values in predicted.columns],
        warnings=predicted.warnings,
    )


def winner_of(
    context: ChildContext, study: Study, result: Result, fingerprint: object
) -> tuple[SavedModel, list[str]]:
    """A finished run's model, and the files that it was made from."""
    from tui_eval._workflow.predicting import load_winner, training_files
    from tui_eval._workflow.saving import inputs_of

    if isinstance(fingerprint, SavedFolder):
        folder = str(fingerprint.path)
        return load_winner(folder, trust=fingerprint.trust), training_files(folder)
    plan = context.plan_of_run(study, fingerprint)
    return replace(_fitted(plan, result), result=result), inputs_of(plan)


def _fitted(plan: Plan, result: Result) -> SavedModel:
    from tui_eval._workflow.predicting import fit_winner

    assert result.winner is not None
    # Under a time limit, the same study may choose another winner each time.
    key = (plan.asked, plan.dataset.fingerprint, result.winner.index, result.winner.members)
    if key not in _last_fitted:
        _last_fitted.clear()
        _last_fitted[key] = fit_winner(plan, result)
    return _last_fitted[key]
