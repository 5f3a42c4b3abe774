"""The options that commands share."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import click

from tui_eval._core.study.study import OPTIONS
from tui_eval._core.study.study_option import Group, StudyOption
from tui_eval._store.study_file import StudyFile, open_study
from tui_eval._workflow.command_line import split_names

_Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]

_EXAMPLES = {
    "app": {
        "tui-eval houses.csv": "Open the app, check how the file was read, and press r.",
        "tui-eval run houses.csv --target price --out houses-run": (
            "Without the app: compare models, and save the winner and a report."
        ),
        "tui-eval predict houses-run new-houses.csv": "Apply the saved winner to new rows.",
    },
    "run": {
        "tui-eval run houses.csv --target price --out houses-run": (
            "Compare models, and save the winner and a report."
        ),
        "tui-eval run visits.csv --target sick --group patient": (
            "Say how wrong it will be for patients who are not in the file."
        ),
        "tui-eval run sales.csv --target sales --horizon 12": "Forecast the next 12 steps.",
    },
    "score": {
        "tui-eval score clinic.csv --target sick --prediction risk": "Judge one column.",
        "tui-eval score houses.csv --target price --prediction old --prediction new": (
            "Say whether one is really better than the other."
        ),
        "tui-eval score clinic.csv --target sick --prediction risk --by site": (
            "Judge it at each site too."
        ),
    },
}
_COMMON = (
    *("target", "out", "drop", "group", "time", "horizon", "effort", "models", "metrics", "test"),
    *("features", "weight", "by", "threshold", "as_json"),
)
"""The options that are needed most often. A command's help opens with the first that it has."""
_MOST_COMMON = 10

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
    """A command whose `--help` opens with examples and the options that most runs need.

    The other options of a study follow under their headings.
    """

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        summary, _, rest = inspect.cleandoc(self.help or "").partition("\n\n")
        self.format_usage(ctx, formatter)
        _write_paragraphs(formatter, summary)
        if examples := _EXAMPLES.get(self.name or ""):
            with formatter.section("Examples"):
                for command, purpose in examples.items():
                    formatter.write(f"  {command}\n      {purpose}\n")
        options = {
            each.name or "": (getattr(each, "group", None), row)
            for each in self.get_params(ctx)
            if isinstance(each, click.Option) and (row := each.get_help_record(ctx))
        }
        names = ("predictions", *_COMMON) if self.name == "score" else _COMMON
        if common := [name for name in names if name in options][:_MOST_COMMON]:
            with formatter.section("Most runs need only these options"):
                formatter.write_dl([options.pop(name)[1] for name in common])
        _write_paragraphs(formatter, rest)
        for group in (*Group, None):
            if rows := [row for own, row in options.values() if own is group]:
                with formatter.section(group.value if group else "Other options"):
                    formatter.write_dl(rows)


def _write_paragraphs(formatter: click.HelpFormatter, text: str) -> None:
    if text:
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(text)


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
