"""The readers of formats that declare their types: Parquet, ARFF and data frames."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from tui_eval._core.data.dataset import Notation
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.parsing.categories import with_categories
from tui_eval._data.parsing.column_types import not_a, text_column, typed_column
from tui_eval._data.parsing.decimal_mark import cell_format_of
from tui_eval._data.parsing.durations import HOURS_FIRST
from tui_eval._data.parsing.numbers import without_missing
from tui_eval._data.readers.column_names import ROW_NAMES, check_width, unique_names
from tui_eval._data.readers.source import Source, damaged
from tui_eval._data.table import CellFormat, Column, Table

if TYPE_CHECKING:
    import pandas as pd

_ARFF_TYPE = re.compile(
    r"""^[ \t]*@attribute\s+('[^']*'|"[^"]*"|\S+)\s+(?:(date|integer|real|numeric)\b(.*))?""",
    re.IGNORECASE | re.MULTILINE,
)
_ARFF_WEIGHT = re.compile(r",\s*\{[\d.]+\}\s*$", re.MULTILINE)


def read_parquet(source: Source, study: Study) -> Table:
    import pyarrow.parquet

    try:
        with source.binary() as stream:
            file = pyarrow.parquet.ParquetFile(stream)
            check_width(len(file.schema_arrow))
            table = file.read(use_threads=False)
        arrays = _as_pandas_had_them(table) if study.reading_rules.stored_formats else table.columns
    except (pa.ArrowException, OSError, ValueError, KeyError) as error:
        raise damaged("Parquet", error) from None
    names = [ROW_NAMES if name == "__index_level_0__" else name for name in table.column_names]
    return table_from_arrays(names, arrays, study, "Parquet")


def _as_pandas_had_them(table: pa.Table) -> list[pa.Array]:
    """Parquet stores a category of numbers, and a period, as plain numbers."""
    described = (table.schema.pandas_metadata or {}).get("columns", ())
    declared = {column.get("field_name"): column for column in described}
    arrays = []
    for name, array in zip(table.column_names, table.columns, strict=True):
        if declared.get(name, {}).get("pandas_type") == "categorical":
            array = array.dictionary_encode()
        elif (kind := str(declared.get(name, {}).get("numpy_type"))).startswith("period["):
            array = _periods(array, kind)
        arrays.append(array)
    return arrays


def _periods(ordinals: pa.ChunkedArray, kind: str) -> pa.Array:
    import pandas as pd

    counts = ordinals.cast(pa.int64()).fill_null(pd.NaT.value).to_numpy()
    return _array(pd.Series(pd.arrays.PeriodArray(counts, dtype=pd.PeriodDtype(kind))))


def read_arff(source: Source, encoding: str, study: Study) -> Table:
    import arff

    orders, follows_types = {}, study.reading_rules.declared_types

    def declaration(match: re.Match[str]) -> str:
        """The library knows no dates, tabs or ranges here, and truncates an integer's values."""
        name, kind = match[1], (match[2] or "").lower()
        if kind == "date":
            orders[name.strip("'\"")] = "".join(
                dict.fromkeys(re.findall("[dMy]", match[3]))
            ).lower()
        read_as = {"date": "string", "integer": "numeric" if follows_types else "integer"}
        return f"@attribute {name} {read_as.get(kind, kind)}"

    with source.text(encoding) as stream:
        text = _ARFF_TYPE.sub(
            declaration, re.sub(r"(?i)(@relation)\t", r"\1 ", stream.read(), count=1)
        )
    if _ARFF_WEIGHT.search(text):
        raise InputError("The rows have weights, which cannot be used. Remove them.", "data")
    try:
        content = arff.loads(text)
    except (arff.ArffException, ValueError) as error:
        raise damaged("ARFF", error) from None
    arrays = []
    for position, (_, kind) in enumerate(content["attributes"]):
        array = pa.array([row[position] for row in content["data"]])
        arrays.append(array.dictionary_encode() if isinstance(kind, list) else array)
    if len(declared := set(orders.values()) & {"dmy", "mdy"}) == 1 and follows_types:
        study = replace(study, date_order=study.date_order or declared.pop())
    return table_from_arrays([name for name, _ in content["attributes"]], arrays, study, "ARFF")


