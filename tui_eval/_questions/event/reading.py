"""Reading the follow-up from a table: the target's times, and the codes that say how each ended."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from tui_eval._core.study.study import Study
from tui_eval._core.support.arrays import Bools, Floats, Ints
from tui_eval._core.support.errors import InputError
from tui_eval._data.dataset.target import target_column
from tui_eval._data.parsing.categories import as_numbers
from tui_eval._data.parsing.labels import labels_of, match_labels
from tui_eval._data.table import Column, Problem, Table, listed, quoted
from tui_eval._questions.event.follow_up import CENSORED, COMPETING, EVENT, FollowUp

CLASSES = HAPPENED, _ = ("event", "no event")
_FIELD = "event"
_UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Cohort:
    """A table's follow-up, for every row."""

    table: Table
    time: Column
    event: Column
    endings: Ints
    """As in `FollowUp`, with -1 for an empty cell."""
    label: str
    """The event in users' words, such as "died" or "status=2"."""

    @classmethod
    def of(cls, table: Table, study: Study, *, is_test: bool = False) -> Cohort:
        """A test file need not have every competing event."""
        name, value = study.event or "", None
        if table.find(name) is None and "=" in name:
            name, _, value = name.rpartition("=")
        event, time = table.column(name, _FIELD), target_column(table, study)
        _check_times(table, time, event)
        endings = _endings(table, event, value, study.competing, is_test)
        label = event.name if value is None else f"{event.name}={value.strip()}"
        return cls(table, time, event, endings, label)

    @property
    def times(self) -> Floats:
        return (self.time.as_numbers or self.time).values

    @property
    def has_ending(self) -> Bools:
        return np.asarray(self.endings != _UNKNOWN)

    def follow_up(self, rows: Ints, weights: Floats | None) -> FollowUp:
        weights = np.ones(len(rows)) if weights is None else weights
        return FollowUp(self.times[rows], self.endings[rows], weights)

    def with_classes(self, within: float) -> Table:
        """The table, with whether the event was seen by that time in place of the times."""
        is_free = (self.endings != EVENT) | (self.times > within)
        levels, gaps = pa.array(CLASSES, pa.large_string()), np.isnan(self.times)
        outcome = Column(
            name=self.time.name,
            kind="text",
            values=np.where(gaps, np.nan, is_free),
            cells=levels.take(pa.array(is_free.astype(np.intp), mask=gaps)),
            levels=levels,
        )
        columns = (outcome if each is self.time else each for each in self.table.columns)
        return replace(self.table, columns=tuple(columns))


def _check_times(table: Table, time: Column, event: Column) -> None:
    if time is event or time.kind in ("boolean", "date"):
        raise InputError(
            f"Under --event the target is how long each row was followed, and {quoted(time.name)} "
            "is no length of time. Name that with --target, and how it ended with --event.",
            "target",
        )
    if (is_negative := table.checked(as_numbers(table, time)) < 0).any():
        complaint = "the time is negative. Correct it, or remove the row."
        raise table.error(time, Problem(int(is_negative.argmax()), complaint, "target"))


def _endings(
    table: Table, column: Column, value: str | None, competing: tuple[str, ...], is_test: bool
) -> Ints:
    labels, name = labels_of(table, column), quoted(column.name)
    codes, has = labels.names, f"It has {listed(labels.names, 8)}."
    endings = np.full(len(codes), CENSORED)
    for wanted, place in zip(competing, _places(competing, codes), strict=True):
        if place < 0 and not is_test:
            raise InputError(f"Column {name} has no code {quoted(wanted)}. {has}", "competing")
        endings[np.arange(len(codes)) == place] = COMPETING
    if value is None:
        others = np.flatnonzero(endings == CENSORED)
        truths = np.array(match_labels(tuple(codes[at] for at in others), ("0", "1")))
        if (truths < 0).any() or 1 not in truths:
            raise InputError(
                f"Column {name} does not mark events by 1 and the rest by 0. {has} Say which code "
                f"is the event, as in --event {quoted(f'{column.name}={codes[-1]}')}."
                if len(codes) > 1
                else f"Column {name} marks no event. {has}",
                _FIELD,
            )
        endings[others[truths == 1]] = EVENT
    else:
        if (place := _places((value,), codes)[0]) < 0:
            raise InputError(f"Column {name} has no code {quoted(value)}. {has}", _FIELD)
        if endings[place] == COMPETING:
            raise InputError(f"{quoted(value)} is the event. Remove it from --competing.", _FIELD)
        endings[place] = EVENT
        if len(rest := [codes[at] for at in np.flatnonzero(endings == CENSORED)]) > 1:
            raise InputError(
                f"Besides the event, column {name} has {listed(rest, 8)}, and only one code can "
                "mean that follow-up just ended. Name each event that rules yours out, such as "
                "another cause of death, with --competing. Recode any others alike.",
                "competing",
            )
    return np.append(endings, _UNKNOWN)[labels.codes]


def _places(wanted: tuple[str, ...], codes: tuple[str, ...]) -> list[int]:
    return match_labels(tuple(each.strip() for each in wanted), codes)
