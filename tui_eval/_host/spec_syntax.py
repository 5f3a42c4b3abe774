"""The text of a spec: `name option=values ...`, after any `step |`. Errors are `ValueError`s."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from tui_eval._core.support import limits

_RANGE = re.compile(r"([+-]?\d+)\.\.([+-]?\d+)")
_SERIES = re.compile(r"(log|lin)\((.*)\)", re.IGNORECASE)
_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^()]*\))")
_SPACE_THAT_JOINS = re.compile(r"\s*(=|,|\.\.|\()\s*|\s+(\))")


@dataclass(frozen=True)
class Spec:
    name: str
    options: Mapping[str, str]
    """The text after each equals sign."""

    def __str__(self) -> str:
        return " ".join([self.name, *(f"{key}={text}" for key, text in self.options.items())])


def split_pipeline(text: str) -> list[str]:
    """The steps of a model's spec, and then the model."""
    return [part.strip() for part in text.split("|")]


def parse_spec(text: str) -> Spec:
    words = _SPACE_THAT_JOINS.sub(lambda match: match[1] or match[2], text).split()
    if not words or "=" in words[0]:
        raise ValueError('it must start with a name, as in "ridge alpha=0.1,1,10".')
    options: dict[str, str] = {}
    for word in words[1:]:
        key, equals, values = word.partition("=")
        if not (key and equals and values):
            raise ValueError(f'"{word}" must be an option and its values, as in "alpha=0.1,1,10".')
        if key in options:
            raise ValueError(f'{key} is given twice. List its values once, as in "{key}=1,2".')
        options[key] = values
    return Spec(words[0], options)


def expand_values(text: str, *, whole: bool = False) -> list[str]:
    """Each value of a list, range or series. `whole` rounds a series to whole numbers."""
    values: list[str] = []
    for item in _COMMA_OUTSIDE_BRACKETS.split(text):
        if not item:
            raise ValueError(f'"{text}" has a comma with no value beside it.')
        if match := _RANGE.fullmatch(item):
            values += _range(int(match[1]), int(match[2]))
        elif match := _SERIES.fullmatch(item):
            series = _series(match[1].lower(), match[2])
            values += [str(round(v)) if whole else f"{v:.12g}" for v in series]
        elif ".." in item:
            raise ValueError(f'the range "{item}" needs whole numbers. Otherwise use lin(0,1,11).')
        elif item.count("(") != item.count(")"):
            raise ValueError(f'"{item}" has an unclosed bracket.')
        else:
            values.append(item)
        check_grid_size(len(values))
    return values


def check_grid_size(size: int) -> None:
    if size > limits.CANDIDATES:
        raise ValueError(
            f"{size:,} candidates are over the limit of {limits.CANDIDATES:,}. Use a coarser grid."
        )


def _range(first: int, last: int) -> list[str]:
    if last < first:
        raise ValueError(f"the range {first}..{last} is empty. Write {last}..{first}.")
    check_grid_size(last - first + 1)
    return [str(value) for value in range(first, last + 1)]


def _series(kind: str, arguments: str) -> list[float]:
    try:
        first_text, last_text, count_text = arguments.split(",")
        first, last, count = float(first_text), float(last_text), int(count_text)
    except ValueError:
        first = last = math.nan
        count = 0
    if count < 1 or not math.isfinite(last - first):
        raise ValueError(
            f"{kind}() takes a first value, a last and a count, as in {kind}(1,100,5)."
        )
    check_grid_size(count)
    if kind == "log":
        if min(first, last) <= 0:
            raise ValueError("log() needs a first and a last value above 0.")
        first, last = math.log10(first), math.log10(last)
    steps = [first + (last - first) * step / max(count - 1, 1) for step in range(count)]
    return [10**step for step in steps] if kind == "log" else steps
