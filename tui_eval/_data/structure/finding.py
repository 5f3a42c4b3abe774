"""`find_structure`: a table's subjects and time, and which of them new rows differ by."""

from collections.abc import Collection
from dataclasses import dataclass

from tui_eval._data.structure import names
from tui_eval._data.structure.groups import find_group
from tui_eval._data.structure.names import says
from tui_eval._data.structure.survey import Survey
from tui_eval._data.structure.times import FEWEST_TIMES, Timeline, find_time
from tui_eval._data.table import Column

_FEWEST_TIMES_TO_OFFER = 5


@dataclass(frozen=True)
class Structure:
    group: Column | None
    timeline: Timeline | None
    """It may have too few times to be chosen unasked."""
    follows_time: bool
    """New rows are later ones, and not those of new groups."""


def find_structure(survey: Survey, features: Collection[str] = ()) -> Structure:
    """`features` are the columns that the user calls features, which are no groups."""
    group, line = find_group(survey, features), find_time(survey)
    if line is None:
        return Structure(group, find_time(survey, _FEWEST_TIMES_TO_OFFER), follows_time=False)
    return Structure(group, line, group is None or _time_comes_first(line, group))


def _time_comes_first(line: Timeline, group: Column) -> bool:
    survey = line.survey
    rows_of_each = len(survey) / len(group.distinct)
    if line.series == () and not line.orders_the_file:
        return False
    if line.series:
        is_subject = says(names.SUBJECT, group.name) or says(names.IDENTIFIER, group.name)
        is_own_clock = not line.is_calendar and (is_subject or not says(names.CATEGORY, group.name))
        return not is_own_clock and (rows_of_each >= FEWEST_TIMES / 2 or group not in line.series)
    if line.is_calendar and line.orders_the_file and rows_of_each >= FEWEST_TIMES:
        return True
    # A log of events, in which subjects come back. The cautious reading is the stronger tie.
    repeating = 1 - 1 / rows_of_each
    return line.drift >= repeating * survey.likeness(group.values[survey.sample])
