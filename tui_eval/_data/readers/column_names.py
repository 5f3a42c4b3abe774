"""Unique column names, and the limit on columns."""

from collections import Counter
from collections.abc import Iterable

from tui_eval._core.support import limits
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.text import counted
from tui_eval._data.table import listed

ROW_NAMES = "row name"
"""What a first column with no name is called."""


def check_width(columns: int) -> None:
    if columns > limits.COLUMNS:
        raise InputError(
            f"The table has {counted(columns, 'column')}; the limit is {limits.COLUMNS:,}. "
            "Check the separator, or keep fewer columns.",
            "data",
        )


def unique_names(header: Iterable[str]) -> tuple[list[str], tuple[str, ...]]:
    """A name for every column, and a note on those that had to be changed."""
    given = [" ".join(name.replace("\ufeff", "").split()) for name in header]
    taken, seen, names, renamed = set(given), Counter[str](), [], []
    for position, name in enumerate(given):
        if not name:
            name = ROW_NAMES if position == 0 and any(given) else f"column{position + 1}"
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            name = f"{name} ({seen[name]})"
            renamed.append(name)
        names.append(name)
    return names, (f"repeated names became {listed(renamed)}",) if renamed else ()
