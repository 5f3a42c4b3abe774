"""Each column's type, role, gaps and histogram."""

import math
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from tui_eval._core.support.text import counted
from tui_eval._data.profile import ColumnProfile
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.explanation import Explanation
from tui_eval._tui.jobs.data import Remedy
from tui_eval._tui.session import Session
from tui_eval._tui.tabs.data.roles import ROLES_OF_ROWS, roles_for, with_role
from tui_eval._tui.text import fit
from tui_eval._tui.widgets.lines import Lines

_BARS = " ▁▂▃▄▅▆▇"
_ROLE_STYLES = {"target": "bold green", "feature": "", "prediction": ""}
_ROOM_FOR_MORE = 76


class ColumnList(Lines):
    HEADINGS = 1
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("t", "give('target')", "Target"),
        Binding("space", "use_or_drop", "Use", tooltip="Use it or leave it out"),
        Binding("o", "give('only feature')", "Only", tooltip="Predict from this column alone"),
        Binding("enter", "select", "Role", key_display="enter"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__("Columns")
        self._session, self._state = session, session.state
        self._columns: tuple[ColumnProfile, ...] = ()
        self._features: tuple[str, ...] = ()

    def redraw(self) -> None:
        data = self._state.data
        self._columns = data.columns if data else ()
        self._features = data.summary.features if data and data.summary else ()
        summaries = data.summary.columns if data and data.summary else ()
        used = f"{len(self._features):,} to predict from"
        if self._state.study.score_only:
            used = f"{len(self._state.study.predictions):,} to score"
        self.border_title = counted(len(self._columns), "column") + f", {used}" * bool(summaries)
        self.show(len(self._columns))

    def draw(self, row: int, width: int) -> Text:
        is_roomy = width >= _ROOM_FOR_MORE
        if row < 0:
            cells, style = ("name", "type", "role", "gaps", "values", "spread"), "bold"
        else:
            column = self._columns[row]
            is_code = column.name in self._state.study.categorical
            is_marked = (remedy := self.remedy(row)) is not None and remedy.is_fault
            kind = "!" * is_marked + ("codes" if is_code else column.kind)
            role = column.role.replace("not among the features", "unused")
            if column.name in self._state.study.by:
                role = f"{role}+by" if role == "feature" else "subgroups"
            counts = f"{column.gaps:,}" if column.gaps else "", f"{column.distinct:,}"
            cells = (column.name, kind, role, *counts, _histogram(column.histogram))
            style = _ROLE_STYLES.get(column.role, "dim")
        name, kind, role, gaps, distinct, spread = cells
        rest = f" {kind:<7} {fit(role, 20 if is_roomy else 10)}{gaps:>5}"
        rest += f"{distinct:>9}  {spread:<8}" if is_roomy else f" {spread:<8}"
        return Text(fit(name, width - len(rest)) + rest, style)

    def remedy(self, row: int) -> Remedy | None:
        data = self._state.data
        return data.remedies.get(self._columns[row].name) if data and self._columns else None

    def caution(self, row: int) -> str:
        """What is wrong with the column, or was guessed about it, and what `f` would do."""
        if (remedy := self.remedy(row)) is None:
            return ""
        return (
            f"{remedy.diagnosis} Press f to {remedy.action}." if remedy.action else remedy.diagnosis
        )

    def move_to(self, name: str) -> None:
        self.action_move([column.name for column in self._columns].index(name) - self.cursor)

    def action_give(self, role: str) -> None:
        if not self._columns:
            return
        name, study = self._columns[self.cursor].name, self._state.study
        if name == study.target and role not in ("target", "category", "number", "subgroups"):
            self.notify("That is the target. First press t on another column.")
        elif self._features == (name,) and role in ("leave out", "prediction", *ROLES_OF_ROWS):
            self.notify("That is the last column to predict from. First add another.")
        else:
            # Named as a feature, a category of very many levels would become 0/1 columns.
            coded = self._state.data.coded if self._state.data else ()
            features = tuple(each for each in self._features if each == name or each not in coded)
            self._session.edit(**vars(with_role(study, features, name, role)))

    def action_use_or_drop(self) -> None:
        if self._columns and self._state.study.score_only:
            is_scored = self._columns[self.cursor].name in self._state.study.predictions
            self.action_give("leave out" if is_scored else "prediction")
        elif self._columns:
            name, study = self._columns[self.cursor].name, self._state.study
            is_used = name in (study.features or self._features) or not self._features
            self.action_give("leave out" if is_used and name not in study.drop else "feature")

    def action_select(self) -> None:
        if self._columns:
            column = self._columns[self.cursor]
            roles = roles_for(column, self._state.data.summary if self._state.data else None)
            Choice(f'What is "{column.name}" for?', roles, column.role).open(self.action_give)

    def explain(self) -> list[Explanation]:
        if not self._columns:
            return []
        column = self._columns[self.cursor]
        role = column.role if column.role in (*_ROLE_STYLES, "") else f"left out ({column.role})"
        body = (
            f"Type: {column.kind}. Role: {role or 'not settled'}. It has "
            f"{counted(column.distinct, 'distinct value')} and {counted(column.gaps, 'gap')}.\n\n"
            "The spread is a small histogram: the rows from the lowest value to the highest, or "
            f"with each of the commonest labels.\n\n{self.caution(self.cursor)}"
        )
        return [Explanation(column.name, body.strip())]


def _histogram(counts: tuple[int, ...]) -> str:
    tallest = max(counts, default=0) or 1
    return "".join(_BARS[math.ceil(count / tallest * (len(_BARS) - 1))] for count in counts)
