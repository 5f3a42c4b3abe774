"""A result as strict JSON, and back. It holds no time, date or path."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from tui_eval._core.data.summaries import ColumnSummary, DataSummary, WeightSummary
from tui_eval._core.results.applies_to import AppliesTo
from tui_eval._core.results.result import (
    CandidateResult,
    Confusion,
    FinalEstimate,
    MetricSummary,
    ReferenceResult,
    Result,
    Selected,
    StepResult,
)
from tui_eval._core.scores.estimate import Estimate, finite
from tui_eval._core.study.options import Value, json_value
from tui_eval._core.support.formats import check_format
from tui_eval._core.support.notice import Notice
from tui_eval._report.finding_json import diagnostic_document, read_diagnostic

FORMAT = 1
Document: TypeAlias = dict[str, Any]
_UNSCORED: Document = {
    "status": "dropped",
    "dof": None,
    "tied": False,
    "difference": None,
    "estimates": {},
    "criteria": {},
    "training": {},
}


def json_text(document: Mapping[str, Any]) -> str:
    """ASCII only, so that no terminal or locale can misread it."""
    return json.dumps(document, indent=2, allow_nan=False) + "\n"


def to_document(result: Result) -> Document:
    data, dropped, result = result.data, result.dropped, result.without_dropped()
    whom = result.applies_to
    return {
        "format": FORMAT,
        "task": result.task,
        "metric": result.metric.name,
        "select_by": result.select_by,
        "rule": result.rule,
        "confidence": result.confidence,
        "seed": result.seed,
        "metrics": [dict(vars(metric)) for metric in result.metrics],
        "evaluators": dict(result.evaluators),
        "criteria": dict(result.criteria),
        "data": {
            "rows": data.rows,
            "target": data.target,
            "features": list(data.features),
            "left_out": dict(data.left_out),
            "classes": list(data.classes),
            "positive": data.positive,
            "reading": list(data.reading),
            "structure": whom.reason,
            "span": whom.span,
            "question": data.sentence,
            **({"weight": dict(vars(data.weight))} if data.weight else {}),
            **_columns_document(data),
        },
        "applies_to": {key: getattr(whom, key) for key in ("kind", "column", "found", "period")},
        "rows_scored": result.rows_scored,
        "splits_scored": result.splits_scored,
        "baseline": _row_document(result.baseline),
        "candidates": [_row_document(row) for row in result.candidates],
        "references": [_reference_document(reference) for reference in result.references],
        "dropped": [_dropped_document(row) for row in dropped],
        "picks": dict(result.picks),
        "selected": _selected_document(result),
        "warnings": [{"code": w.code, "message": w.message} for w in result.warnings],
    }


def _columns_document(data: DataSummary) -> Document:
    def known(column: ColumnSummary) -> Document:
        levels = [{"level": level, "rows": rows} for level, rows in column.levels]
        facts = vars(column) | {"levels": levels or None}
        return {key: value for key, value in facts.items() if value is not None}

    columns = list(map(known, data.columns))
    return {"columns": columns, "rows_left_out": dict(data.rows_left_out)} if columns else {}


def _column(column: Document) -> ColumnSummary:
    levels = tuple((each["level"], each["rows"]) for each in column.get("levels", ()))
    known = {key: column[key] for key in ColumnSummary.__annotations__ if key in column}
    return replace(ColumnSummary(**known), levels=levels)


def estimate_document(estimate: Estimate) -> Document:
    ends = {key: finite(getattr(estimate, key)) for key in ("value", "low", "high")}
    return {**ends, "note": estimate.note} if estimate.note else ends


def _params_document(params: Mapping[str, Value]) -> Document:
    return {key: json_value(value) for key, value in params.items()}


def _steps_document(row: CandidateResult) -> list[Document]:
    return [{"name": step.name, "params": _params_document(step.params)} for step in row.steps]


def _estimates_document(estimates: Mapping[str, Estimate]) -> Document:
    return {metric: estimate_document(estimate) for metric, estimate in estimates.items()}


def _row_document(row: CandidateResult) -> Document:
    where_given = {
        "reason": row.reason,
        "criteria_notes": {key: e.note for key, e in row.criteria.items() if e.note} or None,
        "threshold": finite(row.threshold),
        "true_error": finite(row.true_error),
        "members": [{"index": index, "weight": weight} for index, weight in row.members] or None,
    }
    return {
        "family": row.family,
        "params": _params_document(row.params),
        "steps": _steps_document(row),
        "label": row.label,
        "grid": row.grid,
        "status": row.status,
        "dof": finite(row.dof),
        "tied": row.tied,
        "difference": row.difference and estimate_document(row.difference),
        "estimates": {key: _estimates_document(by) for key, by in row.estimates.items()},
        "criteria": {key: finite(estimate.value) for key, estimate in row.criteria.items()},
        "training": {metric: finite(score) for metric, score in row.training.items()},
        **{key: value for key, value in where_given.items() if value is not None},
    }


def _reference_document(reference: ReferenceResult) -> Document:
    return {
        "name": reference.name,
        "estimates": {key: _estimates_document(by) for key, by in reference.estimates.items()},
        "final": {"metrics": _estimates_document(reference.final)},
        "difference": reference.difference and estimate_document(reference.difference),
        "rows": reference.rows,
        "rows_missing": reference.rows_missing,
    }


def _dropped_document(row: CandidateResult) -> Document:
    whole = _row_document(row)
    names = ("family", "params", "steps", "label", "grid")
    return {**{name: whole[name] for name in names}, "after_splits": row.splits_done}


def _selected_document(result: Result) -> Document | None:
    selected, winner = result.selected, result.winner
    if selected is None or winner is None:
        return None
    final, confusion = selected.final, selected.confusion
    return {
        "index": selected.index,
        "family": winner.family,
        "params": _params_document(winner.params),
        "steps": _steps_document(winner),
        "label": winner.label,
        "final": final and {"method": final.method, "metrics": _estimates_document(final.metrics)},
        "confusion": confusion
        and {"labels": list(confusion.labels), "counts": list(map(list, confusion.counts))},
        "diagnostics": {key: diagnostic_document(d) for key, d in selected.diagnostics.items()},
    }


def from_document(document: Document) -> Result:
    """All but the arrays. A malformed document raises one of Python's own errors."""
    check_format(document.get("format"), FORMAT, "The saved result")
    data = document["data"]
    dropped = (_UNSCORED | row for row in document["dropped"])
    rows = [*document["candidates"], *dropped]
    return Result(
        task=document["task"],
        metrics=tuple(
            MetricSummary(
                name=m["name"], higher_is_better=m["higher_is_better"], is_share=m["is_share"]
            )
            for m in document["metrics"]
        ),
        evaluators=document["evaluators"],
        criteria=document["criteria"],
        select_by=document["select_by"],
        rule=document["rule"],
        confidence=document["confidence"],
        seed=document["seed"],
        data=DataSummary(
            rows=data["rows"],
            target=data["target"],
            features=tuple(data["features"]),
            left_out=data["left_out"],
            classes=tuple(data["classes"]),
            positive=data["positive"],
            reading=tuple(data["reading"]),
            weight=WeightSummary(**data["weight"]) if "weight" in data else None,
            sentence=data["question"],
            columns=tuple(map(_column, data.get("columns", ()))),
            rows_left_out=data.get("rows_left_out", {}),
        ),
        applies_to=AppliesTo(**document["applies_to"], span=data["span"], reason=data["structure"]),
        baseline=_row(-1, document["baseline"]),
        candidates=tuple(_row(index, row) for index, row in enumerate(rows)),
        selected=document["selected"] and _selected(document["selected"]),
        references=tuple(map(_reference, document["references"])),
        picks=document["picks"],
        rows_scored=document["rows_scored"],
        splits_scored=document["splits_scored"],
        warnings=tuple(Notice(w["code"], w["message"]) for w in document["warnings"]),
    )


