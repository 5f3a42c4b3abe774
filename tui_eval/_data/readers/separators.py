"""Detecting a text file's separator."""

import re
from collections import Counter

import pyarrow as pa

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.parsing.numbers import is_gap_word, looks_numeric
from tui_eval._data.table import Expected, loose, quoted

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
_NAMES = {name[:-1]: mark for mark, name in SEPARATORS.items()} | {"\\t": "\t", "pipe": "|"}
_QUOTED = re.compile(r"""(?:"[^"]*")|(?<![^\s,;|])'[^']*'(?![^\s,;|])""")
_NO_MARK = "\x1f"
_DECIMAL_COMMA = re.compile(r"(?<![\d,])\d+,\d+(?![\d,])")


def choose_separator(
    head: list[str], study: Study, declared: str | None, expected: Expected
) -> str:
    if study.separator is None:
        if head and [*expected.by_name] == [loose(head[0])] and "\t" not in head[0]:
            # The model's one column, whose labels may hold spaces, and whose text any mark.
            return declared or (_NO_MARK if expected.features[0].words else ";")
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
    """The mark that most lines hold equally often. Titles and decimal commas must not count."""
    lines = [_QUOTED.sub("_", line).strip(" \n") for line in head]
    lines = [line for line in lines if line and not line.startswith("# ")]
    if not lines or _is_one_column(lines):
        return ";"
    later = lines[len(lines) // 2 :]
    marks = [m for m in "\t;|," if _most([m in x for x in lines]) or _most([m in x for x in later])]
    is_spaced = _most([len(line.split()) > 1 for line in later])
    if marks == ["\t"] and _most([bool(re.search(r"\d {2,}-?\d", line)) for line in later]):
        return " "
    if marks == [","] and is_spaced and not any("," in _DECIMAL_COMMA.sub("", x) for x in lines):
        return " "
    if len(marks) > 1:
        lines = [_DECIMAL_COMMA.sub("", line) for line in lines]
        return max(marks, key=lambda mark: _steadiness(mark, lines))
    return marks[0] if marks else " " if is_spaced else ","


def _most(truths: list[bool]) -> bool:
    return 2 * sum(truths) > len(truths)


def _steadiness(mark: str, lines: list[str]) -> int:
    return max(Counter(line.count(mark) for line in lines if mark in line).values(), default=0)


def _is_one_column(lines: list[str]) -> bool:
    """One name above cells such as 1,5 or 1 234 or 2024-01-31 09:00, which seem to be two."""
    if re.search(r"[\t;|,]", lines[0]) or len(lines) < 2:
        return False
    cells = pa.array(lines[1:])
    are_numbers = looks_numeric(cells, ".") | looks_numeric(cells, ",") | is_gap_word(cells)
    are_times = all(re.fullmatch(r"[-/.\d]+ [:\d]+:\d\d", line) for line in lines[1:])
    return bool(are_numbers.all()) or (are_times and " " not in lines[0])
