"""The reader of Stata, SPSS and SAS files, with their value labels."""

import codecs
import io
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tui_eval._core.study.study import Study
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.errors import InputError
from tui_eval._data.parsing.column_types import text_column
from tui_eval._data.readers.source import Source, damaged
from tui_eval._data.readers.typed_formats import table_from_frame
from tui_eval._data.table import Column, Expected, Table, loose, quoted

_FORMATS = {
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": ("Stata", "read_dta"),
    rb"\$FL[23]@\(#\)": ("SPSS", "read_sav"),
    rb"\x00{12}\xc2\xea\x81\x60": ("SAS", "read_sas7bdat"),
    rb"HEADER RECORD\*{7}LIB": ("SAS", "read_xport"),
}
_STATA_WEEKS = 52
_PERIODS = {
    r"%-?tm": ("1960-01", 1),
    r"%-?tq": ("1960-01", 3),
    r"%-?th": ("1960-01", 6),
    r"(MO|Q|WK)YR\d": ("1582-10-14T00:00:00", 1),
    r"MONYY|YYQ": ("1960-01-01", 1),
}
"""Formats that pyreadstat leaves as counts: their origin, and their step in its last unit."""
_OTHER_DATES = {
    r"%-?t?d": ("1960-01-01", 1),
    r"%-?t[cC]": ("1960-01-01T00:00:00.000", 1),
    r"%-?tw": ("1960", 1),
    r"(NLDATM[A-Z]*|[BE]8601(DN|DZ|DX|LX)|DT(MONYY|YEAR|YYQC|WKDATX)|EURDFDT)\d*\.?\d*$": (
        "1960-01-01T00:00:00",
        1,
    ),
    r"(WORDDAT[EX]|YYMON|(YYMM|MMYY|YYMMDD)[BCDNPS]?|NLDATE[A-Z]*|EURDF(DD|DE|MY|WDX|WKX)|JULIAN"
    r"|MINGUO|NENGO|WEEK[UVW])\d*\.?$": ("1960-01-01", 1),
}
"""Likewise, the dates that it does not know by their format."""
_DURATION = re.compile(r"[DM]?TIME\d|TIME$|HHMM|MMSS")


def statistics_format(start: bytes) -> tuple[str, str] | None:
    """The program that wrote a file which starts so, and pyreadstat's function for it."""
    return next((found for mark, found in _FORMATS.items() if re.match(mark, start)), None)


def read_statistics_file(
    source: Source, program: str, function: str, study: Study, expected: Expected
) -> Table:
    import pyreadstat

    encoding = study.encoding and _iconv_name(study.encoding)
    counted = _PERIODS | _OTHER_DATES if study.reading_rules.stored_formats else _PERIODS

    def read(**options: Any) -> Any:
        with source.binary() as stream:
            return getattr(pyreadstat, function)(stream, encoding=encoding, **options)

    try:
        frame, facts = read()
        if function == "read_xport":
            _check_whole(source, len(frame) * sum(facts.variable_storage_width.values()))
        forms = {name: form or "" for name, form in facts.original_variable_types.items()}
        # As times of day, which pyreadstat makes of them, they would lose their days.
        if durations := [name for name, form in forms.items() if _DURATION.match(form)]:
            seconds, _ = read(usecols=durations, disable_datetime_conversion=True)
            frame[durations] = seconds * np.timedelta64(10**6, "us")
        for name, form in forms.items():
            period = next((own for mark, own in counted.items() if re.match(mark, form)), None)
            if period and frame[name].dtype.kind in "if":
                frame[name] = _first_days(frame[name].to_numpy(), *period)
            # Widened, a Stata float of 1.1 would be spelt 1.100000023841858.
            elif facts.readstat_variable_types[name] == "float" and frame[name].dtype.kind in "if":
                frame[name] = frame[name].astype(np.float32)
        labels = facts.variable_value_labels
        if function == "read_sas7bdat" and (catalog := _sas_catalog(source)):
            formats = pyreadstat.read_sas7bcat(catalog, encoding=encoding)[1].value_labels
            labels = {name: formats.get(form, {}) for name, form in facts.variable_to_label.items()}
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        ValueError,
        OverflowError,
    ) as error:
        if re.search("encoding|character set", str(error)):
            message = f"The file is not {study.encoding or 'UTF-8'} text. Pass its --encoding."
            raise InputError(message, "encoding") from None
        raise damaged(program, error) from None
    table = table_from_frame(frame, study, program)
    columns = (
        _labelled(table, column, labels.get(name, {}), expected)
        for name, column in zip(frame.columns, table.columns, strict=True)
    )
    return replace(table, columns=tuple(columns))


