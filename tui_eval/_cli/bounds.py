"""`tui-eval bounds`."""

from typing import Any

import click

from tui_eval._cli import COMMANDS
from tui_eval._cli.options import debug_option, json_option
from tui_eval._cli.output import print_json
from tui_eval._core.scores.bounds import hoeffding_margin, rows_needed, vc_margin
from tui_eval._core.study.study import Study
from tui_eval._core.support.text import counted
from tui_eval._report.numbers import level, number
from tui_eval._report.terminal import paragraph

_FORMAT = 1


@click.command(help=COMMANDS["bounds"])
@click.option("--rows", metavar="N", type=int, help="The number of independent rows.")
@click.option("--margin", metavar="E", type=float, help="The margin wanted, such as 0.015.")
@click.option("--vc-dimension", metavar="D", type=int, help="Of the family. Needs --rows.")
@click.option("--confidence", metavar="C", default=Study.confidence, help="Default: 0.95.")
@json_option
@debug_option
def bounds(
    rows: int | None,
    margin: float | None,
    vc_dimension: int | None,
    confidence: float,
    as_json: bool,
    debug: bool,
) -> None:
    if rows is None and vc_dimension is not None:
        raise click.UsageError("--vc-dimension needs --rows.")
    if rows is None and margin is None:
        raise click.UsageError("Give --rows, --margin or both.")
    found: dict[str, Any] = {}
    said = [f"With {level(confidence)} confidence, whatever the data:"]
    if rows is not None:
        found["hoeffding_margin"] = reach = hoeffding_margin(rows, confidence)
        said.append(
            f"An error rate on {counted(rows, 'test row')} is within {number(reach)} of the true "
            f"one (Hoeffding).{_if_vacuous(reach)}"
        )
    if margin is not None:
        found["rows_needed"] = needed = rows_needed(margin, confidence)
        said.append(f"A margin of {margin:g} takes {counted(needed, 'test row')} (Hoeffding).")
    if rows is not None and vc_dimension is not None:
        found["vc_margin"] = reach = vc_margin(rows, vc_dimension, confidence)
        said.append(
            f"At VC dimension {vc_dimension:,}, the true error is at most {number(reach)} above "
            f"the error on {counted(rows, 'training row')}.{_if_vacuous(reach)}"
        )
    if as_json:
        print_json({"format": _FORMAT, "confidence": confidence, **found})
    else:
        click.echo("\n".join(map(paragraph, said)))


def _if_vacuous(margin: float) -> str:
    return " That is vacuous, as no rate exceeds 1: more rows are needed." if margin >= 1 else ""
