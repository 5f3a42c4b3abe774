"""Asking for one line of text, which is checked as it is typed."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeAlias

from textual import work
from textual.app import ComposeResult
from textual.widgets import Static

from tui_eval._core.support.errors import Cancelled
from tui_eval._tui.dialogs.dialog import Dialog, Field
from tui_eval._tui.session import JOB_ERRORS
from tui_eval._tui.text import paragraphs

Validator: TypeAlias = Callable[[str], Awaitable[str | None]]
"""Returns or raises what is wrong with a text, if anything."""
_SECONDS_OF_QUIET = 0.15


class CheckedDialog(Dialog[str]):
    """Stays open, with what was typed, for as long as its check objects."""

    def __init__(self, title: str) -> None:
        super().__init__(title)
        # The widgets are kept as attributes, as a check can end after the dialog has closed.
        self.status = Static()
        self._is_accepting = False

    @property
    def text(self) -> str:
        raise NotImplementedError

    async def find_problem(self, text: str, *, is_final: bool) -> str | None:
        raise NotImplementedError

    def say(self, message: str, style: str = "") -> None:
        self.status.update(paragraphs(message, style))

    def on_input_changed(self) -> None:
        if not self._is_accepting:
            self._review()

    def on_input_submitted(self) -> None:
        if not self._is_accepting:
            self._is_accepting = True
            self._review()

    @work(exclusive=True)
    async def _review(self) -> None:
        if not self._is_accepting:
            await asyncio.sleep(_SECONDS_OF_QUIET)
        text = self.text
        try:
            problem = await self.find_problem(text, is_final=self._is_accepting)
        except JOB_ERRORS as error:
            problem = str(error)
        except Cancelled:
            problem = "It was stopped. Press enter to try again."
        if problem is not None:
            self.say(f"✗ {problem}" if problem else "", "red")
        elif self._is_accepting:
            self.answer(text)
        self._is_accepting = False


class Prompt(CheckedDialog):
    def __init__(
        self,
        title: str,
        value: str = "",
        *,
        hint: str = "",
        check: Validator | None = None,
        act: Validator | None = None,
    ) -> None:
        """`check` runs as one types. `act` runs on Enter only, and may object too."""
        super().__init__(title)
        self._field, self._hint, self._check, self._act = Field(value), hint, check, act

    @property
    def text(self) -> str:
        return self._field.value.strip()

    def contents(self) -> ComposeResult:
        if self._hint:
            yield Static(paragraphs(self._hint), classes="muted hint")
        yield self._field
        yield self.status

    async def find_problem(self, text: str, *, is_final: bool) -> str | None:
        if self._check and (problem := await self._check(text)):
            return problem
        acts = is_final and self._act is not None
        self.say("Working…" if acts else "", "yellow")
        return await self._act(text) if is_final and self._act else None
