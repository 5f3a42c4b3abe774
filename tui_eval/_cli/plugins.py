"""`tui-eval plugins`: list them, read one's help, start a new one, or check one."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tui_eval._cli.catalogue import load_catalogue
from tui_eval._cli.options import debug_option, json_option, plugin_option
from tui_eval._cli.output import print_json
from tui_eval._cli.plugin_listing import help_text, listing_document, listing_text, wrapped
from tui_eval._cli.scaffold import install_command, trial_command, write_plugin
from tui_eval._core.kinds import BASE_CLASSES, Kind
from tui_eval._core.support.text import counted
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.loading import load_plugins

if TYPE_CHECKING:
    from tui_eval.testing._conformance import Verdict

_MARKS = {"passed": "ok", "failed": "FAIL", "skipped": "-"}


@click.group(invoke_without_command=True)
@json_option
@plugin_option
@debug_option
@click.pass_context
def plugins(
    context: click.Context, as_json: bool, plugin_files: tuple[str, ...], debug: bool
) -> None:
    """List every component with its options and origin, and each plugin that did not load."""
    if context.invoked_subcommand is not None:
        if as_json:
            raise click.UsageError("--json goes with the list alone.")
        return
    catalogue = load_plugins(plugin_files)
    if as_json:
        print_json(listing_document(catalogue))
    else:
        print(listing_text(catalogue))
    if debug:
        sys.stderr.writelines(problem.traceback for problem in catalogue.failed)


@plugins.command()
@click.argument("name")
@plugin_option
@debug_option
def show(name: str, plugin_files: tuple[str, ...], debug: bool) -> None:
    """Print one component's help and options."""
    print("\n\n".join(map(help_text, _catalogue(plugin_files, debug).named(name))))


@plugins.command()
@click.argument("name")
@click.option(
    "--kind",
    type=click.Choice(list(BASE_CLASSES), case_sensitive=False),
    default="evaluator",
    show_default=True,
    metavar="KIND",
    help=f"What it adds: {', '.join(BASE_CLASSES)}.",
)
@plugin_option
@debug_option
def new(name: str, kind: Kind, plugin_files: tuple[str, ...], debug: bool) -> None:
    """Write the folder NAME: an installable plugin with one component and its tests."""
    source = write_plugin(name, kind, Path(), _catalogue(plugin_files, debug))
    print(
        f"Wrote the plugin {name}. Its {kind} is in {source}. Next:\n\n"
        f"  {install_command(name)}\n"
        f"  tui-eval plugins check {name}.example\n"
        f"  {trial_command(name, kind)}"
    )


@plugins.command()
@click.argument("name")
@plugin_option
@debug_option
@click.pass_context
def check(context: click.Context, name: str, plugin_files: tuple[str, ...], debug: bool) -> None:
    """Run the conformance checks on one component.

    NAME may be a spec with options, such as 'bagging base=knn size=5'. The exit status is 1 if a
    check fails.
    """
    from tui_eval.testing._conformance import examine, find_subjects

    failures = 0
    for subject in find_subjects(name, _catalogue(plugin_files, debug)):
        component = subject.component
        print(wrapped(f"The {component.kind} {component.name}, from {component.origin}"))
        for verdict in examine(subject):
            print(_verdict_text(verdict), flush=True)
            failures += verdict.status == "failed"
            if _is_debugging(debug):
                sys.stderr.write(verdict.traceback)
    print(f"{counted(failures, 'check')} failed." if failures else "It conforms.")
    context.exit(1 if failures else 0)


def _catalogue(plugin_files: tuple[str, ...], debug: bool) -> Catalogue:
    """The options count before the subcommand as well as after it."""
    earlier = click.get_current_context().find_root().params["plugin_files"]
    return load_catalogue((*earlier, *plugin_files), debug=_is_debugging(debug))


def _is_debugging(debug: bool) -> bool:
    return debug or click.get_current_context().find_root().params["debug"]


def _verdict_text(verdict: "Verdict") -> str:
    check = verdict.check
    lines = [f"skipped: {verdict.detail}"] if verdict.status == "skipped" else [check.promise]
    if verdict.status != "skipped" and verdict.detail:
        lines.append(verdict.detail)
    if verdict.status == "failed":
        lines.append(f"Fix: {check.fix}")
    if verdict.traceback:
        lines.append("It raised an exception: --debug shows where.")
    head = f"  {_MARKS[verdict.status]:<5}{check.name:<15} "
    return head + "\n".join(wrapped(line, len(head)) for line in lines).lstrip()
