"""Reading a table from a file, standard input, a demo or a data frame."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from tui_eval._core.errors import InputError
from tui_eval._core.study import Study
from tui_eval._core.text import printable
from tui_eval._data.delimited import choose_encoding, read_delimited
from tui_eval._data.demos import demo_table
from tui_eval._data.source import Source, open_source
from tui_eval._data.table import Table, quoted
from tui_eval._data.typed import read_arff, read_frame, read_parquet
from tui_eval._data.workbook import read_workbook

if TYPE_CHECKING:
    import pandas as pd

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_DECIMALS = {".": ".", "point": ".", "dot": ".", ",": ",", "comma": ","}


def read_table(source: str, study: Study) -> Table:
    """Reads a path, "-" or "demo:NAME" with the study's reading options."""
    if source.startswith("demo:"):
        return demo_table(source.removeprefix("demo:"), study)
    try:
        return _read(open_source(source), _with_decimal_mark(study))
    except OSError as error:
        message = f'"{printable(source)}" cannot be read: {error.strerror or error}.'
        raise InputError(message, "data") from None


def table_from_frame(frame: pd.DataFrame, study: Study) -> Table:
    return read_frame(frame, _with_decimal_mark(study))


def _read(source: Source, study: Study) -> Table:
    """The content tells the format, as a pipe has no name and exports often have a wrong one."""
    with source.binary() as stream:
        start = stream.read(2**18)
    if start.startswith(_WORKBOOK_SIGNATURES):
        return read_workbook(source, study)
    if start.startswith(b"PAR1\x15"):
        return read_parquet(source, study)
    if _ARFF_START.match(start):
        return read_arff(source, choose_encoding(source, study), study)
    return read_delimited(source, study)


def _with_decimal_mark(study: Study) -> Study:
    if study.decimal is None:
        return study
    if study.decimal.lower() not in _DECIMALS:
        message = f'The decimal mark is "." or ",", not {quoted(study.decimal)}.'
        raise InputError(message, "decimal")
    return replace(study, decimal=_DECIMALS[study.decimal.lower()])
