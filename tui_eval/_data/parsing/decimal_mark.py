"""Decimal point or decimal comma: as the user gave it, or as a file's cells show it.

`numbers.py` then reads each cell with that mark.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import pyarrow as pa

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.parsing.numbers import looks_numeric
from tui_eval._data.table import CellFormat, quoted

_MARKS = {".": ".", "point": ".", "dot": ".", ",": ",", "comma": ","}
_SAMPLE_CELLS = 20_000


def cell_format_of(study: Study, texts: Iterable[str], custom: str | None) -> CellFormat:
    """With the user's decimal mark, else the one that `texts` show, else the `custom` one."""
    options = CellFormat(custom, "custom", study.missing, study.date_order, study.reading_rules)
    if not study.decimal:
        shown = _detect(texts)
        return replace(options, decimal=shown, decimal_from="cells") if shown else options
    if study.decimal.lower() not in _MARKS:
        message = f'The decimal mark is "." or ",", not {quoted(study.decimal)}.'
        raise InputError(message, "decimal")
    return replace(options, decimal=_MARKS[study.decimal.lower()], decimal_from="option")


def _detect(cells: Iterable[str]) -> str | None:
    """The decimal mark that most cells show, if any does: 1,234 and 1.234 show none."""
    texts = pa.array([cell.strip() for cell in islice(cells, _SAMPLE_CELLS)], pa.string())
    point, comma = looks_numeric(texts, "."), looks_numeric(texts, ",")
    points, commas = (point & ~comma).sum(), (comma & ~point).sum()
    return "," if commas > points else "." if points else None
