"""`tui-eval show`."""

import click

from tui_eval._cli import COMMANDS
from tui_eval._cli.options import debug_option, json_option
from tui_eval._cli.output import print_result
from tui_eval._workflow.reopening import load_result


@click.command(help=COMMANDS["show"])
@click.argument("directory", metavar="DIR")
@json_option
@debug_option
def show(directory: str, as_json: bool, debug: bool) -> None:
    print_result(load_result(directory), as_json=as_json)
