"""Collecting a run's warnings, and containing plugins that raise or print."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Iterable, Iterator
from typing import Any

from tui_eval._core.support.capture import captured, raised_within
from tui_eval._core.support.errors import Cancelled, NotApplicable, describe
from tui_eval._core.support.notice import Notice
from tui_eval._host.configured import Configured


class Notices:
    def __init__(self, metrics: Iterable[Configured[Any]] = (), *, debug: bool = False) -> None:
        """Other plugins call the `metrics`, and are not to blame for what those raise."""
        self._metrics = tuple(metrics)
        self._debug = debug
        self._notices: set[Notice] = set()
        self._shown: set[str] = set()

    def warn(self, code: str, message: str) -> None:
        self._notices.add(Notice(code, message))

    def collected(self) -> list[Notice]:
        """In an order that does not depend on which work finished first."""
        return sorted(self._notices, key=lambda notice: (notice.code, notice.message))

    @contextlib.contextmanager
    def forgotten_if_cancelled(self) -> Iterator[None]:
        """Work that is given up leaves no warning."""
        before = set(self._notices)
        try:
            yield
        except Cancelled:
            self._notices = before
            raise

    def show_traceback(self, text: str) -> None:
        if self._debug and text not in self._shown:
            self._shown.add(text)
            sys.stderr.write(text)

    def printed(self, culprit: Configured[Any], text: str) -> None:
        if text.strip():
            self.warn(
                "plugin-output",
                f"Code from {culprit.origin} printed while {culprit.name} ran. "
                "Pass --debug to see it.",
            )
            self.show_traceback(text)

    @contextlib.contextmanager
    def guard(self, plugin: Configured[Any]) -> Iterator[None]:
        """Turns anything that the plugin raises into `NotApplicable`, naming its origin."""
        with captured() as call:
            yield
        self.printed(plugin, call.printed)
        if isinstance(call.error, NotApplicable):
            raise call.error
        if call.error is not None:
            self.show_traceback(call.traceback)
            at_fault = (each for each in self._metrics if raised_within(call.error, each.instance))
            raise self.fault(next(at_fault, plugin), describe(call.error)) from call.error

    def fault(self, plugin: Configured[Any], reason: str) -> NotApplicable:
        message = f"{plugin.name} (from {plugin.origin}) failed: {reason}"
        self.warn("plugin-failed", f"{message}. Pass --debug for its traceback.")
        return NotApplicable(message)
