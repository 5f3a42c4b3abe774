"""The app's state, in one object outside the widgets."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from tui_eval._core.results.events import Progress
from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.notice import Notice
from tui_eval._tui.jobs.data import DataView
from tui_eval._tui.jobs.inventory import Inventory
from tui_eval._tui.jobs.plan import PlanChoices, PlanSummary
from tui_eval._tui.setting_names import QUESTION

Topic: TypeAlias = Literal[
    "inventory", "study", "data", "plan", "rows", "result", "progress", "export"
]
"""What changed. "rows" is a running table's update; "result" is a run's start, choice or end."""
Phase: TypeAlias = Literal["idle", "running", "stopped", "failed", "done"]


@dataclass
class State:
    study: Study
    """The study as it is being edited."""
    inventory: Inventory = field(default_factory=Inventory)
    is_reading: bool = False
    data: DataView | None = None
    choices: PlanChoices | None = None
    plan: PlanSummary | None = None
    error: InputError | None = None
    """What keeps `study` from running."""

    phase: Phase = "idle"
    ran: Study | None = None
    """The study that `result` is of."""
    ran_data: DataView | None = None
    fingerprint: object = None
    """The fingerprint of the data that the finished run used. The files may have changed since."""
    result: Result | None = None
    progress: Progress | None = None
    failure: str | None = None
    diagnosed: tuple[Study, Result] | None = None
    """`ran` and `result`, with the diagnostics that were run afterwards."""
    report_path: str | None = None
    """Where `reported` was exported to."""
    before_pick: Study | None = None
    """The comparison from which the study's one candidate was picked by hand."""

    _listeners: list[Callable[[Topic], None]] = field(default_factory=list)

    @property
    def finished(self) -> Result | None:
        """The result, once it has its winner and its final estimate."""
        return self.result if self.phase == "done" else None

    @property
    def reported(self) -> tuple[Study, Result] | None:
        """The finished study and all that is known of it, as an export holds them."""
        if self.ran is None or self.finished is None:
            return None
        return self.diagnosed or (self.ran, self.finished)

    @property
    def knows_truth(self) -> bool:
        """Whether the rows are generated, so that each model's true error is known."""
        return bool(self.data and self.data.scatter and self.data.scatter.truth is not None)

    @property
    def outdated(self) -> str:
        """What to say beside a result whose study has been edited since, or else nothing."""
        is_outdated = self.phase == "done" and self.ran != self.study
        return "The plan has changed since this run. Press r to run it." if is_outdated else ""

    @property
    def warnings(self) -> tuple[Notice, ...]:
        of_data = self.data.warnings if self.data else ()
        result = self.diagnosed[1] if self.diagnosed else self.result
        of_run = result.warnings if result else ()
        return tuple(dict.fromkeys((*of_data, *of_run, *self.inventory.problems)))

    @property
    def tab_at_fault(self) -> str | None:
        if self.error is None:
            return "data" if self.study.data is None else None
        is_read = self.data is not None and self.data.column_at_fault is None
        return "plan" if self.choices or (is_read and self.error.field in QUESTION) else "data"

    def chosen(self, field: str) -> tuple[str, ...]:
        """The specs that the study names in this field, or else those that it gets by default."""
        if specs := getattr(self.study, field):
            return tuple(specs)
        if self.plan is not None:
            return tuple(getattr(self.plan.study, field))
        # Named models have other defaults, which only a plan can tell.
        return (
            self.choices.defaults.get(field, ()) if self.choices and not self.study.models else ()
        )

    def error_in(self, field: str) -> str | None:
        return str(self.error) if self.error and self.error.field == field else None

    def why_no_result(self) -> str:
        """For a tab that has nothing to show yet: what to do next."""
        if self.study.data is None:
            return "No data yet. Press 1 to open a file or a demo."
        if self.error and self.phase != "running":
            return f"{self.error}\nPress {1 if self.tab_at_fault == 'data' else 2} to correct it."
        return {
            "running": "The study is running. Press 3 to watch it, or s to stop.",
            "stopped": "The run was stopped. Press r to go on: finished fits are kept.",
            "failed": f"{self.failure}\nPress 2 to change the plan, then r to run again.",
        }.get(self.phase, "Nothing has run yet. Press r to run, or 2 to see the plan first.")

    def subscribe(self, listener: Callable[[Topic], None]) -> None:
        self._listeners.append(listener)

    def unsubscribe(self, listener: Callable[[Topic], None]) -> None:
        self._listeners.remove(listener)

    def announce(self, *topics: Topic) -> None:
        for topic in topics:
            for listener in self._listeners:
                listener(topic)
