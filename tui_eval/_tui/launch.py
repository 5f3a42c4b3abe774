"""Opening the app in the terminal."""

import asyncio
import gc
import locale
import os
import signal
import sys
import threading
from collections.abc import Sequence

from tui_eval._core.study.study import Compute, Study
from tui_eval._core.support.text import printable
from tui_eval._tui.app import EvalApp
from tui_eval._workflow.command_line import command_line

_STOP_SIGNALS = [s for s in signal.Signals if s.name in ("SIGINT", "SIGTERM", "SIGHUP")]
_INTERRUPTED, _SECONDS_TO_EXIT = 130, 3.0


def launch(
    study: Study,
    compute: Compute,
    plugin_files: Sequence[str],
    *,
    trust: bool,
    saved_run: str | None,
) -> None:
    ascii_only = bool(os.environ.get("TUI_EVAL_ASCII")) or (
        os.name == "posix" and locale.getpreferredencoding().upper() != "UTF-8"
    )
    # At the default thresholds, a table of thousands of rows sets off full garbage collections,
    # which delay keys.
    gc.set_threshold(50_000, 20)
    app = EvalApp(
        study,
        compute=compute,
        plugin_files=plugin_files,
        trust=trust,
        saved_run=saved_run,
        ascii_only=ascii_only,
    )
    # Textual draws on this stream, which may be redirected. A crash report still goes to stderr.
    sys.__stderr__ = sys.__stdout__  # type: ignore[misc]
    asyncio.run(_run_until_signalled(app))
    if app.return_code:
        raise SystemExit(app.return_code)
    for line in farewell(app):
        print(printable(line))


def farewell(app: EvalApp) -> list[str]:
    """What stays in the terminal once the screen has gone."""
    from tui_eval._report.sentences import answer  # The first paint does not need it.

    if (reported := app.state.reported) is None:
        return []
    study, result = reported
    command = command_line(study, app.session.setup.plugin_files)
    return [*answer(result), "", "To repeat this run:", command]


async def _run_until_signalled(app: EvalApp) -> None:
    """A signal makes it quit as `q` does, which restores the terminal."""
    loop = asyncio.get_running_loop()

    def stop(number: int, frame: object) -> None:
        loop.call_soon_threadsafe(app.exit, None, _INTERRUPTED)
        # Textual may wait for ever to write to a terminal that has gone.
        deadline = threading.Timer(_SECONDS_TO_EXIT, os._exit, [_INTERRUPTED])
        deadline.daemon = True
        deadline.start()

    for number in _STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, stop)
    await app.run_async()
