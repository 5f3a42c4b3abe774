"""The options that commands share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import click

from tui_eval._core.study.study import OPTIONS
from tui_eval._core.study.study_option import Group, StudyOption
from tui_eval._store.study_file import StudyFile, open_study
from tui_eval._workflow.command_line import split_names

_Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
debug_option = click.option("--debug", is_flag=True, help="Show tracebacks.")
plugin_option = click.option(
    "--plugin",
    "plugin_files",
    metavar="FILE.py",
    multiple=True,
    help="Load a Python file as a plugin. Repeats.",
)
trust_option = click.option(
    "--trust", is_flag=True, help="Allow a saved model or a study file to run code."
)
jobs_option = click.option(
    "--jobs",
    metavar="N",
    type=click.IntRange(1, 1024),
    help="Local workers. Default: all cores, once that pays.",
)
cluster_option = click.option("--cluster", metavar="ADDRESS", help="A Dask scheduler to work on.")


class _StudyFlag(click.Option):
    """Sets a field of `Study`. It has no default, so that a study file's value can show through."""

    def __init__(self, names: Sequence[str], option: StudyOption) -> None:
        is_listed = all(choice in option.help for choice in option.choices)
        help = [
            option.help,
            "" if is_listed else f"One of: {', '.join(option.choices)}.",
            "Repeats." if option.repeats and not option.is_column_list else "",
            f"Default: {option.unset}." if option.unset else "",
        ]
        choice = click.Choice(list(option.choices), case_sensitive=False)
        super().__init__(
            names,
            metavar=option.metavar,
            help=" ".join(filter(None, help)),
            type=choice if option.choices else option.type,
            multiple=option.repeats,
            is_flag=option.type is bool,
            default=None,
        )
        self.group = option.group


class GroupedCommand(click.Command):
    """A command whose `--help` lists the options of a study under their headings."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[Group | None, list[tuple[str, str]]] = {g: [] for g in (*Group, None)}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                sections[getattr(parameter, "group", None)].append(row)
        for group, rows in sections.items():
            if rows:
                with formatter.section(group.value if group else "Other options"):
                    formatter.write_dl(rows)


def study_options(command: str) -> _Decorator:
    """Adds the flag of each field of `Study` that this command takes."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(OPTIONS.values()):
            if option.is_taken_by(command):
                flag = click.option(option.flag, option.name, cls=_StudyFlag, option=option)
                function = flag(function)
        return function

    return decorate


def study_from(
    source: str | None,
    options: Mapping[str, Any],
    plugin_files: Sequence[str] = (),
    *,
    trust: bool = False,
) -> StudyFile:
    """The study of a data file or of a study file, whose values the options replace."""
    given = {
        name: split_names(value) if OPTIONS[name].is_column_list else value
        for name, value in options.items()
        if value != ()
    }
    return open_study(source, given, plugin_files, trust=trust)
