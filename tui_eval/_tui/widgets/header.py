"""The header: a line for the data and the run's progress, and one for the tabs and warnings."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from rich.text import Text
from textual import events
from textual.app import RenderResult
from textual.widget import Widget

from tui_eval._core.text import counted
from tui_eval._report.numbers import duration, percent
from tui_eval._tui.state import State
from tui_eval._tui.text import fit, shorten

_BAR_CELLS = 12


class Headline(Widget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state

    def render(self) -> RenderResult:
        name, status = " tui-eval  ", _status(self._state)
        room = self.size.width - len(name) - status.cell_len - 2
        return Text.assemble((name, "bold"), fit(_subject(self._state), room), " ", status)


def _subject(state: State) -> str:
    if state.study.data is None:
        return "Which model should I use, and how wrong will it really be?"
    parts = [shorten(Path(state.study.data).name, 24)]
    if state.data and (summary := state.data.summary):
        about = f"{len(summary.classes)} classes" if summary.classes else "regression"
        if summary.positive is not None:
            about = f"{shorten(summary.positive, 12)} {percent(state.data.positive_share)}"
        parts += [counted(summary.rows, "row"), f"{shorten(summary.target, 20)} ({about})"]
    return " · ".join(parts)


def _status(state: State) -> Text:
    progress = state.progress
    if state.is_reading:
        return Text("reading…", "yellow")
    if state.phase == "running" and progress is not None:
        share = progress.share_done
        cells = int(share * _BAR_CELLS)
        left = f" {duration(progress.seconds_left)}" if progress.seconds_left else ""
        bar = ("━" * cells, "green"), ("─" * (_BAR_CELLS - cells), "dim")
        return Text.assemble(*bar, f" {int(100 * share):>2}%{left:<7}")
    if state.phase == "done" and state.ran != state.study:
        return Text("plan changed", "yellow")
    return {
        "running": Text("starting…", "yellow"),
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

    def render(self) -> RenderResult:
        line = Text()
        for name, label in self._labels.items():
            line += Text(f"[{label}]", "bold cyan") if name == self.current else Text(f" {label} ")
        if warnings := self._state.warnings:
            note = f"! {counted(len(warnings), 'warning')} (w) "
            line.append(note.rjust(self.size.width - line.cell_len), "yellow")
        return line

    async def on_click(self, event: events.Click) -> None:
        end = 0
        for name, label in self._labels.items():
            end += len(label) + 2
            if event.x < end:
                await self.run_action(f"app.show_tab('{name}')")
                return
        if self._state.warnings:
            await self.run_action("app.warnings")
