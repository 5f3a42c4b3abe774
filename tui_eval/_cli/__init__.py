"""The command line: one file per command, each imported only when it is called."""

import contextlib
import importlib
import os
import sys
import traceback
from collections.abc import Sequence

import click

from tui_eval._cli.interruption import Interrupted, stopping_on_signals
from tui_eval._cli.output import prepare_stdout, say
from tui_eval._core.support.errors import Cancelled, InputError, RunFailed, describe

COMMANDS = {
    "run": "Run a study without the app, and print the result.",
    "score": "Judge predictions that were made elsewhere, with no fit.",
    "show": "Print a saved run again, without fitting anything.",
    "predict": "Apply a saved run's winner to new rows.",
    "compare": "Set saved runs side by side: did my change help?",
    "check": "Test a saved winner on new rows: does it still hold?",
    "bootstrap": "Give the bias, standard error and intervals of a statistic.",
    "bounds": "Tell what a sample size guarantees.",
    "plugins": "List, create and check plugins.",
}
_DONE, _FAILED, _BAD_INPUT, _INTERRUPTED = 0, 1, 2, 130


def main(args: Sequence[str] | None = None) -> int:
    """Runs a command, or else the app, and returns the exit status."""
    words = list(sys.argv[1:] if args is None else args)
    prepare_stdout()
    try:
        if words and words[0] in COMMANDS:
            with stopping_on_signals():
                _invoke(words[0], f"tui-eval {words[0]}", words[1:])
        else:
            _invoke("app", "tui-eval", words)
    except click.exceptions.Exit as request:
        return request.exit_code
    except (Exception, KeyboardInterrupt, Interrupted) as error:
        if "--debug" in words:
            traceback.print_exc()
        return _explain(error)
    return _DONE


def _invoke(name: str, usage_name: str, words: list[str]) -> None:
    command: click.Command = getattr(importlib.import_module(f"{__name__}.{name}"), name)
    with command.make_context(usage_name, words, help_option_names=["-h", "--help"]) as context:
        command.invoke(context)
    sys.stdout.flush()


def _explain(error: BaseException) -> int:
    if isinstance(error, Interrupted | KeyboardInterrupt | Cancelled | click.Abort):
        say("Interrupted.")
        return _INTERRUPTED
    if isinstance(error, BrokenPipeError):
        # The reader, such as `head`, has all that it wants.
        _discard_output()
        return _DONE
    if isinstance(error, click.ClickException):
        say(f"Error: {_usage_message(error)}")
        return error.exit_code
    if isinstance(error, InputError | RunFailed):
        say(f"Error: {error}")
        return _BAD_INPUT if isinstance(error, InputError) else _FAILED
    if isinstance(error, MemoryError):
        say("Error: There is not enough memory. Use fewer rows, candidates or --jobs.")
    elif isinstance(error, OSError):
        _discard_output()
        place = f' ("{error.filename}")' if error.filename else ""
        say(f"Error: {error.strerror or error}{place}.")
    else:
        say(f"Error: {describe(error)}. This is a bug: --debug shows where.")
    return _FAILED


def _usage_message(error: click.ClickException) -> str:
    message = " ".join(error.format_message().split())
    if "unexpected extra argument" in message:
        message += ". Put a value that has spaces in quotes, as in --model 'knn k=3'."
    context = getattr(error, "ctx", None)
    return f'{message} See "{context.command_path} --help".' if context else message


def _discard_output() -> None:
    """Drops unwritten output, or Python would retry the write as it exits and print a traceback."""
    with contextlib.suppress(OSError, ValueError):
        try:
            sys.stdout.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