def table_from_frame(
    frame: pd.DataFrame, study: Study, origin: str = "data frame", categories: Collection[str] = ()
) -> Table:
    """The texts of `categories` are known to be labels, which spares trying each other type."""
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in frame.columns]
    arrays = [_array(series) for _, series in frame.items()]
    for place, (name, array) in enumerate(zip(names, arrays, strict=True)):
        if name in categories and array.type in (pa.string(), pa.large_string()):
            arrays[place] = array.dictionary_encode()
    return table_from_arrays(names, arrays, study, origin)


def _array(series: pd.Series[Any]) -> pa.Array:
    if series.dtype == "category":
        series = series.cat.rename_categories(str)
    try:
        array = pa.array(series, from_pandas=True)
        if not isinstance(array.type, pa.BaseExtensionType):
            return array
    except (pa.ArrowException, TypeError, OverflowError):
        pass
    # Mixed objects, periods and the like are read from their text, as a file's would be.
    cells = zip(series, series.isna(), strict=True)
    return pa.array([None if is_gap else str(cell) for cell, is_gap in cells], pa.string())


def table_from_arrays(
    header: list[str], arrays: Sequence[pa.Array], study: Study, origin: str
) -> Table:
    check_width(len(header))
    if not arrays or not len(arrays[0]):
        raise InputError("The table has no rows of data.", "data")
    names, renamed = unique_names(header)
    cell_format = cell_format_of(study, (), ".")
    table = Table(
        columns=tuple(
            _column(n, array, cell_format) for n, array in zip(names, arrays, strict=True)
        ),
        lines=np.arange(1, len(arrays[0]) + 1),
        line_word="row",
        cell_format=cell_format,
        reading=(origin, *renamed),
    )
    return with_categories(table)


def _column(name: str, array: pa.Array, cell_format: CellFormat) -> Column:
    if isinstance(array, pa.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    kind, types = array.type, pa.types
    if types.is_duration(kind):
        seconds = np.asarray(array) / np.timedelta64(1, "s")
        column = _column(name, pa.array(seconds, from_pandas=True), cell_format)
        return replace(column, notation=Notation(HOURS_FIRST), notes=("durations are in seconds",))
    if types.is_integer(kind) or types.is_floating(kind) or types.is_decimal(kind):
        values = np.asarray(array.cast(pa.float64(), safe=False), dtype=np.float64)
        problem, infinite = None, np.isinf(values)
        if infinite.any():
            unexcused = infinite & ~np.isin(values.astype(str), cell_format.missing)
            row = int(np.argmax(unexcused))
            problem = not_a("number", row, str(values[row])) if unexcused[row] else None
            values = np.where(infinite, np.nan, values)
        # A float32's -99.9 is not a float64's.
        is_short = types.is_floating(kind) and cell_format.rules.declared_types
        stored_as = kind.to_pandas_dtype() if is_short else float
        with np.errstate(over="ignore"):
            values = without_missing(values, cell_format.missing, stored_as)
        return Column(name=name, kind="number", values=values, cells=array, problem=problem)
    try:
        cells = array.cast(pa.large_string())
    except pa.ArrowException:
        texts = [None if cell is None else str(cell) for cell in array.to_pylist()]
        cells = pa.array(texts, pa.large_string())
    if types.is_dictionary(kind):
        return text_column(name, cells, cell_format.missing)
    if types.is_boolean(kind):  # Spelled as Python spells them.
        cells = pa.array(["False", "True"], pa.large_string()).take(array.cast(pa.int8()))
    return typed_column(name, cells, cell_format)
