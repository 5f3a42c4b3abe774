"""The first screen: runs to resume, recent runs, files in this folder, and the demos."""

import contextlib
from functools import partial
from pathlib import Path

from textual import work

from tui_eval._core.support.errors import Cancelled
from tui_eval._tui.dialogs.files import list_folder
from tui_eval._tui.file_actions import DEMO_SOURCES, runs_to_resume
from tui_eval._tui.jobs.saved_runs import outcomes_of
from tui_eval._tui.run_actions import finished_runs, saved_here
from tui_eval._tui.session import JOB_ERRORS, Session
from tui_eval._tui.widgets.entries import Entries, Entry

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".arff", ".jsonl", "study.toml")
_MOST_FILES, _MOST_RUNS, _MOST_RECENT = 6, 3, 4


class Start(Entries):
    def __init__(self, session: Session) -> None:
        super().__init__("Choose your data")
        self.border_subtitle = "↑↓ move · enter open"
        self._session = session
        self._outcomes: dict[str, str] = {}

    def on_mount(self) -> None:
        # Reading the folders' results would hold up the first paint.
        self.call_after_refresh(self._describe_folders)

    @work
    async def _describe_folders(self) -> None:
        if self._session.state.study.data is None and (folders := saved_here()[:_MOST_RUNS]):
            with contextlib.suppress(*JOB_ERRORS, Cancelled):
                self._outcomes = await self._session.ask_quick(outcomes_of, folders)
                self.redraw()

    def _finished(self) -> list[Entry]:
        recent = list(finished_runs(self._session).items())[:_MOST_RECENT]
        runs = {label: run.outcome for label, run in recent}
        runs |= {
            name: self._outcomes.get(name, "a saved run") for name in saved_here()[:_MOST_RUNS]
        }
        entries = [self._entry(label, about, f"reopen({label!r})") for label, about in runs.items()]
        if len(entries) > 1:
            entries.append(self._entry("Compare two runs…", "Did my change help?", "compare_runs"))
        return [Entry("Recent runs"), *entries, Entry("")] if entries else []

    def redraw(self) -> None:
        runs = list(runs_to_resume(self._session))[:_MOST_RUNS]
        resumes = [self._entry("Resume", label, f"resume({label!r})") for label in runs]
        listing = list_folder(Path(), suffixes=_SUFFIXES)
        files = [
            self._entry(name, size, f"open({name!r})")
            for name, size in list(listing.items())[:_MOST_FILES]
        ]
        demos = [
            self._entry(source, about, f"open({source!r})")
            for source, about in DEMO_SOURCES.items()
        ]
        browse = self._entry("Open a file…", "CSV, Excel, Parquet, ARFF, or a saved study", "open")
        unfinished = [Entry("Unfinished runs"), *resumes, Entry("")] if resumes else []
        data = [Entry("Your files"), browse, *files, Entry(""), Entry("Demos"), *demos]
        self.show_entries([*unfinished, *self._finished(), *data])

    def _entry(self, label: str, about: str, action: str) -> Entry:
        return Entry(label, about, partial(self.app.call_later, self.app.run_action, action), True)
