"""`read_table`: detects a file's format and calls its reader."""

import re
from dataclasses import replace

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.text import printable
from tui_eval._data.readers.compressed_files import unpacked
from tui_eval._data.readers.csv_files import choose_encoding, read_csv
from tui_eval._data.readers.demos import demo_table
from tui_eval._data.readers.json_files import read_json
from tui_eval._data.readers.source import OnProgress, Source, open_source, unwatched
from tui_eval._data.readers.stata_spss_sas import read_statistics_file, statistics_format
from tui_eval._data.readers.typed_formats import read_arff, read_parquet
from tui_eval._data.readers.workbooks import read_workbook
from tui_eval._data.table import TRAINING, Expected, Table, loose

_QUICKLY_READ_BYTES = 2**20
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ARFF_START = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*+\[?\s*+\{\s*+"(?:[^"\\]|\\.)*+"\s*:')


def read_table(
    source: str, study: Study, expected: Expected = TRAINING, on_progress: OnProgress = unwatched
) -> Table:
    """Reads a path, "-" or "demo:NAME" with the study's reading options."""
    if source.startswith("demo:"):
        return demo_table(source.removeprefix("demo:"), study)
    try:
        opened = open_source(source)
        on_progress = on_progress if opened.size > _QUICKLY_READ_BYTES else unwatched
        on_progress(0)
        opened = unpacked(opened)
        table = _read(opened, study, _with_label_columns(expected, study), on_progress)
    except OSError as error:
        message = f'"{printable(source)}" cannot be read: {error.strerror or error}.'
        raise InputError(message, "data") from None
    return replace(table, reading=(*opened.notes, *table.reading))


def _with_label_columns(expected: Expected, study: Study) -> Expected:
    names = [study.target, study.group, *study.series, *study.categorical, *study.by]
    names += [feature.name for feature in expected.features if feature.levels is not None]
    return replace(expected, label_columns=frozenset(map(loose, filter(None, names))))


def _read(source: Source, study: Study, expected: Expected, on_progress: OnProgress) -> Table:
    """Reads by the format that the content shows, as a pipe has no name and names can mislead."""
    with source.binary() as stream:
        start = stream.read(2**18)
    if start.startswith(_WORKBOOK_SIGNATURES):
        return read_workbook(source, study, expected)
    if start[257:263] in (b"ustar\0", b"ustar ") and b"\0" in start[:257]:
        raise InputError("The file is a tar archive. Unpack it, and name one file.", "data")
    if start.startswith(b"PAR1\x15"):
        return read_parquet(source, study)
    if found := statistics_format(start):
        return read_statistics_file(source, *found, study, expected)
    if _ARFF_START.match(start):
        return read_arff(source, choose_encoding(source, study), study)
    if _JSON_START.match(start):
        return read_json(source, study)
    return read_csv(source, study, expected, on_progress)
