"""The Plan tab's question: what is predicted, and for which new rows."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from tui_eval._core.study.found import Found
from tui_eval._core.study.study import OPTIONS
from tui_eval._core.study.study_option import StudyOption
from tui_eval._core.support.text import counted
from tui_eval._report.sentences import data_sentence
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.explanation import Explanation
from tui_eval._tui.setting_names import QUESTION
from tui_eval._tui.tabs.data.roles import ROLES_OF_ROWS, roles_for, with_role
from tui_eval._tui.tabs.settings import Settings
from tui_eval._tui.widgets.entries import Entry

_WHOM = "whom"
_FIND, _ROWS, _GROUPS = "Whatever the table shows", "More rows like these", "New groups"
_LATER, _FORECAST = "Later rows", "A forecast"
_ANSWERS = {
    _FIND: "Look for groups, a time and copied rows",
    _ROWS: "Each row is independent of the others",
    _GROUPS: "Such as patients or shops that are not in the file",
    _LATER: "Whose other columns will be known by then",
    _FORECAST: "The next steps of the target, from its own past",
}
_ON_WHOM = """The error depends on which new rows the model will meet, so it is tested on such rows.

For new groups, such as patients, a group's rows are never both learnt from and tested on. For
later rows, each model learns only from the past. "Found" means that the table itself showed this.
If that is not how you will use the model, press enter and say how."""
_SAID_BY_WHOM = ("group", "time", "independent")
_UNASKED = ("group", "time", "independent", "found", "horizon", "known", "series")


class QuestionSettings(Settings):
    USUAL: ClassVar = {}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "app.focus('settings')", "Next panel", show=False)
    ]

    def holds(self, option: StudyOption) -> bool:
        return option.name in QUESTION and option.name not in _SAID_BY_WHOM

    def applies(self, option: StudyOption) -> bool:
        study, columns = self.state.study, self.state.data.columns if self.state.data else ()
        others = (column for column in columns if column.name != study.target)
        offered = {role for column in others for role in roles_for(column, self.summary)}
        uses = {
            **{role: role in offered for role in ROLES_OF_ROWS},
            "horizon": self._can_forecast,
            "series": bool(self._answer("time")),
            "known": study.horizon is not None,
        }
        return uses.get(option.name, study.event is not None) and super().applies(option)

    def needs_showing(self, option: StudyOption) -> bool:
        follows = {"known": "horizon", "within": "event"}.get(option.name, option.name)
        is_answered = bool(self._answer(option.name) or getattr(self.state.study, follows))
        return is_answered or super().needs_showing(option)

    def settings(self) -> dict[str, Entry]:
        errors = (self.state.error_in(field) for field in _SAID_BY_WHOM)
        whom = Entry(
            "For",
            self._whom(),
            self._ask_whom,
            error=next(filter(None, errors), None),
            help=[Explanation("For which new rows?", _ON_WHOM)],
        )
        target = replace(self.entry(OPTIONS["target"]), label="Predict", value=self._what())
        return {"target": target, _WHOM: whom, **super().settings()}

    def default_text(self, option: StudyOption) -> str:
        if option.name == "series" and (series := self._answer("series")):
            return f"{', '.join(series)} (found)"
        return "the last column" if option.name == "target" else super().default_text(option)

    def put(self, field: str, value: object) -> None:
        if field in ("horizon", "exposure", "event") and bool(value) != bool(self._answer(field)):
            # Each of these questions has its own ways to test and to score.
            self.session.edit(evaluators=(), metrics=(), select_by=None)
        if field in ("target", "weight", "exposure") and isinstance(value, str):
            self.session.edit(**vars(with_role(self.state.study, (), value, field)))
        else:
            super().put(field, value)

    def action_reset(self) -> None:
        if self.fields and self.fields[self.place] == _WHOM:
            self._take(_FIND)
        else:
            super().action_reset()

    def action_move(self, steps: int) -> None:
        """Moves the cursor. From the last row it goes on to the list of models below."""
        if steps == 1 and self.place == len(self.fields) - 1:
            self.screen.focus_next()
        else:
            super().action_move(steps)

    def _answer(self, field: str) -> Any:
        """What the user said, or else what was found."""
        found: Mapping[str, Any] = self.state.data.found if self.state.data else {}
        return getattr(self.state.study, field) or found.get(field)

    @property
    def _can_forecast(self) -> bool:
        data, summary = self.state.data, self.summary
        has_dates = data is not None and any(column.kind == "date" for column in data.columns)
        has_time = has_dates or self._answer("time") or Found.of(self._answer("found") or ()).time
        return bool(has_time) and not (summary and summary.classes)

    def _what(self) -> str:
        if (summary := self.summary) is None:
            return f'"{self.state.study.target}"'
        return data_sentence(summary).removeprefix("Predicting ").removesuffix(".")

    def _whom(self) -> str:
        study, group, time = self.state.study, self._answer("group"), self._answer("time")
        found = Found.of(self._answer("found") or ())
        if study.horizon is not None:
            said = f"the next {counted(study.horizon, 'step')}" + f' of "{time}"' * bool(time)
        elif time:
            said = f'later rows by "{time}"' + f', of a new "{group}"' * bool(group)
        elif group:
            said = f'rows of a new "{group}"'
        elif found.copies:
            return "more rows like these, with copied rows kept together (found)"
        else:
            return "more rows like these"
        is_found = (time and time == found.time) or (group and group == found.group)
        return f"{said} (found)" if is_found else said

    def _ask_whom(self) -> None:
        can_forecast = self._can_forecast and not self.state.study.score_only
        answers = {a: about for a, about in _ANSWERS.items() if a != _FORECAST or can_forecast}
        Choice("Which new rows will the model be used on?", answers).open(self._take)

    def _take(self, answer: str) -> None:
        study = self.state.study
        unasked = replace(
            study,
            evaluators=(),
            select_by=None,
            metrics=() if study.horizon else study.metrics,
            **{field: OPTIONS[field].default for field in _UNASKED},
        )
        if answer == _FORECAST:
            self.edit(OPTIONS["horizon"])
        elif answer in (_GROUPS, _LATER):
            role = "group" if answer == _GROUPS else "time"
            columns = dict(self.choices(OPTIONS[role]) or {})
            columns.pop(study.target or "", None)
            Choice(f"Which column holds the {role}?", columns, self._answer(role)).open(
                lambda name: self.session.edit(**vars(with_role(unasked, (), name, role)))
            )
        else:
            self.session.edit(**vars(replace(unasked, independent=answer == _ROWS)))
