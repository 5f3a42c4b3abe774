"""Runs that are journalled in the user's state folder, as the app's are."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tui_eval._core.results.events import Event
from tui_eval._core.results.journal import Journal, Record
from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import InputError, RunFailed
from tui_eval._engine.plan.plan import Plan
from tui_eval._report.names import short_name
from tui_eval._report.result_json import json_text, to_document
from tui_eval._report.sentences import score_phrase
from tui_eval._report.units import in_reading_order
from tui_eval._store import recent, state
from tui_eval._store.journal import SqliteJournal
from tui_eval._store.run_folder import JOURNAL, RESULT
from tui_eval._store.study_file import StudyFile
from tui_eval._workflow.answering import answer
from tui_eval._workflow.saved_runs.saved_run import expected_scores
from tui_eval._workflow.saving import held_out_files

_MOST_ROWS_KEPT = 200_000
"""Writing more held-out rows than these would hold up the result."""


def run_remembered(
    plan: Plan,
    compute: Compute,
    *,
    on_event: Callable[[Event], None] = lambda event: None,
    cancel: Callable[[], bool] = lambda: False,
    tell: Callable[[str], None] = lambda message: None,
    folder: Path | None = None,
    saved_in: Path | None = None,
) -> Result:
    """Runs the plan, live. If it is cut short, `state.unfinished_runs` offers it again.

    Once finished, it is among `recent.recent_runs`. The fits in the folder `saved_in` are reused.
    """
    saved = StudyFile(plan.asked, plan.plugin_files)
    with (
        shared_journal(plan, tell, folder) as own,
        _drawing_on(saved_in, own, tell) as journal,
        state.marked_unfinished(plan.dataset.fingerprint, saved, folder),
    ):
        result = answer(
            plan, compute, tell, journal=journal, on_event=on_event, live=True, cancel=cancel
        )
    files = {RESULT: json_text(to_document(result)).encode()}
    if not result.is_score_only and (result.rows_scored or 0) <= _MOST_ROWS_KEPT:
        files |= held_out_files(plan, result)
    # A state folder that cannot be written has been reported already, for its journal.
    with contextlib.suppress(OSError, InputError, RunFailed):
        recent.remember(saved, plan.dataset.fingerprint, outcome(result), files, folder)
    return result


def outcome(result: Result) -> str:
    """A finished run in a few words, such as "price: an error of 53,600, by ridge"."""
    assert result.winner is not None
    scores, winner = expected_scores(result), short_name(result.winner)
    for units in in_reading_order(result):
        if score := scores.get(units.metric.name):
            return f"{result.data.target}: {score_phrase(units, score)}, by {winner}"
    return f"{result.data.target}: {winner}"


@dataclass(frozen=True)
class _DrawingOn:
    """A journal that copies from another what it lacks."""

    own: Journal
    other: Journal

    def read(self, keys: Sequence[str]) -> Mapping[str, Record]:
        found = self.own.read(keys)
        self.own.write(copied := self.other.read([key for key in keys if key not in found]))
        return {**found, **copied}

    def write(self, records: Mapping[str, Record]) -> None:
        self.own.write(records)


@contextlib.contextmanager
def _drawing_on(
    run: Path | None, own: Journal | None, tell: Callable[[str], None]
) -> Iterator[Journal | None]:
    if run is None or own is None or not (run / JOURNAL).is_file():
        yield own
    else:
        with contextlib.closing(SqliteJournal(run / JOURNAL, tell)) as other:
            yield _DrawingOn(own, other)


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
