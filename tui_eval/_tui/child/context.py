"""A job's context in the child process: the plugins, and the cached table and dataset."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING

from tui_eval._core.study.study import OPTIONS, Compute, Study
from tui_eval._core.study.study_option import Group
from tui_eval._core.support.errors import InputError

if TYPE_CHECKING:
    from tui_eval._core.data.dataset import Dataset
    from tui_eval._data.table import Table
    from tui_eval._engine.plan.plan import Plan
    from tui_eval._host.catalogue import Catalogue
    from tui_eval._questions.question import Posed

_reading_of = attrgetter("data", *(name for name, o in OPTIONS.items() if o.group is Group.READING))
_roles_of = attrgetter(*(name for name, o in OPTIONS.items() if o.group is Group.COLUMNS))


@dataclass(frozen=True)
class Setup:
    compute: Compute
    plugin_files: tuple[str, ...]
    state_folder: Path | None
    """Where runs are journalled. `None` is the user's own."""


@dataclass(frozen=True)
class SavedFolder:
    """Stands for the fingerprint of a run that was read from its folder, and not run here."""

    path: Path
    trust: bool
    """Whether its model may run code."""


class ChildContext:
    def __init__(self, setup: Setup, emit: Callable[[object], None]) -> None:
        self.setup = setup
        self.emit = emit
        """Sends a value to the job's `on_event` in the app."""
        self.cancelled: Callable[[], bool] = lambda: False
        """Whether the app asked the job to stop. A job that ignores it gets the child killed."""
        self._file_version: object = None
        self._tables: dict[object, Table] = {}
        self._posed: dict[object, Posed] = {}

    @cached_property
    def catalogue(self) -> Catalogue:
        from tui_eval._host.loading import load_plugins

        return load_plugins(self.setup.plugin_files)

    def check_file(self, study: Study) -> None:
        """Notes the data file's size and time, so that a changed file is read again.

        Jobs about a finished run do not call this, as they need the rows that it ran on.
        """
        self._file_version = None
        with contextlib.suppress(OSError, ValueError, RuntimeError):
            status = Path(study.data or "").expanduser().stat()
            self._file_version = status.st_mtime_ns, status.st_size

    def cache_key(self, study: Study) -> object:
        """Changes whenever the dataset would."""
        from tui_eval._workflow.found_options import in_order
        from tui_eval._workflow.prepare import option_columns

        steers_finding = in_order(study, self.catalogue), study.test, study.splits, study.naive
        columns = option_columns(study, self.catalogue)
        return self._file_key(study), _roles_of(study), steers_finding, columns

    def table(self, study: Study) -> Table:
        """The study's table. It is cached for later jobs, which doubles the data's memory."""
        cache_key = self._file_key(study)
        if cache_key not in self._tables:
            self._tables.clear()
            self._tables[cache_key] = _read(study)
        return self._tables[cache_key]

    def dataset(self, study: Study) -> Dataset:
        return self._pose(study).dataset

    def found(self, study: Study) -> dict[str, object]:
        """The options that were found in the table, by field of the study."""
        return dict(self._pose(study).found)

    def plan(self, study: Study) -> Plan:
        from tui_eval._workflow.prepare import plan_posed

        return plan_posed(self._pose(study), study, self.catalogue)

    def plan_of_run(self, study: Study, fingerprint: object) -> Plan:
        """The plan of a finished run. Raises `InputError` if the data has changed since."""
        if isinstance(fingerprint, SavedFolder):
            raise InputError("This run was read from its folder. Press r to run it here first.")
        plan = self.plan(study)
        if fingerprint_of(plan) != fingerprint:
            raise InputError("The data has changed since this run. Run it again first.")
        return plan

    def _file_key(self, study: Study) -> object:
        return self._file_version, _reading_of(study)

    def _pose(self, study: Study) -> Posed:
        from tui_eval._workflow.prepare import pose

        cache_key = self.cache_key(study)
        if cache_key not in self._posed:
            self._posed.clear()
            table = self._tables.get(self._file_key(study)) or _read(study)
            self._posed[cache_key] = pose(table, study, self.catalogue)
        return self._posed[cache_key]


def fingerprint_of(plan: Plan) -> object:
    """A fingerprint of the plan's training and test rows."""
    return plan.dataset.fingerprint, None if plan.test is None else plan.test.fingerprint


def _read(study: Study) -> Table:
    from tui_eval._data.readers.formats import read_table

    if study.data is None:
        raise InputError("Open a file or a demo first.", "data")
    return read_table(study.data, study)
