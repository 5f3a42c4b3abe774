"""The reader of JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.readers.column_names import check_width
from tui_eval._data.readers.source import Source, damaged
from tui_eval._data.readers.typed_formats import table_from_frame
from tui_eval._data.table import Table

_VALUE = re.compile(r"\S")


def read_json(source: Source, study: Study) -> Table:
    import pandas as pd

    with source.text(study.encoding or "utf-8-sig") as stream:
        text = stream.read()
    try:
        rows = [dict(_cells(row)) for row in _rows(list(_values(text)))]
    except (ValueError, RecursionError) as error:
        raise damaged("JSON", error) from None
    check_width(len({name for row in rows for name in row}))
    return table_from_frame(pd.DataFrame(rows, dtype=object), study, "JSON")


def _values(text: str) -> Iterator[Any]:
    """The one value of a JSON file, or each line's."""
    decoder, end = json.JSONDecoder(), 0
    while start := _VALUE.search(text, end):
        value, end = decoder.raw_decode(text, start.start())
        yield value


def _rows(values: list[Any]) -> list[dict[str, Any]]:
    rows: Any = values[0] if len(values) == 1 else values
    if isinstance(rows, dict):  # One row, or a wrapper such as {"count": 2, "data": [...]}.
        lists = [value for value in rows.values() if _are_objects(value)]
        is_row = not all(isinstance(cell, dict | list) for cell in rows.values())
        rows = lists[0] if len(lists) == 1 else [rows] if is_row else None
    if not _are_objects(rows):
        raise InputError(
            "The JSON does not hold one object for each row. Save it as a list of them, as "
            'pandas does with orient="records", or as JSON Lines.',
            "data",
        )
    return list(rows)


def _are_objects(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _cells(row: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """An object within a row gives columns such as address.town."""
    for name, value in row.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
