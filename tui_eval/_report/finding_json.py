"""A diagnostic's result as JSON, and back."""

from collections.abc import Mapping
from typing import Any

from tui_eval._core.explanations.finding import Cell, Chart, DiagnosticResult, Finding
from tui_eval._core.scores.estimate import Estimate


def diagnostic_document(result: DiagnosticResult) -> dict[str, Any]:
    about = {"title": result.title, "question": result.question, "asked": result.asked}
    about |= {"is_answer": True} if result.is_answer else {}
    if (finding := result.finding) is None:
        return {**about, "reason": result.reason}
    chart = finding.chart
    return {
        **about,
        "summary": finding.summary,
        "values": _written(finding.values),
        "rows": [{key: _written(cell) for key, cell in row.items()} for row in finding.rows],
        "notes": list(finding.notes),
        "chart": chart and {**vars(chart), "y": list(chart.y), "y_limits": list(chart.y_limits)},
    }


def read_diagnostic(document: Mapping[str, Any]) -> DiagnosticResult:
    about = {key: document[key] for key in ("title", "question", "asked")}
    about["is_answer"] = bool(document.get("is_answer"))
    if "reason" in document:
        return DiagnosticResult(**about, reason=document["reason"])
    chart = document["chart"]
    finding = Finding(
        summary=document["summary"],
        values=_read(document["values"]),
        rows=tuple({key: _read(cell) for key, cell in row.items()} for row in document["rows"]),
        notes=tuple(document["notes"]),
        chart=chart and Chart(**chart | {key: tuple(chart[key]) for key in ("y", "y_limits")}),
    )
    return DiagnosticResult(**about, finding=finding)


def _written(cell: Cell) -> Any:
    if not isinstance(cell, Mapping):
        return cell
    return {
        name: {key: getattr(estimate, key) for key in ("value", "low", "high")}
        | ({"note": estimate.note} if estimate.note else {})
        for name, estimate in cell.items()
    }


def _read(cell: Any) -> Any:
    if not isinstance(cell, dict):
        return cell
    return {name: Estimate(**estimate) for name, estimate in cell.items()}
