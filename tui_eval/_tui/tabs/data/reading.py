"""The Data tab's settings: the columns' roles, and how the file is read."""

from collections.abc import Mapping

from tui_eval._core.study.study_option import Group, StudyOption
from tui_eval._tui.explanation import Explanation
from tui_eval._tui.tabs.data.roles import with_role
from tui_eval._tui.tabs.settings import Settings
from tui_eval._tui.widgets.entries import Entry


class ReadingSettings(Settings):
    GROUPS = (Group.COLUMNS, Group.READING)

    def settings(self) -> dict[str, Entry]:
        entries, error = super().settings(), self.state.error
        is_at_fault = self.state.tab_at_fault == "data" and error and error.field not in entries
        file = Entry(
            "File",
            self.state.study.data or "",
            self._open,
            error=str(error) if is_at_fault else self.state.error_in("data"),
            help=[Explanation("File", "The data file or the demo.")],
        )
        return {"data": file, **entries}

    def default_text(self, option: StudyOption) -> str:
        summary = self.state.data.summary if self.state.data else None
        if option.name == "target":
            return "the last column"
        if summary and option.name == "task":
            return "classification" if summary.classes else "regression"
        if option.name == "positive":
            return (summary and summary.positive) or "none"
        return super().default_text(option)

    def choices(self, option: StudyOption) -> Mapping[str, str] | None:
        if option.name == "decimal":
            return {"point": "1.5", "comma": "1,5"}
        return super().choices(option)

    def put(self, field: str, value: object) -> None:
        if field in ("target", "group", "time") and isinstance(value, str):
            self.session.edit(**vars(with_role(self.state.study, (), value, field)))
        else:
            super().put(field, value)

    def _open(self) -> None:
        self.app.call_later(self.app.run_action, "open")
