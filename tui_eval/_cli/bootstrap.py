"""`tui-eval bootstrap`."""

from typing import Any

import click

from tui_eval._cli import COMMANDS, options
from tui_eval._cli.catalogue import load_catalogue
from tui_eval._cli.output import print_json
from tui_eval._cli.progress import reading_bar
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.support.text import counted
from tui_eval._data.readers.formats import read_table
from tui_eval._engine.bootstrap_statistic import DEFAULT_SAMPLES, StatisticResult
from tui_eval._report.numbers import level, number, value_text
from tui_eval._report.result_json import estimate_document
from tui_eval._report.sentences import reading_sentence
from tui_eval._report.terminal import paragraph, table_text
from tui_eval._report.text_table import TextTable
from tui_eval._workflow.statistic import bootstrap_columns

_FORMAT = 1


@click.command(help=COMMANDS["bootstrap"])
@click.argument("data")
@click.option(
    "--column", "columns", metavar="COL", multiple=True, required=True, help="Repeats, for pairs."
)
@click.option(
    "--statistic",
    metavar="NAME",
    default="mean",
    help="mean (the default), median, variance, sd, correlation, or a plugin's.",
)
@click.option("--samples", metavar="B", type=int, help=f"Default: {DEFAULT_SAMPLES}.")
@click.option("--splits", metavar="FILE", help="Take the samples from a splits file.")
@options.study_options("bootstrap")
@options.json_option
@options.plugin_option
@options.debug_option
def bootstrap(
    data: str,
    columns: tuple[str, ...],
    statistic: str,
    samples: int | None,
    as_json: bool,
    plugin_files: tuple[str, ...],
    debug: bool,
    **given: Any,
) -> None:
    study = options.study_from(None, given).study
    with reading_bar() as on_reading:
        table = read_table(data, study, on_progress=on_reading)
    found = bootstrap_columns(
        table,
        columns,
        statistic,
        load_catalogue(plugin_files, debug=debug),
        samples=samples,
        seed=study.seed,
        confidence=study.confidence,
        splits_file=study.splits,
    )
    names = [table.column(name).name for name in columns]
    if as_json:
        asked = {"statistic": statistic, "columns": names, "confidence": study.confidence}
        print_json({"format": _FORMAT, **asked, **_document(found, len(table))})
    else:
        subject = f"{statistic} of {' and '.join(names)}"
        click.echo(paragraph(reading_sentence(table.reading)))
        click.echo(_text(found, subject, len(table), study.confidence))


def _document(found: StatisticResult, file_rows: int) -> dict[str, Any]:
    return {
        "rows": found.rows,
        "rows_with_gaps": file_rows - found.rows,
        "samples": len(found.replicates),
        "value": found.value,
        "bias": found.bias,
        "standard_error": found.standard_error,
        "intervals": {name: estimate_document(e) for name, e in found.intervals.items()},
    }


def _text(found: StatisticResult, subject: str, file_rows: int, confidence: float) -> str:
    gaps = f" ({file_rows - found.rows:,} with gaps left out)" if file_rows > found.rows else ""
    spread = found.intervals["percentile"]

    def precisely(value: float | None) -> str:
        """The intervals are here to be compared, so their ends get the digits of the value."""
        return value_text(Estimate(value, spread.low, spread.high))

    summary = (
        f"The {subject} is {precisely(found.value)} in {counted(found.rows, 'row')}{gaps}. "
        f"Over {counted(len(found.replicates), 'bootstrap sample')}, its bias is "
        f"{number(found.bias, 2)} and its standard error {number(found.standard_error, 3)}."
    )
    rows = [[name, precisely(e.low), precisely(e.high)] for name, e in found.intervals.items()]
    notes = " ".join(
        f"No {name} interval: {e.note}." for name, e in found.intervals.items() if e.note
    )
    table = TextTable(f"{level(confidence)} intervals", ["method", "low", "high"], rows, 1, notes)
    return f"{paragraph(summary)}\n\n{table_text(table)}"
