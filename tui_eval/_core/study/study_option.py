"""How a field of `Study` is declared as an option. Imports nothing heavy."""

import typing
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from enum import Enum
from typing import Any


class Group(Enum):
    """A heading of `--help`."""

    COLUMNS = "Columns"
    """On the app's Data tab. A change builds the dataset again."""
    MODELS = "Models"
    EVALUATION = "Evaluation"
    DIAGNOSTICS = "Diagnostics"
    READING = "Reading the file"
    """On the app's Data tab. A change reads the file again. Every command with data takes these."""


@dataclass(frozen=True, kw_only=True)
class StudyOption:
    """A flag, a key of the study file, an argument of `tui_eval.run` and a field of the app."""

    name: str
    flag: str
    type: type
    """Of one value: `str`, `int`, `float`, or `bool` for a flag that takes none."""
    default: Any
    group: Group
    metavar: str
    help: str
    unset: str
    choices: Mapping[str, str]
    kinds: tuple[str, ...]
    also: tuple[str, ...]

    @property
    def repeats(self) -> bool:
        return isinstance(self.default, tuple)

    @property
    def is_column_list(self) -> bool:
        return self.metavar == "A,B"

    @property
    def names_columns(self) -> bool:
        return self.is_column_list or self.metavar == "COL"

    def is_taken_by(self, command: str) -> bool:
        return command == "run" or command in self.also or self.group is Group.READING


def declare(
    default: object,
    group: Group,
    metavar: str,
    help: str,
    unset: str = "",
    *,
    flag: str | None = None,
    choices: Mapping[str, str] | None = None,
    kinds: tuple[str, ...] = (),
    also: tuple[str, ...] = (),
) -> Any:
    """A field of `Study`. Its annotation gives the type, and a tuple makes the flag repeat.

    metavar: `COL` is a column, `A,B` a list of columns with commas, `CLASS` a class of the target
        and `FILE` a path, which a study file holds relative to itself. The app offers a picker.
    unset: what holds where the option is not given, in a few words.
    flag: where it is not the field's name, as `--model` for `models`.
    choices: the only values allowed, each with its description.
    kinds: the kinds of component that a value names. The app offers those that are installed.
    also: the commands that take it besides `run` and the app.
    """
    texts = {"metavar": metavar, "help": help, "unset": unset, "flag": flag}
    uses = {"group": group, "choices": choices or {}, "kinds": kinds, "also": also}
    return field(default=default, metadata={**texts, **uses})


def declared_options(cls: type) -> dict[str, StudyOption]:
    """By field, in the order of their declaration."""
    options = {}
    for each in fields(cls):
        if each.metadata:
            types = typing.get_args(each.type) or (each.type,)
            flag = each.metadata["flag"] or "--" + each.name.replace("_", "-")
            options[each.name] = StudyOption(
                name=each.name,
                type=next((kind for kind in (bool, int, float) if kind in types), str),
                default=each.default,
                **{**each.metadata, "flag": flag},
            )
    return options
