"""How a study changes when a column is given a role."""

from dataclasses import replace
from typing import Any

from tui_eval._core.data.summaries import DataSummary
from tui_eval._core.study.study import Study
from tui_eval._data.profile import ColumnProfile

ROLES = {
    "target": "The column to predict",
    "feature": "Predict from it",
    "only feature": "Predict from it alone",
    "leave out": "Do not use it",
    "category": "Its numbers are codes, not amounts",
    "number": "Its numbers are amounts",
    "text": "It is free text, whose words are read",
    "group": "Rows that share its value stay on one side of each split",
    "time": "It orders the rows, so that no model trains on the future",
    "weight": "It says how much each row counts, as a survey's weights do",
    "exposure": "The target is a count over this much time or size",
    "event": "It marks the event, and the target is the follow-up time",
    "prediction": "It holds a score or a forecast, for the winner to beat",
    "subgroups": "Also score the winner on each of its levels. Again to undo",
}
ROLES_OF_ROWS = ("group", "time", "weight", "exposure", "event")
"""Each is the field of `Study` that names its one column."""
_MOST_EVENT_CODES = 6


def roles_for(column: ColumnProfile, summary: DataSummary | None) -> dict[str, str]:
    """Those of `ROLES` that the column could have in this table."""
    targets = (c for c in (summary.columns if summary else ()) if c.role == "target")
    is_amount = not (summary and summary.classes) and all((c.minimum or 0) >= 0 for c in targets)
    is_number = column.kind == "number"
    suits = {
        "text": column.kind in ("text", "words"),
        "weight": is_number,
        "exposure": is_number and is_amount,
        "event": is_amount and 1 < column.distinct <= _MOST_EVENT_CODES,
    }
    return {role: about for role, about in ROLES.items() if suits.get(role, True)}


def with_role(study: Study, features: tuple[str, ...], name: str, role: str) -> Study:
    """`features` are those in use now."""
    if role in ("category", "number", "text"):
        return replace(
            study,
            categorical=_without(study.categorical, name) + (name,) * (role == "category"),
            text=_without(study.text, name) + (name,) * (role == "text"),
        )
    if role == "subgroups":
        return replace(
            study, by=_without(study.by, name) if name in study.by else (*study.by, name)
        )
    if name == study.target:
        return study
    freed = replace(
        study,
        features=_without(study.features, name),
        drop=_without(study.drop, name),
        predictions=_without(study.predictions, name),
        **_freed(study, name),
    )
    if role in ROLES_OF_ROWS:
        given: dict[str, Any] = {role: name}
        keeps_its_codes = role == "event" and role in _freed(study, name)
        return study if keeps_its_codes else replace(freed, **given)
    match role:
        case "target":
            return replace(
                freed, target=name, task=None, positive=None, threshold=None, picked_by_hand=False
            )
        case "prediction":
            return replace(freed, predictions=(*freed.predictions, name))
        case _ if study.score_only:
            return freed
        case "only feature":
            return replace(freed, features=(name,), drop=())
        case "feature" if name in features:
            return study
        case "feature" if study.features or freed == study:
            # What was left out as an identifier or a constant is used only once it is named.
            return replace(freed, features=(*(freed.features or features), name))
        case "leave out" if not freed.features:
            return replace(freed, drop=(*freed.drop, name))
    return freed


def _freed(study: Study, name: str) -> dict[str, Any]:
    """The fields that go back to their defaults when the column loses its role."""
    freed = dict.fromkeys(role for role in ROLES_OF_ROWS if getattr(study, role) == name)
    if "event" in freed or (study.event or "").rpartition("=")[0] == name:
        return {**freed, "event": None, "within": None, "competing": ()}
    return freed


def _without(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple(other for other in names if other != name)