def _estimate(found: Document) -> Estimate:
    return Estimate(found["value"], found["low"], found["high"], found.get("note"))


def _estimates(document: Document) -> dict[str, Estimate]:
    return {metric: _estimate(found) for metric, found in document.items()}


def _reference(reference: Document) -> ReferenceResult:
    return ReferenceResult(
        name=reference["name"],
        estimates={key: _estimates(by_metric) for key, by_metric in reference["estimates"].items()},
        final=_estimates(reference["final"]["metrics"]),
        difference=reference["difference"] and _estimate(reference["difference"]),
        rows=reference["rows"],
        rows_missing=reference["rows_missing"],
    )


def _params(document: Document) -> dict[str, Value]:
    return {key: float(v) if v in ("inf", "-inf") else v for key, v in document.items()}


def _row(index: int, row: Document) -> CandidateResult:
    notes = row.get("criteria_notes", {})
    return CandidateResult(
        index=index,
        family=row["family"],
        params=_params(row["params"]),
        steps=tuple(StepResult(s["name"], _params(s["params"])) for s in row["steps"]),
        label=row["label"],
        grid=row["grid"],
        status=row["status"],
        reason=row.get("reason"),
        dof=row["dof"],
        tied=row["tied"],
        difference=_estimate(row["difference"]) if row["difference"] else None,
        estimates={key: _estimates(by_metric) for key, by_metric in row["estimates"].items()},
        criteria={key: Estimate(v, note=notes.get(key)) for key, v in row["criteria"].items()},
        training=row["training"],
        threshold=row.get("threshold"),
        true_error=row.get("true_error"),
        members=tuple((member["index"], member["weight"]) for member in row.get("members", ())),
        splits_done=row.get("after_splits", 0),
    )


def _selected(selected: Document) -> Selected:
    final, confusion = selected["final"], selected["confusion"]
    return Selected(
        index=selected["index"],
        final=final and FinalEstimate(method=final["method"], metrics=_estimates(final["metrics"])),
        confusion=confusion
        and Confusion(
            labels=tuple(confusion["labels"]), counts=tuple(map(tuple, confusion["counts"]))
        ),
        diagnostics={k: read_diagnostic(d) for k, d in selected["diagnostics"].items()},
    )
