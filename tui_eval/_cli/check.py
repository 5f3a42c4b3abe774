"""`tui-eval check`."""

import sys
from typing import Any

import click

from tui_eval._cli.catalogue import load_catalogue
from tui_eval._cli.options import (
    debug_option,
    json_option,
    plugin_option,
    study_from,
    study_options,
    trust_option,
)
from tui_eval._cli.output import print_blocks, print_json, say, warn
from tui_eval._cli.progress import reading_bar
from tui_eval._workflow.predicting import load_winner, read_new_rows
from tui_eval._workflow.saved_runs.checking import check_winner
from tui_eval._workflow.saved_runs.saved_run import SavedRun
from tui_eval._workflow.saved_runs.scoring import save_files

_DOES_NOT_HOLD = 3


@click.command()
@click.argument("directory", metavar="DIR")
@click.argument("data")
@json_option
@click.option("--out", metavar="DIR", help="Save what was found, with a report.")
@click.option("--strict", is_flag=True, help="Exit with 3 if the error or a column has moved.")
@study_options("check")
@plugin_option
@trust_option
@debug_option
@click.pass_context
def check(
    context: click.Context,
    /,
    directory: str,
    data: str,
    as_json: bool,
    out: str | None,
    strict: bool,
    plugin_files: tuple[str, ...],
    trust: bool,
    debug: bool,
    **reading: Any,
) -> None:
    """Does the winner saved in DIR still hold on the rows of DATA?

    It names the columns that have moved since the training data. If DATA has the target, it also
    sets the error beside the saved estimate.
    """
    catalogue, study = load_catalogue(plugin_files, debug=debug), SavedRun.open(directory).study
    model = load_winner(directory, warn, trust=trust)
    with reading_bar() as on_reading:
        table = read_new_rows(model, data, study_from(None, reading).study, on_reading)
    checked = check_winner(model, study, table, catalogue)
    if out is not None:
        save_files(out, checked.files(), [data, *plugin_files], say)
    if as_json:
        print_json(checked.document())
    else:
        print_blocks(checked.outline())
    if strict and not checked.holds:
        sys.stdout.flush()
        context.exit(_DOES_NOT_HOLD)
