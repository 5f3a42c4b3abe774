"""The installed command, in a process of its own."""

import os
import subprocess
import sysconfig
from pathlib import Path

from tests.flats import Outcome

TUI_EVAL = [Path(sysconfig.get_path("scripts"), "tui-eval")]


def fresh_command(*args, env=None, **options):
    """As `command`. The options are those of `subprocess.run`."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": 300, **options}
    done = subprocess.run(
        [*TUI_EVAL, *map(str, args)], env=os.environ | (env or {}), text=True, **options
    )
    return Outcome(done.returncode, done.stdout, done.stderr)
