"""Runs that are journalled in the user's state folder, as the app's are."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from tui_eval._core.results.events import Event
from tui_eval._core.results.journal import Journal
from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import InputError
from tui_eval._engine.plan.plan import Plan
from tui_eval._store import state
from tui_eval._store.journal import SqliteJournal
from tui_eval._store.study_file import StudyFile
from tui_eval._workflow.answering import answer


def run_remembered(
    plan: Plan,
    compute: Compute,
    *,
    on_event: Callable[[Event], None] = lambda event: None,
    cancel: Callable[[], bool] = lambda: False,
    tell: Callable[[str], None] = lambda message: None,
    folder: Path | None = None,
) -> Result:
    """Runs the plan, live. If it is cut short, `state.unfinished_runs` offers it again."""
    saved = StudyFile(plan.asked, plan.plugin_files)
    with (
        shared_journal(plan, tell, folder) as journal,
        state.marked_unfinished(plan.dataset.fingerprint, saved, folder),
    ):
        return answer(
            plan, compute, tell, journal=journal, on_event=on_event, live=True, cancel=cancel
        )


@contextlib.contextmanager
def shared_journal(
    plan: Plan, tell: Callable[[str], None] = lambda message: None, folder: Path | None = None
) -> Iterator[Journal | None]:
    """The journal of every study on this plan's data, or `None` where there can be none."""
    try:
        journal = SqliteJournal(state.journal_path(plan.dataset.fingerprint, folder), tell)
    except (OSError, InputError) as error:
        tell(f"This run cannot be journalled, so it cannot be resumed: {error}")
        journal = None
    with contextlib.closing(journal) if journal else contextlib.nullcontext():
        yield journal
