"""Keeping keys in the order typed when they arrive together, as they do over a slow link.

Textual lets a field take a letter at once, while a bound key such as Backspace or Enter first
bubbles up to the app. So a later key can overtake it, or reach a dialog that is about to close.
"""

import asyncio
import contextlib
from collections import deque
from typing import Any

from textual.app import App
from textual.events import Key

# How many round trips to wait for: one for the key to reach its binding, and more for the messages
# that its action sends.
_PASSES = 3
# A widget that is being removed never answers.
_TIMEOUT_SECONDS = 0.25


class TypeAhead:
    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._waiting: deque[Key] = deque()
        self._released: Key | None = None
        self._releasing: asyncio.Task[None] | None = None

    @property
    def is_busy(self) -> bool:
        return self._releasing is not None and not self._releasing.done()

    def holds(self, key: Key) -> bool:
        """Whether the key must wait for an earlier one. It is then sent to the app again."""
        if key is self._released:
            return False
        if self.is_busy:
            self._waiting.append(key)
            return True
        self._releasing = asyncio.create_task(self._release_in_turn())
        return False

    async def _release_in_turn(self) -> None:
        await self._let_widgets_catch_up()
        while self._waiting:
            self._released = self._waiting.popleft()
            self._app.post_message(self._released)
            await self._let_widgets_catch_up()

    async def _let_widgets_catch_up(self) -> None:
        app = self._app
        for _ in range(_PASSES):
            if not app.screen_stack:
                return
            for node in (app, *(app.focused or app.screen).ancestors_with_self):
                if node.call_later((reached := asyncio.Event()).set):
                    with contextlib.suppress(TimeoutError):
                        await asyncio.wait_for(reached.wait(), _TIMEOUT_SECONDS)
