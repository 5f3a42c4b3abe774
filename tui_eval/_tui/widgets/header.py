"""The header: a line for the data and the run's progress, and one for the tabs and warnings."""

import time
from collections.abc import Sequence
from pathlib import Path

from rich.text import Text
from textual.app import RenderResult
from textual.widget import Widget

from tui_eval._core.support.text import counted
from tui_eval._report.numbers import duration, percent
from tui_eval._tui.state import State
from tui_eval._tui.text import fit, shorten

_BAR_CELLS, _STAGE_CELLS = 12, 20
_SECONDS_BEFORE_COUNTING = 3


class Headline(Widget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._wait: str | None = None
        self._since = 0.0

    def on_mount(self) -> None:
        self.set_interval(1, lambda: self._wait and self.refresh())

    def render(self) -> RenderResult:
        if (wait := _wait(self._state)) != self._wait:
            self._wait, self._since = wait, time.monotonic()
        name, status = " tui-eval  ", Text(f"{wait}…", "yellow") if wait else _status(self._state)
        if wait and (seconds := time.monotonic() - self._since) >= _SECONDS_BEFORE_COUNTING:
            status.append(f" {duration(seconds)} so far")
        room = self.size.width - len(name) - status.cell_len - 2
        return Text.assemble((name, "bold"), fit(_subject(self._state), room), " ", status)


def _subject(state: State) -> str:
    if state.study.data is None:
        return "Which model should I use, and how wrong will it really be?"
    parts = [shorten(Path(state.study.data).name, 24)]
    if state.data and (summary := state.data.summary):
        about = f" ({len(summary.classes)} classes)" if summary.classes else ""
        if summary.positive is not None:
            about = f' ({percent(state.data.positive_share)} "{shorten(summary.positive, 12)}")'
        parts += [counted(summary.rows, "row"), f"{shorten(summary.target, 20)}{about}"]
    return " · ".join(parts)


def _wait(state: State) -> str | None:
    """The step under way, if its length is not known, so that only its time so far can be shown."""
    progress = state.progress
    if state.is_reading:
        return "reading"
    if state.phase != "running":
        return None
    if progress is None:
        return "scoring" if state.result and state.result.is_score_only else "starting"
    if state.result is None or state.result.winner is None or progress.share_done < 1:
        return None
    return _stage(state)


def _stage(state: State) -> str:
    """What follows the choice of the winner."""
    stage = state.progress.stage if state.progress else ""
    return shorten(stage.replace("Fitting", "Final estimate").lower(), _STAGE_CELLS)


def _status(state: State) -> Text:
    progress = state.progress
    if state.phase == "running" and progress is not None:
        if not (share := progress.share_done):
            # The time is not known until every model has been timed.
            return Text(f"{progress.fits_done:,} of {progress.fits_total:,} fits", "yellow")
        cells = int(share * _BAR_CELLS)
        left = f" {duration(progress.seconds_left)}" if progress.seconds_left else ""
        bar = ("━" * cells, "green"), ("─" * (_BAR_CELLS - cells), "dim")
        stage = f"{_stage(state)} " if state.result and state.result.winner else ""
        return Text.assemble(stage, *bar, f" {int(100 * share):>2}%{left:<7}")
    if state.outdated:
        return Text("plan changed", "yellow")
    return {
        "stopped": Text("stopped", "yellow"),
        "failed": Text("✗ failed", "red"),
        "done": Text("✓ done", "green"),
    }.get(state.phase, Text())


class TabBar(Widget):
    def __init__(self, state: State, names: Sequence[str]) -> None:
        super().__init__()
        self._state = state
        self._labels = {name: f"{key} {name.title()}" for key, name in enumerate(names, 1)}
        self.current = ""
        self.auto_links = False

    def render(self) -> RenderResult:
        line = Text()
        for name, label in self._labels.items():
            tab = Text(f"[{label}]", "bold cyan") if name == self.current else Text(f" {label} ")
            line += tab.on(click=f"app.show_tab('{name}')")
        if warnings := self._state.warnings:
            note = f"! {counted(len(warnings), 'warning')} (w) "
            note = note.rjust(self.size.width - line.cell_len)
            line += Text(note, "yellow").on(click="app.warnings")
        return line
