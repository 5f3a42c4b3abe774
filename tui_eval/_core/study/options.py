"""A component's options, from which specs, validation, forms and help all derive."""

from __future__ import annotations

import dataclasses
import math
import operator
import types
import typing
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeAlias, TypeVar

from tui_eval._core.support.errors import suggest

Value: TypeAlias = int | float | str | bool | None
ColumnKind: TypeAlias = Literal["numbers", "labels"]
_T = TypeVar("_T")
_KEY = "tui_eval"
_HOLDS = {
    "at least": operator.ge,
    "above": operator.gt,
    "at most": operator.le,
    "below": operator.lt,
}


def option(
    default: _T,
    *,
    help: str,
    minimum: float | None = None,
    above: float | None = None,
    maximum: float | None = None,
    below: float | None = None,
    grid: str | None = None,
    simpler: Literal["lower", "higher"] | None = None,
    column: ColumnKind | None = None,
) -> _T:
    """Declares a dataclass field as an option: an int, float, bool, str or Literal, or None too.

    `minimum` and `maximum` are allowed values; `above` and `below` are not. Infinity is allowed
    only by `maximum=math.inf`. `grid` holds the values to try by default, as a spec writes them.
    `simpler` says which way a model gets simpler. With `column`, a `str` option of an evaluator or
    a metric names a column of the file, whose numbers or labels then come with the rows.
    """
    if not isinstance(grid, str | None):
        raise TypeError(f'grid is text, as in grid="1,2,5" or grid="1..20", not {grid!r}')
    if simpler not in ("lower", "higher", None):
        raise ValueError(f'simpler is "lower" or "higher", not {simpler!r}')
    if column not in ("numbers", "labels", None):
        raise ValueError(f'column is "numbers" or "labels", not {column!r}')
    declared = {
        "help": help,
        "minimum": minimum,
        "above": above,
        "maximum": maximum,
        "below": below,
        "grid": grid,
        "simpler": simpler,
        "column": column,
    }
    return dataclasses.field(default=default, metadata={_KEY: declared})


@dataclass(frozen=True, kw_only=True)
class Option:
    field: str
    type: type
    default: Value
    optional: bool
    choices: tuple[str, ...]
    help: str = ""
    minimum: float | None = None
    above: float | None = None
    maximum: float | None = None
    below: float | None = None
    grid: str | None = None
    simpler: Literal["lower", "higher"] | None = None
    column: ColumnKind | None = None

    @property
    def name(self) -> str:
        """As a spec writes it."""
        return self.field.replace("_", "-")

    @property
    def limits(self) -> dict[str, float]:
        """The limits that are set, keyed by the words that state them, such as "at least"."""
        every = zip(_HOLDS, (self.minimum, self.above, self.maximum, self.below), strict=True)
        return {words: bound for words, bound in every if bound is not None}

    def convert(self, text: str) -> Value:
        """The value that `text` spells. Raises `ValueError` with the reason."""
        word = text.casefold()
        if self.optional and word == "none":
            return None
        if self.choices:
            return self._choose(text, self.choices)
        if self.type is bool:
            return self._choose(text, ("true", "false")) == "true"
        if self.type is str:
            return text
        return self._number(text)

    def _choose(self, text: str, choices: tuple[str, ...]) -> str:
        for choice in choices:
            if choice.casefold() == text.casefold():
                return choice
        raise ValueError(f'{self.name} cannot be "{text}". {suggest(text, choices)}')

    def _number(self, text: str) -> int | float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if math.isnan(number) or (math.isinf(number) and number != self.maximum):
            raise ValueError(f'{self.name} must be a finite number, not "{text}".')
        if self.type is int and not number.is_integer():
            raise ValueError(f"{self.name} must be a whole number, not {text}.")
        for words, bound in self.limits.items():
            if not _HOLDS[words](number, bound):
                raise ValueError(f"{self.name} must be {words} {bound:,.12g}, not {text}.")
        return int(number) if self.type is int else number


@cache
def options_of(component: type) -> tuple[Option, ...]:
    """The fields that were declared with `option`."""
    hints = typing.get_type_hints(component)
    return tuple(
        _describe(field, hints[field.name])
        for field in dataclasses.fields(component)
        if _KEY in field.metadata
    )


def columns_named(component: Any) -> dict[str, ColumnKind]:
    """The columns that an instance's options name, each with how it is read."""
    cls: Any = type(component)
    options = options_of(cls) if dataclasses.is_dataclass(component) else ()
    named = ((getattr(component, each.field), each.column) for each in options)
    return {name: kind for name, kind in named if name and kind}


def _describe(field: dataclasses.Field[Any], hint: Any) -> Option:
    is_union = typing.get_origin(hint) in (typing.Union, types.UnionType)
    members = typing.get_args(hint) if is_union else (hint,)
    kind, *others = (member for member in members if member is not type(None))
    choices = typing.get_args(kind) if typing.get_origin(kind) is Literal else ()
    if choices and all(isinstance(choice, str) for choice in choices):
        kind = str
    if others or kind not in (int, float, bool, str):
        raise TypeError(
            f'the option "{field.name}" must be annotated as int, float, bool, str or a Literal '
            "of strings, with or without None"
        )
    if field.metadata[_KEY]["column"] and (kind is not str or choices):
        raise TypeError(f'the option "{field.name}" names a column, so it must be a str')
    default: Any = field.default
    return Option(
        field=field.name,
        type=kind,
        default=float(default) if kind is float and default is not None else default,
        optional=len(members) > 1,
        choices=choices,
        **field.metadata[_KEY],
    )


def json_value(value: Value) -> Value:
    """JSON has no infinity, so that is spelt out."""
    return spell(value) if isinstance(value, float) and not math.isfinite(value) else value


def spell(value: Value, digits: int | None = None) -> str:
    """A value as a spec writes it: exactly, or to so many significant digits."""
    if isinstance(value, float):
        return f"{value:.{digits}g}" if digits else repr(value).removesuffix(".0")
    return str(value).lower() if isinstance(value, bool | None) else str(value)
