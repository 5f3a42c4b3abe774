"""Whether the follow-up supports a risk by `--within`, and which round times it would."""

from collections.abc import Iterator

import numpy as np

from tui_eval._core.support.errors import InputError
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import counted
from tui_eval._data.table import quoted
from tui_eval._questions.event.follow_up import FollowUp

_ENOUGH_ROWS, _ENOUGH_FOLLOWED = 10, 0.2
_MOST_SUGGESTED = 3
_ROUND_TIMES = {
    "month": (1, 3, 6, 12, 24, 36, 60, 120, 240),
    "week": (1, 2, 4, 13, 26, 52, 104, 260),
    "day": (7, 14, 30, 90, 180, 365, 730, 1095, 1826, 3652),
}


def checked_within(follow_up: FollowUp, within: float | None, name: str) -> float:
    """`name` is that of the column of times. Some rows must have the event, and some outlast it."""
    if within is None:
        fault = "--event needs --within, the time by which the risk is wanted."
    elif not within > 0:
        fault = "--within must be a time above 0."
    elif not follow_up.outlasts(within).any():
        fault = f"No row was followed to {within:g} without an event."
    elif not follow_up.has_event(within).any():
        fault = f"No row has the event by {within:g}."
    else:
        return within
    raise InputError(f"{fault} {_advice(follow_up, name)}", "within")


def short_follow_up(follow_up: FollowUp, within: float, name: str) -> Iterator[Notice]:
    if follow_up.is_lost(within).any() and not _is_well_followed(follow_up, within):
        rows = counted(int(follow_up.outlasts(within).sum()), "row was", "rows were")
        weight = follow_up.censoring_weights(within).max()
        yield Notice(
            "short-follow-up",
            f"Only {rows} followed to {within:g} without an event, and each stands for "
            f"{weight:.1f}, so the risks are unsure. {_advice(follow_up, name)}",
        )


def _is_well_followed(follow_up: FollowUp, time: float) -> bool:
    chance = follow_up.still_followed(np.array([time]))[0]
    return bool(follow_up.outlasts(time).sum() >= _ENOUGH_ROWS and chance >= _ENOUGH_FOLLOWED)


def _advice(follow_up: FollowUp, name: str) -> str:
    longest = float(follow_up.times.max())
    power = 10 ** np.floor(np.log10(longest or 1))
    plain = [step * power * scale for scale in (0.01, 0.1, 1) for step in (1, 2, 3, 5)]
    times = next((own for unit, own in _ROUND_TIMES.items() if unit in name.casefold()), plain)
    supported = [
        f"--within {time:g}"
        for time in times
        if _is_well_followed(follow_up, time) and follow_up.has_event(time).sum() >= _ENOUGH_ROWS
    ]
    unit = f"It is in the unit of {quoted(name)}, which runs to {longest:g}"
    if not supported:
        return f"{unit}, and few rows support any choice of --within."
    return f"{unit}. The follow-up supports {' or '.join(supported[-_MOST_SUGGESTED:])}."