def _iconv_name(encoding: str) -> str:
    """pyreadstat takes those, which lack Python's latin-1 and utf_8."""
    with suppress(LookupError):
        encoding = codecs.lookup(encoding).name
    return (
        encoding.replace("iso8859", "iso-8859").replace("mac-roman", "macintosh").replace("_", "-")
    )


def _check_whole(source: Source, data_bytes: int) -> None:
    """A transport file states no number of rows. Blanks fill its last record of 80 bytes."""
    with source.binary() as stream:
        while (record := stream.read(80)) and not record.startswith(b"HEADER RECORD*******OBS"):
            pass
        stream.seek(data_bytes, io.SEEK_CUR)
        rest = stream.read().lstrip(b" ")
    if source.size % 80 or (rest and not rest.startswith(b"HEADER RECORD")):
        raise ValueError("it ends too soon")


def _first_days(counts: Floats, start: str, step: int) -> NDArray[np.datetime64]:
    origin = np.datetime64(start)
    if origin.dtype == "M8[Y]":  # Stata's weeks start anew on each 1 January.
        years, weeks = np.divmod(counts, _STATA_WEEKS)
        return np.asarray(origin + years.astype("m8[Y]") + (7 * weeks).astype("m8[D]"), "M8[s]")
    steps = (step * counts).astype(f"m8[{np.datetime_data(origin.dtype)[0]}]")
    return np.asarray(origin + steps, "M8[s]")


def _sas_catalog(source: Source) -> Path | None:
    """SAS keeps value labels in a file of their own."""
    if not isinstance(path := source.content, Path):
        return None
    beside = (path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat"))
    return next(filter(Path.is_file, beside), None)


def _labelled(table: Table, column: Column, labels: dict[Any, str], expected: Expected) -> Column:
    """A category, unless only some values have labels, as the two ends of a scale often do."""
    if not labels:
        return column
    encoded = table.cells(column).dictionary_encode()
    texts = encoded.dictionary.to_pylist()
    by_text = {str(code).removesuffix(".0"): label for code, label in labels.items()}
    shown_as = by_text
    if table.cell_format.rules.stored_formats:
        shown_as = _told_apart(by_text, table.cell_format.missing)
    names = pa.array([shown_as.get(text, text) for text in texts], pa.large_string())
    gaps = np.isnan(column.values)
    cells = names.take(pa.array(np.asarray(encoded.indices), mask=gaps))
    present = [texts[code] for code in np.unique(np.asarray(encoded.indices)[~gaps])]
    used = [text for text in present if text in by_text]
    missing, numbers = table.cell_format.missing, None
    if column.kind != "text":
        are_missing = np.isin(column.values, [float(t) for t in used if by_text[t] in missing])
        numbers = replace(column, values=np.where(are_missing, np.nan, column.values), cells=cells)
    trained = expected.by_name.get(loose(column.name))
    is_category = trained.levels is not None if trained else len(used) == len(present)
    if is_category or column.kind == "text":
        return replace(text_column(column.name, cells, missing), as_numbers=numbers)
    shown = ", ".join(f"{text} ({quoted(by_text[text])})" for text in used[:3])
    notes = (f"the labelled values {shown} stay numbers",) if used else ()
    return replace(numbers or column, notes=notes)


def _told_apart(labels: dict[str, str], missing: tuple[str, ...]) -> dict[str, str]:
    """Codes that share a label stay apart, as "other (8)" and "other (9)"."""
    counts = Counter(map(loose, labels.values()))
    return {
        code: f"{label} ({code})" if counts[loose(label)] > 1 and label not in missing else label
        for code, label in labels.items()
    }
