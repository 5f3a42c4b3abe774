"""The app in a real process, on a pseudo-terminal."""

import contextlib
import os
import pty
import select
import signal
import subprocess
import sys
import termios

import pytest

# Under nohup the app would inherit, and rightly keep, the order to ignore a hang-up.
START = """
import signal, sys
from tui_eval._cli import main
signal.signal(signal.SIGHUP, signal.SIG_DFL)
sys.exit(main())
"""
APP = [sys.executable, "-c", START]
LEAVE_ALTERNATE_SCREEN, SHOW_CURSOR = b"\x1b[?1049l", b"\x1b[?25h"
pytestmark = pytest.mark.slow


@contextlib.contextmanager
def app_on_terminal(stderr=None):
    controller, terminal = pty.openpty()
    app = subprocess.Popen(APP, stdin=terminal, stdout=terminal, stderr=stderr or terminal)
    try:
        yield app, controller, terminal
    finally:
        app.kill()
        app.wait()
        for end in (controller, terminal):
            with contextlib.suppress(OSError):
                os.close(end)


def read_until(controller, text, patience=30):
    seen = b""
    while text not in seen and select.select([controller], [], [], patience)[0]:
        seen += os.read(controller, 2**16)
    return seen


def test_sigterm_restores_the_terminal():
    with app_on_terminal() as (app, controller, terminal):
        assert b"Demos" in read_until(controller, b"Demos")
        app.send_signal(signal.SIGTERM)
        farewell = read_until(controller, SHOW_CURSOR, patience=10)
        status = app.wait(30)
        assert LEAVE_ALTERNATE_SCREEN in farewell
        assert termios.tcgetattr(terminal)[3] & termios.ECHO
        assert status == 130


def test_it_draws_with_stderr_redirected_and_ends_when_the_terminal_goes(tmp_path):
    with (tmp_path / "log").open("wb") as log, app_on_terminal(log) as (app, controller, _):
        assert b"Demos" in read_until(controller, b"Demos")
        assert (tmp_path / "log").read_bytes() == b""
        os.close(controller)
        app.send_signal(signal.SIGHUP)
        assert app.wait(30) != 0
