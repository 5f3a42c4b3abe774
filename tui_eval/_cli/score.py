"""`tui-eval score`."""

from typing import Any

import click

from tui_eval._cli.options import (
    GroupedCommand,
    debug_option,
    json_option,
    plugin_option,
    study_options,
    trust_option,
)
from tui_eval._cli.run import run


@click.command(cls=GroupedCommand)
@click.argument("source", metavar="DATA|STUDY.toml")
@json_option
@click.option("--out", metavar="DIR", help="Save the result, its report and its study.")
@study_options("score")
@plugin_option
@trust_option
@debug_option
@click.pass_context
def score(context: click.Context, /, **options: Any) -> None:
    """Judge predictions that were made elsewhere. Nothing is fitted.

    DATA holds the target, and each column that --prediction names. For two classes, a column holds
    labels, probabilities of the positive class, or other numbers that only rank. For more, it
    holds labels, or --prediction p names the columns p(CLASS) that predict writes.
    """
    context.invoke(run, **options, score_only=True, jobs=1)
