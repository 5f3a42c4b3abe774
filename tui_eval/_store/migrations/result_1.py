"""The result's format 1, which gains keys from release to release."""

from typing import Any

# What a key stands for in a result that was written before the key existed.
_RESULT: dict[str, Any] = {
    "applies_to": {"kind": "rows", "column": None, "found": False, "period": None},
    "dropped": [],
    "references": [],
    "rows_scored": None,
    "splits_scored": None,
}
_DATA: dict[str, Any] = {"question": ""}
_ROW: dict[str, Any] = {"steps": [], "difference": None}
_SELECTED: dict[str, Any] = {"diagnostics": {}}


def with_todays_keys(document: dict[str, Any]) -> dict[str, Any]:
    """Anything else that it lacks is left for its reader to find, which knows a newer format."""
    filled = _RESULT | document
    if "baseline" in document:
        filled["data"] = _DATA | document["data"]
        filled["baseline"] = _ROW | document["baseline"]
        filled["candidates"] = [_ROW | row for row in document["candidates"]]
        filled["selected"] = document["selected"] and _SELECTED | document["selected"]
    return filled
