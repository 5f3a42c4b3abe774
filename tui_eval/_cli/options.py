"""The options that commands share."""

import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import click

from tui_eval._core.study import Study, Task
from tui_eval._store.study_file import StudyFile, open_study, with_options
from tui_eval._workflow.command_line import COLUMN_LISTS, flag, split_names

_Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*decorators: _Decorator) -> _Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _field(name: str, metavar: str, help: str, type: Any = str) -> _Decorator:
    """Sets a field of `Study`. It has no default, so that a study file's value can show through."""
    repeats = getattr(Study(), name) == ()
    return click.option(flag(name), name, metavar=metavar, help=help, type=type, multiple=repeats)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
debug_option = click.option("--debug", is_flag=True, help="Show tracebacks.")
plugin_option = click.option(
    "--plugin",
    "plugin_files",
    metavar="FILE.py",
    multiple=True,
    help="Load a Python file as a plugin. Repeats.",
)
seed_option = _field("seed", "N", "Seeds all that is random. Default: 0.", int)
confidence_option = _field("confidence", "C", "Of the intervals. Default: 0.95.", float)

reading_options = _together(
    _field("missing", "TEXT", "Another spelling of a missing value. Repeats."),
    _field("sheet", "NAME", "The sheet of a workbook."),
    _field("separator", "CHAR", "What separates columns. Default: detected."),
    _field("decimal", "MARK", 'The decimal mark, "." or ",". Default: detected.'),
    _field("encoding", "NAME", "Such as utf-8 or cp1252. Default: detected."),
    _field("header_row", "N", "The line of the names, or 0 for none. Default: detected.", int),
)

study_options = _together(
    _field("target", "COL", "The column to predict."),
    _field("features", "A,B", "Columns to use. Default: all but identifiers and constants."),
    _field("drop", "A,B", "Columns to leave out."),
    _field("categorical", "A,B", "Numeric columns that are really codes."),
    _field(
        "task",
        "TASK",
        "regression or classification. Default: inferred.",
        click.Choice(typing.get_args(Task), case_sensitive=False),
    ),
    _field("positive", "CLASS", "The positive class. Default: the rarer of two."),
    _field("group", "COL", "Rows of one group never straddle a split."),
    _field("time", "COL", "The order for time-ordered. Default: the file's."),
    _field("models", "SPEC", "A family and its grid: 'knn k=1..30'. Repeats."),
    _field("evaluators", "SPEC", "Such as loo or 'kfold folds=5'. Repeats. Default: kfold."),
    _field("criteria", "SPEC", "Such as bic or cp. Repeats."),
    _field("metrics", "NAME", "Repeats; the first selects. Default: mse or error."),
    _field("select_by", "NAME", "An evaluator or criterion. Default: the first evaluator."),
    _field("rule", "NAME", "best or one-se. Default: best."),
    _field("interval", "SPEC", "Overrules each evaluator's own interval."),
    _field("final", "SPEC", "bias-corrected, nested, holdout or none."),
    _field("threshold", "P", "A probability, or sensitivity=0.9. Default: 0.5."),
    _field("test", "FILE", "A test file, which gives the final estimate."),
    _field("splits", "FILE", "Use these splits in place of drawn ones."),
    seed_option,
    confidence_option,
    _field("fit_timeout", "SECONDS", "A slower fit fails its candidate.", float),
    reading_options,
    click.option(
        "--jobs",
        metavar="N",
        type=click.IntRange(1, 1024),
        help="Local workers. Default: all cores, once that pays.",
    ),
    click.option("--cluster", metavar="ADDRESS", help="A Dask scheduler to work on."),
    plugin_option,
    debug_option,
)


def study_from(
    source: str | None, options: Mapping[str, Any], plugin_files: Sequence[str] = ()
) -> StudyFile:
    """The study of a data file or of a study file, whose values the options replace."""
    saved = open_study(source)
    given = {
        name: split_names(value) if name in COLUMN_LISTS else value
        for name, value in options.items()
        if value != ()
    }
    return StudyFile(with_options(saved.study, given), (*saved.plugin_files, *plugin_files))
