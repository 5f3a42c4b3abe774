"""Asking for the numbers that a calculation takes."""

import math
from collections.abc import Callable

from tui_eval._core.study.options import spell
from tui_eval._core.support.errors import InputError
from tui_eval._tui.dialogs.prompt import Prompt


def ask_number(
    title: str,
    current: float,
    *,
    check: Callable[[float], object],
    accept: Callable[[float], None],
) -> None:
    """`check` raises `InputError` for a number that will not do."""

    async def find_problem(text: str) -> None:
        check(read_number(text))

    prompt = Prompt(title, spell(float(current)), check=find_problem)
    prompt.open(lambda text: accept(read_number(text)))


def read_share(text: str) -> float:
    """Reads a share that is typed as "90%", "90" or "0.9"."""
    value = read_number(text)
    return value / 100 if value > 1 and "%" not in text else value


def read_number(text: str) -> float:
    try:
        value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise InputError("Give a number with no separators, such as 2000, 0.05 or 5%.")
    return value
