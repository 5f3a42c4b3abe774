"""The Data tab's settings: the columns' roles, and how the file is read."""

from collections.abc import Mapping
from typing import ClassVar

from tui_eval._core.study.study_option import Group, StudyOption
from tui_eval._tui.explanation import Explanation
from tui_eval._tui.setting_names import is_about_data
from tui_eval._tui.tabs.data.roles import with_role
from tui_eval._tui.tabs.settings import Settings
from tui_eval._tui.widgets.entries import Entry


class ReadingSettings(Settings):
    USUAL: ClassVar = {"": ("target", "task", "positive", "missing")}

    def holds(self, option: StudyOption) -> bool:
        return is_about_data(option)

    def needs_showing(self, option: StudyOption) -> bool:
        is_unread = self.state.data is None and self.state.error is not None
        return super().needs_showing(option) or (is_unread and option.group is Group.READING)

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
        summary = self.summary
        if option.name == "target":
            return "the last column"
        if summary and option.name == "task":
            return "classes" if summary.classes else "a number"
        if option.name == "positive":
            return (summary and summary.positive) or "none"
        return super().default_text(option)

    def choices(self, option: StudyOption) -> Mapping[str, str] | None:
        if option.name == "decimal":
            return {"point": "1.5", "comma": "1,5"}
        return super().choices(option)

    def put(self, field: str, value: object) -> None:
        if field == "target" and isinstance(value, str):
            self.session.edit(**vars(with_role(self.state.study, (), value, field)))
        else:
            super().put(field, value)

    def _open(self) -> None:
        self.app.call_later(self.app.run_action, "open")
