"""`tui-eval predict`."""

import sys
from typing import Any

import click

from tui_eval._cli.catalogue import load_catalogue
from tui_eval._cli.options import (
    debug_option,
    plugin_option,
    study_from,
    study_options,
    trust_option,
)
from tui_eval._cli.output import say, warn
from tui_eval._cli.progress import reading_bar
from tui_eval._report.sentences import reading_sentence, warning_sentence
from tui_eval._report.spreadsheet import csv_pieces
from tui_eval._workflow import predicting
from tui_eval._workflow.command_line import split_names
from tui_eval._workflow.prepare import whole_names


@click.command()
@click.argument("directory", metavar="DIR")
@click.argument("data", required=False)
@click.option("--keep", metavar="COL", multiple=True, help="Copy this column too. Repeats.")
@click.option("--output", metavar="FILE", default="-", help="Default: standard output.")
@click.option(
    "--coverage",
    metavar="P",
    type=float,
    help="For a numeric target, add low and high, to hold this share of truths, such as 0.9.",
)
@study_options("predict")
@plugin_option
@trust_option
@debug_option
def predict(
    directory: str,
    data: str | None,
    keep: tuple[str, ...],
    output: str,
    coverage: float | None,
    plugin_files: tuple[str, ...],
    trust: bool,
    debug: bool,
    **reading: Any,
) -> None:
    """Apply the winner saved in DIR to the rows of DATA, and write CSV.

    A forecast needs no DATA, unless it has known columns. DATA may also hold newer history.
    """
    if plugin_files:
        load_catalogue(plugin_files, debug=debug)
    model = predicting.load_winner(directory, warn, trust=trust)
    table, kept = None, split_names(keep)
    if data is not None:
        with reading_bar() as on_reading:
            table = predicting.read_new_rows(
                model, data, study_from(None, reading).study, on_reading
            )
        kept = whole_names(kept, table)
    predicted = predicting.predict_table(model, table, kept, coverage)
    if output != "-":
        inputs = [*filter(None, [data]), *plugin_files, *predicting.training_files(directory)]
        predicting.write_predictions(predicted, output, inputs)
    elif sys.stdout.isatty():
        sys.stdout.writelines(csv_pieces(predicted.columns, for_terminal=True))
    else:
        # A file or a program gets UTF-8, whatever the locale.
        sys.stdout.buffer.writelines(piece.encode() for piece in csv_pieces(predicted.columns))
    # After the rows, which would otherwise scroll the warnings away.
    sys.stdout.flush()
    if table is not None:
        say(reading_sentence(table.reading))
    for notice in predicted.warnings:
        say(warning_sentence(notice))
