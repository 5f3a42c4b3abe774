"""Which character sets a text file's cells apart."""

import re

import clevercsv

from tui_eval._core.errors import InputError
from tui_eval._core.study import Study
from tui_eval._data.table import quoted

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_NAMES = {name[:-1]: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t", "pipe": "|"}
_SAMPLE_CHARACTERS = 8_000
_LONE_NUMBER = re.compile(r"-?\d+(,\d+)?\s*")


def choose_separator(head: list[str], study: Study, declared: str | None) -> str:
    if study.separator is None:
        return declared or _detect(head[max(0, (study.header_row or 0) - 1) :])
    separator = _NAMES.get(study.separator.lower().removesuffix("s"), study.separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(
            f"{quoted(study.separator)} cannot be a separator. Give one character, or one of "
            "comma, semicolon, tab, bar and space.",
            "separator",
        )
    return separator


def _detect(head: list[str]) -> str:
    lines = [line for line in head if line.strip() and not line.startswith("# ")][:60]
    unquoted = [re.sub(r'"[^"]*"', "_", line).strip(" \n") for line in lines]
    common = [mark for mark in ",;\t|" if 2 * sum(mark in line for line in unquoted) > len(lines)]
    if not common:
        widths = [len(line.split()) for line in unquoted]
        is_aligned = widths and min(widths[len(widths) // 2 :]) > 1
        return " " if is_aligned else ";" if any("," in line for line in unquoted[1:]) else ","
    if common == [","] and "," not in unquoted[0]:
        if all(map(_LONE_NUMBER.fullmatch, unquoted[1:])):
            return ";"  # One column of numbers with decimal commas.
        if all(re.fullmatch(r"(-?\d+(,\d+)? +)+-?\d+(,\d+)?", line) for line in unquoted[1:]):
            return " "
    if len(common) == 1:
        return common[0]
    sample = "".join(line[: _SAMPLE_CHARACTERS // 4].rstrip("\n") + "\n" for line in lines)
    dialect = clevercsv.Detector().detect(sample[:_SAMPLE_CHARACTERS], delimiters=common)
    return str(dialect.delimiter) if dialect and dialect.delimiter else common[-1]
