"""Opening a saved run, comparing two, and checking a winner on a file."""

from __future__ import annotations

import contextlib
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._tui.child.context import ChildContext, SavedFolder
from tui_eval._tui.jobs.predicting import winner_of

if TYPE_CHECKING:
    from tui_eval._report.outline import Block

_INDENT = "  "


def read_saved(context: ChildContext, folder: str) -> Result:
    """With the winner's held-out predictions, if the folder has them."""
    from tui_eval._workflow.saved_runs.saved_run import SavedRun

    run = SavedRun.open(folder)
    with contextlib.suppress(InputError):
        if selected := run.result.selected:
            held_out = run.predictions.held_out
            return replace(run.result, selected=replace(selected, held_out=held_out))
    return run.result


def outcomes_of(context: ChildContext, folders: Sequence[str]) -> dict[str, str]:
    from tui_eval._workflow.remembered import outcome
    from tui_eval._workflow.reopening import load_result

    found = {}
    for folder in folders:
        with contextlib.suppress(InputError):
            found[folder] = outcome(load_result(folder))
    return found


def compare_saved(context: ChildContext, folders: Mapping[str, str], width: int) -> str:
    """`folders` has each run's by the name to show it under."""
    from tui_eval._report.outline import outline
    from tui_eval._workflow.saved_runs.comparing import compare_runs
    from tui_eval._workflow.saved_runs.saved_run import SavedRun

    runs = [SavedRun.open(folder, name) for name, folder in folders.items()]
    return _page(outline(compare_runs(runs, context.catalogue).result), width)


def check_on_file(
    context: ChildContext,
    study: Study,
    result: Result,
    fingerprint: object,
    source: str,
    width: int,
) -> str:
    from tui_eval._workflow.predicting import read_new_rows
    from tui_eval._workflow.saved_runs.checking import check_winner

    model, _ = winner_of(context, study, result, fingerprint)
    if not isinstance(fingerprint, SavedFolder):
        study = context.plan_of_run(study, fingerprint).study
    checked = check_winner(model, study, read_new_rows(model, source), context.catalogue)
    return _page(checked.outline(), width)


def _page(blocks: Sequence[Block], width: int) -> str:
    """A page is read from the top, so the answer goes there. Indented lines are not rewrapped."""
    from tui_eval._report.terminal import table_text

    *grounds, answer = blocks
    return "\n\n".join(
        part
        if isinstance(part, str)
        else textwrap.indent(table_text(part, width - len(_INDENT)), _INDENT)
        for block in (answer, *grounds)
        for part in block
    )
