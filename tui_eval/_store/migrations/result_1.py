"""The result's format 1, which gains keys from release to release."""

from typing import Any

# What a key stands for in a result that was written before the key existed.
_RESULT: dict[str, Any] = {
    "dropped": [],
    "references": [],
    "rows_scored": None,
    "splits_scored": None,
}
_DATA: dict[str, Any] = {"question": "", "span": "", "structure": ""}
_ROW: dict[str, Any] = {"steps": [], "difference": None}
_SELECTED: dict[str, Any] = {"diagnostics": {}}


def with_todays_keys(document: dict[str, Any]) -> dict[str, Any]:
    """Anything else that it lacks is left for its reader to find, which knows a newer format."""
    filled = _RESULT | document
    if "baseline" in document:
        filled["data"] = _DATA | document["data"]
        filled.setdefault("applies_to", _applies_to(document))
        filled["baseline"] = _ROW | document["baseline"]
        filled["candidates"] = [_ROW | row for row in document["candidates"]]
        filled["selected"] = document["selected"] and _SELECTED | document["selected"]
    return filled


def _applies_to(document: dict[str, Any]) -> dict[str, Any]:
    """The user named the group or the time, which was then left out. No period was stated."""
    named = {reason: name for name, reason in document["data"]["left_out"].items()}
    if document["select_by"].startswith("time-ordered"):
        kind, column = "times", named.get("time")
    else:
        kind, column = "groups" if "group" in named else "rows", named.get("group")
    return {"kind": kind, "column": column, "found": False, "period": None}
