"""The reader of Stata, SPSS and SAS files, with their value labels."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from tui_eval._core.study import Study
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


def statistics_format(start: bytes) -> tuple[str, str] | None:
    """The program that wrote a file which starts so, and pyreadstat's function for it."""
    return next((found for mark, found in _FORMATS.items() if re.match(mark, start)), None)


def read_statistics_file(
    source: Source, program: str, function: str, study: Study, expected: Expected
) -> Table:
    import pyreadstat

    try:
        with source.binary() as stream:
            frame, facts = getattr(pyreadstat, function)(stream, encoding=study.encoding)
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
    table = table_from_frame(frame, study, expected, program)
    columns = (
        _labelled(table, column, labels.get(name, {}), expected)
        for name, column in zip(frame.columns, table.columns, strict=True)
    )
    return replace(table, columns=tuple(columns))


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
