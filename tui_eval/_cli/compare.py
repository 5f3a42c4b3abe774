"""`tui-eval compare`."""

import click

from tui_eval._cli.catalogue import load_catalogue
from tui_eval._cli.options import debug_option, json_option, plugin_option
from tui_eval._cli.output import print_result, say
from tui_eval._workflow.saved_runs.comparing import compare_runs, open_runs
from tui_eval._workflow.saved_runs.scoring import save_files


@click.command()
@click.argument("directories", metavar="DIR DIR...", nargs=-1, required=True)
@json_option
@click.option("--out", metavar="DIR", help="Save the comparison and its report.")
@plugin_option
@debug_option
def compare(
    directories: tuple[str, ...],
    as_json: bool,
    out: str | None,
    plugin_files: tuple[str, ...],
    debug: bool,
) -> None:
    """Did my change help? Set the winners of saved runs side by side.

    The runs must predict the same target on the same rows. Their held-out predictions are compared
    row by row, which shows a gain that their own intervals would hide. Nothing is fitted.
    """
    compared = compare_runs(open_runs(directories), load_catalogue(plugin_files, debug=debug))
    if out is not None:
        save_files(out, compared.files(), plugin_files, say)
    print_result(compared.result, as_json=as_json)
