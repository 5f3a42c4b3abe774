"""What a job is given in the child: the plugins, and the data that earlier jobs have read."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tui_eval._core.study import Compute, Study

if TYPE_CHECKING:
    from tui_eval._core.dataset import Dataset
    from tui_eval._engine.plan import Plan
    from tui_eval._host.catalogue import Catalogue


@dataclass(frozen=True)
class Setup:
    compute: Compute
    plugin_files: tuple[str, ...]
    state_folder: Path | None
    """Where runs are journalled. `None` is the user's own."""


class Bench:
    def __init__(self, setup: Setup, tell: Callable[[object], None]) -> None:
        self.setup = setup
        self.tell = tell
        """Sends a value to the job's `on_event` in the app."""
        self.cancelled: Callable[[], bool] = lambda: False
        """A job that heeds this spares the child from being killed."""

    @cached_property
    def catalogue(self) -> Catalogue:
        from tui_eval._host.loading import load_plugins

        return load_plugins(self.setup.plugin_files)

    def dataset(self, study: Study) -> Dataset:
        from tui_eval._data.reading import read_table
        from tui_eval._data.roles import build_dataset

        assert study.data is not None
        return build_dataset(read_table(study.data, study), study)

    def plan(self, study: Study) -> Plan:
        from tui_eval._engine.planning import make_plan

        return make_plan(self.dataset(study), study, self.catalogue)
