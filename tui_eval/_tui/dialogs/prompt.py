"""Asking for one line of text, which is checked as it is typed."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from textual import work
from textual.app import ComposeResult
from textual.widgets import Input, Static

from tui_eval._tui.dialogs.dialog import Dialog, Field
from tui_eval._tui.text import paragraphs

Check: TypeAlias = Callable[[str], Awaitable[str | None]]
"""Says what is wrong with a text, if anything."""
_SECONDS_OF_QUIET = 0.15


class CheckedDialog(Dialog[str]):
    """Stays open, with what was typed, for as long as its check objects."""

    def __init__(self, title: str, check: Check | None) -> None:
        super().__init__(title)
        self._check = check
        self._is_accepting = False

    @property
    def text(self) -> str:
        raise NotImplementedError

    def report(self, objection: str | None) -> None:
        error = self.query_one("#objection", Static)
        error.update(paragraphs(f"✗ {objection}" if objection else ""))

    async def objection(self) -> str | None:
        return await self._check(self.text) if self._check else None

    def on_input_changed(self) -> None:
        if not self._is_accepting:
            self._review()

    async def on_input_submitted(self) -> None:
        self._is_accepting = True
        self._review()

    @work(exclusive=True)
    async def _review(self) -> None:
        if not self._is_accepting:
            await asyncio.sleep(_SECONDS_OF_QUIET)
        text = self.text
        objection = await self.objection()
        self.report(objection)
        if self._is_accepting and objection is None:
            self.answer(text)
        self._is_accepting = False


class Prompt(CheckedDialog):
    def __init__(
        self, title: str, value: str = "", *, hint: str = "", check: Check | None = None
    ) -> None:
        super().__init__(title, check)
        self._field, self._hint = Field(value), hint

    @property
    def text(self) -> str:
        return self._field.value.strip()

    def contents(self) -> ComposeResult:
        if self._hint:
            yield Static(paragraphs(self._hint), classes="muted hint")
        yield self._field
        yield Static(id="objection", classes="error")
