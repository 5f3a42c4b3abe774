"""The reader of Stata, SPSS and SAS files, with their value labels."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from tui_eval._core.study.study import Study
from tui_eval._core.support.arrays import Floats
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
_PERIODS = {
    r"%-?tm": ("1960-01", 1),
    r"%-?tq": ("1960-01", 3),
    r"%-?th": ("1960-01", 6),
    r"(MO|Q|WK)YR\d": ("1582-10-14T00:00:00", 1),
    r"MONYY|YYQ": ("1960-01-01", 1),
}
"""Formats that pyreadstat leaves as counts: their origin, and their step in its last unit."""
_DURATION = re.compile(r"[DM]?TIME\d|TIME$|HHMM|MMSS")


def statistics_format(start: bytes) -> tuple[str, str] | None:
    """The program that wrote a file which starts so, and pyreadstat's function for it."""
    return next((found for mark, found in _FORMATS.items() if re.match(mark, start)), None)


def read_statistics_file(
    source: Source, program: str, function: str, study: Study, expected: Expected
) -> Table:
    import pyreadstat

    def read(**options: Any) -> Any:
        with source.binary() as stream:
            return getattr(pyreadstat, function)(stream, encoding=study.encoding, **options)

    try:
        frame, facts = read()
        forms = {name: form or "" for name, form in facts.original_variable_types.items()}
        # As times of day, which pyreadstat makes of them, they would lose their days.
        if durations := [name for name, form in forms.items() if _DURATION.match(form)]:
            seconds, _ = read(usecols=durations, disable_datetime_conversion=True)
            frame[durations] = seconds * np.timedelta64(10**6, "us")
        for name, form in forms.items():
            period = next((own for mark, own in _PERIODS.items() if re.match(mark, form)), None)
            if period and frame[name].dtype.kind in "if":
                frame[name] = _first_days(frame[name].to_numpy(), *period)
            # Widened, a Stata float of 1.1 would be spelt 1.100000023841858.
            elif facts.readstat_variable_types[name] == "float" and frame[name].dtype.kind in "if":
                frame[name] = frame[name].astype(np.float32)
        labels = facts.variable_value_labels
        if function == "read_sas7bdat" and (catalog := _sas_catalog(source)):
            formats = pyreadstat.read_sas7bcat(catalog, encoding=study.encoding)[1].value_labels
            labels = {name: formats.get(form, {}) for name, form in facts.variable_to_label.items()}
    except (
        pyreadstat.ReadstatError,
        pyreadstat.PyreadstatError,
        ValueError,
        OverflowError,
    ) as error:
        raise damaged(program, error) from None
    table = table_from_frame(frame, study, program)
    columns = (
        _labelled(table, column, labels.get(name, {}), expected)
        for name, column in zip(frame.columns, table.columns, strict=True)
    )
    return replace(table, columns=tuple(columns))


def _first_days(counts: Floats, start: str, step: int) -> NDArray[np.datetime64]:
    origin = np.datetime64(start)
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
    names = pa.array([by_text.get(text, text) for text in texts], pa.large_string())
    gaps = np.isnan(column.values)
    cells = names.take(pa.array(np.asarray(encoded.indices), mask=gaps))
    present = [texts[code] for code in np.unique(np.asarray(encoded.indices)[~gaps])]
    used = [text for text in present if text in by_text]
    trained = expected.by_name.get(loose(column.name))
    is_category = trained.levels is not None if trained else len(used) == len(present)
    if is_category or column.kind == "text":
        return text_column(column.name, cells, table.cell_format.missing)
    shown = ", ".join(f"{text} ({quoted(by_text[text])})" for text in used[:3])
    notes = (f"the labelled values {shown} stay numbers",) if used else ()
    missing = [float(t) for t in used if by_text[t] in table.cell_format.missing]
    values = np.where(np.isin(column.values, missing), np.nan, column.values)
    return replace(column, values=values, cells=cells, notes=notes)
