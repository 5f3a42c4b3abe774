"""Every role and every way to overrule how the file is read."""

from __future__ import annotations

from dataclasses import replace

from tui_eval._tui.tabs.data.roles import ROLES, with_role
from tui_eval._tui.widgets.entries import Entry
from tui_eval._tui.widgets.settings import Settings

_TASKS = {"regression": "Predict a number", "classification": "Predict one of a few classes"}
_SEPARATORS = "What separates columns: a character such as ; or a word such as tab."
_LIST = "Separate them with commas."


class ReadingSettings(Settings):
    CHECKS_AS_TYPED = False

    def settings(self) -> dict[str, Entry]:
        data = self.state.data
        summary = data.summary if data else None
        columns = {column.name: column.kind for column in data.columns} if data else {}
        classes = dict.fromkeys(summary.classes if summary else (), "")
        task = "inferred" if summary is None else "classification" if classes else "regression"
        positive = summary.positive if summary else None
        file = self.entry("data", "", "The data file or the demo.", self._open)
        entries = {
            "data": file,
            "target": self.chosen("target", "the last column", f"{ROLES['target']}.", columns),
            "task": self.chosen("task", task, "Whether the target is a number or a class.", _TASKS),
            "positive": self.chosen(
                "positive",
                positive or "none",
                "The class that sensitivity and a threshold are about: the rarer of two.",
                classes,
            ),
            "group": self.chosen("group", "none", f"{ROLES['group']}.", columns),
            "time": self.chosen("time", "file order", f"{ROLES['time']}.", columns),
            "missing": self.typed(
                "missing", "empty, NA, ?", f"More spellings of a missing value. {_LIST}", tuple
            ),
            "separator": self.typed("separator", "detected", _SEPARATORS),
            "decimal": self.chosen(
                "decimal", "detected", "The decimal mark.", {"point": "1.5", "comma": "1,5"}
            ),
            "encoding": self.typed("encoding", "detected", "Such as utf-8, utf-16 or cp1252."),
            "header_row": self.typed(
                "header_row", "detected", "The line that holds the names, or 0 for none.", int
            ),
            "sheet": self.typed("sheet", "detected", "The sheet of a workbook."),
            "features": self.typed("features", "all usable", f"Columns to use. {_LIST}", tuple),
            "drop": self.typed("drop", "none", f"Columns to leave out. {_LIST}", tuple),
            "categorical": self.typed(
                "categorical", "none", f"Numeric columns that are really codes. {_LIST}", tuple
            ),
        }
        error = self.state.error
        if self.state.tab_at_fault == "data" and error and error.field not in entries:
            entries["data"] = replace(file, error=str(error))
        return entries

    def put(self, field: str, value: object) -> None:
        if field in ("target", "group", "time") and isinstance(value, str):
            self.session.edit(**vars(with_role(self.state.study, (), value, field)))
        else:
            super().put(field, value)

    def _open(self) -> None:
        self.app.call_later(self.app.run_action, "open")
