"""Results go to standard output, and everything else to standard error."""

import contextlib
import io
import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tui_eval._core.results.result import Result
from tui_eval._core.support.text import printable
from tui_eval._report.result_json import json_text, to_document

if TYPE_CHECKING:
    from tui_eval._report.outline import Block


def prepare_stdout() -> None:
    """Makes any character printable, and any write that fails an error."""
    stdout: object = sys.stdout
    if stdout is None:
        # Standard output is closed. A read-only descriptor stands in, so that every write fails.
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    elif stdout is sys.__stdout__ and isinstance(sys.stdout.buffer, io.RawIOBase):
        # Unbuffered, Python drops without a word the part of a write that the system did not take.
        sys.stdout = os.fdopen(sys.stdout.fileno(), "w", 1, sys.stdout.encoding, closefd=False)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def say(message: str) -> None:
    # After a dropped connection there is nobody to tell.
    with contextlib.suppress(OSError):
        print(printable(message), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    say(f"Warning: {message}")


def print_json(document: Mapping[str, Any]) -> None:
    sys.stdout.write(json_text(document))


def print_result(result: Result, *, as_json: bool) -> None:
    from tui_eval._report.outline import outline

    if as_json:
        print_json(to_document(result))
    else:
        print_blocks(outline(result))


def print_blocks(blocks: "Sequence[Block]") -> None:
    from tui_eval._report.terminal import WIDTH, blocks_text

    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else WIDTH
    sys.stdout.write(blocks_text(blocks, max(width, WIDTH // 2)))
