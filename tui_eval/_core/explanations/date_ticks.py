"""Round dates to mark on an axis that counts days since 1970."""

import datetime
import math

_EPOCH = datetime.datetime(1970, 1, 1)
_DAYS_IN_A_MONTH = 30.44
_MINUTE = 1 / 1440
_DAYS = (*(m * _MINUTE for m in (1, 5, 15, 30, 60, 180, 360, 720)), 1, 2, 7, 14)
_MONTHS = (1, 2, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)))


def days_of(text: str) -> float:
    """From an ISO date, with or without a time."""
    return _days(datetime.datetime.fromisoformat(text).replace(tzinfo=None))


def date_ticks(start: float, end: float, most: int) -> list[tuple[float, str]]:
    """About `most` at the most, each with its label."""
    least = (end - start) / max(most, 2)
    if least <= _DAYS[-1]:
        step = next(step for step in _DAYS if step >= least)
        days = (n * step for n in range(math.ceil(start / step), math.floor(end / step) + 1))
        return [
            (day, f"{_moment(day):{'%Y-%m-%d' if step >= 1 else '%m-%d %H:%M'}}") for day in days
        ]
    months = next((step for step in _MONTHS if step * _DAYS_IN_A_MONTH >= least), _MONTHS[-1])
    first, last = (_moment(day).year * 12 for day in (start, end))
    counts = (count for count in range(first, last + 12) if count % months == 0)
    dates = (datetime.datetime(count // 12, count % 12 + 1, 1) for count in counts)
    style = "%Y" if months >= 12 else "%Y-%m"
    return [(_days(date), f"{date:{style}}") for date in dates if start <= _days(date) <= end]


def _days(moment: datetime.datetime) -> float:
    return (moment - _EPOCH) / datetime.timedelta(days=1)


def _moment(days: float) -> datetime.datetime:
    return _EPOCH + datetime.timedelta(seconds=round(days * 86_400))
