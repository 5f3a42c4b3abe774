"""The app through a pseudo-terminal: first paint, key latency in a run, stopping, and bytes sent.

Run `python benchmarks/app.py` on a quiet machine. It exits with 1 if a target is missed.
`python benchmarks/app.py PYTHON` instead takes turns with the release installed for that
interpreter, and compares the app's own processor time, which a busy machine changes little.
"""

import contextlib
import fcntl
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator, Sequence

import psutil

LAUNCH = ["-P", "-c", "import sys; from tui_eval._cli import main; sys.exit(main())"]
APP = [sys.executable, *LAUNCH]
MINIMAL_APP = """
from textual.app import App
from textual.widgets import Static
class Minimal(App):
    def compose(self): yield Static("Painted")
Minimal().run()
"""
LONG_RUN = [
    "demo:diabetes",
    *("--model", "ridge alpha=1..5000"),
    *("--evaluator", "bootstrap-oob samples=3000"),
]
STARTS, KEY_PRESSES, SECONDS_OF_TRAFFIC = 7, 100, 5.0
HOME, DOWN = "\x1b[H", "\x1b[B"
_ESCAPE_CODE = re.compile(rb"\x1b\[[0-9;?<>$]*[a-zA-Z]")


class Terminal:
    def __init__(self, descriptor: int, process: subprocess.Popen[bytes]) -> None:
        self._descriptor, self._process = descriptor, process

    def seconds_until(self, pattern: str, keys: str = "") -> float:
        started, seen = time.perf_counter(), b""
        os.write(self._descriptor, keys.encode())
        while not re.search(pattern, shown := _ESCAPE_CODE.sub(b"", seen).decode(errors="ignore")):
            if time.perf_counter() - started > 120:
                raise TimeoutError(f"The screen never showed {pattern!r}, only {shown[-500:]!r}.")
            seen = seen[-2000:] + self._read(1.0)
        return time.perf_counter() - started

    def bytes_within(self, seconds: float) -> int:
        end, count = time.perf_counter() + seconds, 0
        while (left := end - time.perf_counter()) > 0:
            count += len(self._read(left))
        return count

    def own_cpu_seconds(self) -> float:
        return _cpu_seconds([psutil.Process(self._process.pid)])

    def seconds_until_work_ends(self, keys: str) -> float:
        """Until the last moment at which any child or worker uses the processor."""
        children = psutil.Process(self._process.pid).children(recursive=True)
        started = last_work = time.perf_counter()
        os.write(self._descriptor, keys.encode())
        used = _cpu_seconds(children)
        while time.perf_counter() - last_work < 1:
            self.bytes_within(0.02)
            before, used = used, _cpu_seconds(children)
            if used > before:
                last_work = time.perf_counter()
        return last_work - started

    def _read(self, seconds: float) -> bytes:
        ready, _, _ = select.select([self._descriptor], [], [], seconds)
        return os.read(self._descriptor, 2**16) if ready else b""


def _cpu_seconds(processes: Sequence[psutil.Process]) -> float:
    total = 0.0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:2])
    return total


@contextlib.contextmanager
def terminal(command: Sequence[str], columns: int = 80, lines: int = 24) -> Iterator[Terminal]:
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))
    with tempfile.TemporaryDirectory() as state:
        settings = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "XDG_STATE_HOME": state}
        size = {"COLUMNS": str(columns), "LINES": str(lines)}
        process = subprocess.Popen(
            command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | settings | size
        )
        try:
            yield Terminal(ours, process)
        finally:
            children = psutil.Process(process.pid).children(recursive=True)
            process.kill()
            process.wait()
            psutil.wait_procs(children, timeout=2)
            os.close(ours)
            os.close(theirs)


def first_paint() -> Iterator[tuple[str, float, float]]:
    def seconds(command: Sequence[str], text: str) -> float:
        with terminal(command) as screen:
            return screen.seconds_until(text)

    minimal = [sys.executable, "-c", MINIMAL_APP]
    pairs = [(seconds(APP, "Demos"), seconds(minimal, "Painted")) for _ in range(STARTS)]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    yield f"First paint, {ours:.2f} s, over a minimal app's {theirs:.2f} s", ours / theirs, 2


def go_to_the_top(screen: Terminal) -> None:
    screen.seconds_until("plan order", keys="o")
    screen.seconds_until(r"▸. ridge +(alpha=)?1 ", keys=DOWN + HOME)


def move_down(screen: Terminal) -> list[float]:
    """The wait for each key."""
    waits = []
    for row in range(2, KEY_PRESSES + 2):
        waits.append(screen.seconds_until(rf"▸. ridge +(alpha=)?{row} ", keys=DOWN))
        screen.bytes_within(0.05)
    return waits


def during_a_run(columns: int, lines: int) -> Iterator[tuple[str, float, float]]:
    size = f"{columns}x{lines}"
    with terminal([*APP, *LONG_RUN], columns, lines) as screen:
        screen.seconds_until(r"\d+ of 3000")
        sent = screen.bytes_within(SECONDS_OF_TRAFFIC)
        yield f"{size}: a running table, kB/s", sent / SECONDS_OF_TRAFFIC / 1000, 40

        go_to_the_top(screen)
        waits = move_down(screen)
        slow = statistics.quantiles(waits, n=20)[-1]
        label = f"{size}: a key, median {1000 * statistics.median(waits):.0f} ms, 95th percentile"
        yield label, 1000 * slow, 100

        yield f"{size}: stopping, s", screen.seconds_until_work_ends("s"), 0.5
        screen.bytes_within(2)
        yield f"{size}: an idle app, bytes", screen.bytes_within(SECONDS_OF_TRAFFIC), 0


def cost_of_first_paint(python: str) -> float:
    with terminal([python, *LAUNCH]) as screen:
        screen.seconds_until("Demos")
        return screen.own_cpu_seconds()


def cost_of_a_key(python: str, columns: int, lines: int) -> float:
    """In a stopped table, as a running one also draws for as long as the keys happen to take."""
    with terminal([python, *LAUNCH, *LONG_RUN], columns, lines) as screen:
        screen.seconds_until(r"\d+ of 3000")
        screen.seconds_until("stopped", keys="s")
        go_to_the_top(screen)
        before = screen.own_cpu_seconds()
        move_down(screen)
        return (screen.own_cpu_seconds() - before) / KEY_PRESSES


def beside(other: str) -> None:
    for label, measure, turns in (
        ("First paint", cost_of_first_paint, STARTS),
        ("80x24: a key", lambda python: cost_of_a_key(python, 80, 24), 2),
        ("140x40: a key", lambda python: cost_of_a_key(python, 140, 40), 2),
    ):
        pairs = [(measure(sys.executable), measure(other)) for _ in range(turns)]
        ours, theirs = (1000 * statistics.median(each) for each in zip(*pairs, strict=True))
        print(f"{label:<16}{ours:>7.1f} ms against {theirs:.1f}: {ours / theirs:.2f}×", flush=True)


def main() -> int:
    if len(sys.argv) > 1:
        beside(sys.argv[1])
        return 0
    missed = 0
    for measurements in (first_paint(), during_a_run(80, 24), during_a_run(140, 40)):
        for label, figure, target in measurements:
            missed += figure > target
            verdict = "met" if figure <= target else "MISSED"
            print(f"{label:<56}{figure:>8.3g}   at most {target:<4} {verdict}", flush=True)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
