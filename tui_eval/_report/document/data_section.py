"""The report's account of the data: its rows, and a summary of each column."""

import datetime
from collections.abc import Iterator, Sequence

from tui_eval._core.data.summaries import ZERO_WEIGHT, ColumnSummary, DataSummary
from tui_eval._core.support.text import counted
from tui_eval._report import sentences
from tui_eval._report.document.parts import Part, ReportTable
from tui_eval._report.numbers import MISSING, number, percent, trimmed
from tui_eval._report.text_table import TextTable

_MOST_COLUMNS, _MOST_LEVELS = 100, 5
_QUANTILES = ("minimum", "lower_quartile", "median", "upper_quartile", "maximum")
_FIRST_DAY = datetime.date(1970, 1, 1)


def data_parts(data: DataSummary, test_rows: int | None) -> Iterator[Part]:
    yield " ".join(filter(None, [*_on_rows(data), sentences.reading_sentence(data.reading)]))
    if (described := _described(data)) != data.rows:
        yield f"The tables describe all {described:,} rows that have a target."
    if data.weight:
        yield "These tables describe the sample, so they do not use the weights."
    if test_rows is not None:
        yield f"A test file gave {counted(test_rows, 'more row')}, which these tables leave out."
    columns = sorted(data.columns, key=lambda column: column.role != "target")
    if numbers := [column for column in columns if column.median is not None]:
        yield ReportTable("numbers", _numbers_table(numbers, data))
    if categories := [column for column in columns if column.distinct is not None]:
        yield ReportTable("categories", _categories_table(categories, data))
    if data.left_out:
        yield ReportTable("left-out", _left_out_table(data))


def _described(data: DataSummary) -> int:
    """The rows that the columns' summaries count."""
    uncounted = ("no target", ZERO_WEIGHT)
    return data.rows + sum(n for why, n in data.rows_left_out.items() if why not in uncounted)


def _on_rows(data: DataSummary) -> Iterator[str]:
    if lost := sum(data.rows_left_out.values()):
        reasons = ", ".join(f"{n:,} with {why}" for why, n in data.rows_left_out.items() if n)
        yield f"Of {data.rows + lost:,} rows, {data.rows:,} were used. Left out: {reasons}."
    else:
        yield f"All {counted(data.rows, 'row')} were used."
    if data.columns and data.features:
        gaps = sum(column.missing > 0 for column in data.columns if column.role == "feature")
        some = f"{gaps or 'none'} {'has' if gaps < 2 else 'have'}"
        yield f"Of {counted(len(data.features), 'feature')}, {some} missing values."


def _numbers_table(columns: Sequence[ColumnSummary], data: DataSummary) -> TextTable:
    shown = columns[:_MOST_COLUMNS]
    rows = [[_name(c), _gaps(c, data), *_moments(c), *_quantiles(c)] for c in shown]
    header = ["column", "missing", "mean", "SD", "min", "Q1", "median", "Q3", "max"]
    notes = [f"Outlier in {c.name}: {c.outlier}." for c in shown if c.outlier]
    facts = ("role", "kind", "missing", "mean", "sd", *_QUANTILES, "outlier")
    return TextTable(
        "Numeric columns, with their standard deviations and quartiles.",
        header,
        rows,
        footnote=" ".join([*notes, _cut(len(columns))]),
        values=[
            ("column", [c.name for c in columns]),
            *((fact, [getattr(c, fact) for c in columns]) for fact in facts),
        ],
    )


def _moments(column: ColumnSummary) -> list[str]:
    if column.kind == "date":
        return [_day(column.mean), f"{number(column.sd, 3)} days"]
    return [number(column.mean), number(column.sd)]


def _quantiles(column: ColumnSummary) -> list[str]:
    spell = _day if column.kind == "date" else trimmed
    return [spell(getattr(column, name)) for name in _QUANTILES]


def _day(days: float | None) -> str:
    try:
        return MISSING if days is None else str(_FIRST_DAY + datetime.timedelta(days))
    except OverflowError:
        return number(days)


def _categories_table(columns: Sequence[ColumnSummary], data: DataSummary) -> TextTable:
    def commonest(column: ColumnSummary) -> str:
        levels = column.levels[: None if column.role == "target" else _MOST_LEVELS]
        return "; ".join(f"{name}: {n:,} ({percent(n / _described(data))})" for name, n in levels)

    rows = [
        [_name(c), commonest(c), f"{c.distinct:,}", _gaps(c, data)] for c in columns[:_MOST_COLUMNS]
    ]
    long = [(c.name, c.role, c.distinct, c.missing, *each) for c in columns for each in c.levels]
    headings = ("column", "role", "levels", "missing", "level", "rows")
    return TextTable(
        "Categorical columns, with the rows of their commonest levels.",
        ["column", "commonest levels", "levels", "missing"],
        rows,
        names=2,
        footnote=_cut(len(columns)),
        values=[(heading, [row[i] for row in long]) for i, heading in enumerate(headings)],
    )


def _left_out_table(data: DataSummary) -> TextTable:
    gaps = {column.name: _gaps(column, data) for column in data.columns}
    missing = {column.name: column.missing for column in data.columns}
    rows = [[name, reason, gaps.get(name, MISSING)] for name, reason in data.left_out.items()]
    return TextTable(
        "Columns that are not features.",
        ["column", "reason", "missing"],
        rows[:_MOST_COLUMNS],
        names=2,
        footnote=_cut(len(rows)),
        values=[
            ("column", list(data.left_out)),
            ("reason", list(data.left_out.values())),
            ("missing", [missing.get(name) for name in data.left_out]),
        ],
    )


def _name(column: ColumnSummary) -> str:
    return f"{column.name} (target)" if column.role == "target" else column.name


def _gaps(column: ColumnSummary, data: DataSummary) -> str:
    share = percent(column.missing / _described(data))
    return f"{column.missing:,} ({share})" if column.missing else "0"


def _cut(columns: int) -> str:
    return f"The first {_MOST_COLUMNS} of {columns:,} columns." if columns > _MOST_COLUMNS else ""
