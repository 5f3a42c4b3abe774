"""`tui-eval` with no command: the app. Nothing heavy is imported before it opens."""

import sys
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import click

from tui_eval._cli import COMMANDS
from tui_eval._cli.options import (
    GroupedCommand,
    cluster_option,
    debug_option,
    jobs_option,
    plugin_option,
    study_from,
    study_options,
    trust_option,
)
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import InputError
from tui_eval._store.run_folder import STUDY, finished_file

_COMMAND_LIST = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
_HELP = f"""Which model should I use, and how wrong will it really be?

With no command, the app opens: on DATA (a CSV, Excel, Parquet or ARFF file, or a demo such as
demo:breast-cancer), on a study file, on the folder of a saved run, or on a start screen.

\b
Commands, each with its own --help:
{_COMMAND_LIST}
"""


@click.command(cls=GroupedCommand, help=_HELP, options_metavar="[COMMAND] [OPTIONS]")
@click.argument("sources", metavar="[DATA, STUDY.toml or DIR]", nargs=-1)
@study_options("run")
@jobs_option
@cluster_option
@plugin_option
@trust_option
@debug_option
@click.option("--json", "--out", "--save-splits", "is_headless", is_flag=True, hidden=True)
@click.version_option(package_name="tui-eval", message="tui-eval %(version)s")
def app(
    sources: tuple[str, ...],
    jobs: int | None,
    cluster: str | None,
    plugin_files: tuple[str, ...],
    trust: bool,
    debug: bool,
    is_headless: bool,
    **options: Any,
) -> None:
    source = _only_source(sources, is_headless)
    folder = source if source and Path(source).expanduser().is_dir() else None
    if folder is not None:
        source = str(finished_file(Path(folder).expanduser(), STUDY))
    saved = study_from(source, options, plugin_files, trust=trust)
    if saved.study.data == "-":
        raise InputError('The app needs the keyboard. To read a pipe, use "tui-eval run -".')
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise InputError(
            'The app needs a terminal. In a script or a pipe use "tui-eval run"; '
            'over SSH, connect with "ssh -t".'
        )

    from tui_eval._tui.launch import launch

    launch(
        saved.study,
        Compute(jobs=jobs, cluster=cluster, debug=debug),
        saved.plugin_files,
        trust=trust,
        saved_run=folder,
    )


def _only_source(sources: tuple[str, ...], is_headless: bool) -> str | None:
    first = sources[0] if sources else None
    if first and first.isalpha() and not Path(first).exists():
        if first in COMMANDS:
            raise click.UsageError(f'Put the command first: "tui-eval {first} ...".')
        for command in get_close_matches(first.lower(), COMMANDS, n=1):
            raise click.UsageError(
                f'There is no command or file "{first}". Did you mean "{command}"?'
            )
    if is_headless:
        raise click.UsageError('--json, --out and --save-splits belong to "tui-eval run".')
    if len(sources) > 1:
        raise click.UsageError(f'"{sources[1]}" is one argument too many. Put a spec in quotes.')
    return first
