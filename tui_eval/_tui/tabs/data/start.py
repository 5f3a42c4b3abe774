"""The first screen: runs to resume, files in this folder, and the demos."""

from functools import partial
from pathlib import Path

from tui_eval._tui.dialogs.files import list_folder
from tui_eval._tui.file_actions import DEMO_SOURCES, runs_to_resume
from tui_eval._tui.session import Session
from tui_eval._tui.widgets.entries import Entries, Entry

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".parquet", ".arff", ".jsonl", "study.toml")
_MOST_FILES, _MOST_RUNS = 6, 3


class Start(Entries):
    def __init__(self, session: Session) -> None:
        super().__init__("Choose your data")
        self.border_subtitle = "↑↓ move · enter open"
        self._session = session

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
        self.show_entries(
            [*unfinished, Entry("Your files"), browse, *files, Entry(""), Entry("Demos"), *demos]
        )

    def _entry(self, label: str, about: str, action: str) -> Entry:
        return Entry(label, about, partial(self.app.call_later, self.app.run_action, action), True)
