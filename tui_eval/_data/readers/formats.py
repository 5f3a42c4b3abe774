"""`read_table`: detects a file's format and calls its reader."""

import re

from tui_eval._core.errors import InputError
from tui_eval._core.study import Study
from tui_eval._core.text import printable
from tui_eval._data.parsing.decimal_mark import with_decimal_mark
from tui_eval._data.readers.csv_files import choose_encoding, read_csv
from tui_eval._data.readers.demos import demo_table
from tui_eval._data.readers.source import Source, open_source
from tui_eval._data.readers.typed_formats import read_arff, read_parquet
from tui_eval._data.readers.workbooks import read_workbook
from tui_eval._data.table import Table

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)


def read_table(source: str, study: Study) -> Table:
    """Reads a path, "-" or "demo:NAME" with the study's reading options."""
    if source.startswith("demo:"):
        return demo_table(source.removeprefix("demo:"), study)
    try:
        return _read(open_source(source), with_decimal_mark(study))
    except OSError as error:
        message = f'"{printable(source)}" cannot be read: {error.strerror or error}.'
        raise InputError(message, "data") from None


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
    return read_csv(source, study)
