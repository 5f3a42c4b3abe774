"""Running `tui-eval run` on one core, for its result, processor time and peak memory."""

import json
import os
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Finished:
    result: dict[str, Any]
    seconds: float
    """Start-up included."""
    peak_bytes: int


def run_command(*words: str | Path) -> Finished:
    program = Path(sysconfig.get_path("scripts"), "tui-eval")
    command = [program, "run", *words, "--jobs", "1", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read()
        _, status, used = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    unit = 1 if sys.platform == "darwin" else 1024
    return Finished(json.loads(printed), used.ru_utime + used.ru_stime, used.ru_maxrss * unit)
