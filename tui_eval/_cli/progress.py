"""Progress bars on standard error, where that is a terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from tui_eval._core.results.events import Event, Progress
from tui_eval._report.numbers import duration


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[Event], None]]:
    """Yields the callback for a run's events."""
    with _bar() as draw:

        def show(event: Event) -> None:
            if isinstance(event, Progress):
                left = f", {duration(event.seconds_left)} left" if event.seconds_left else ""
                fits = f"{event.fits_done:,} of {event.fits_total:,} fits{left}"
                draw(event.stage, event.share_done, fits)

        draw("Starting", 0, "")
        yield show


@contextlib.contextmanager
def reading_bar() -> Iterator[Callable[[float], None]]:
    """Yields the callback for the share of a large file that has been read."""
    with _bar() as draw:
        yield lambda share: draw("Reading" if share < 1 else "Checking the data", share, "")


@contextlib.contextmanager
def _bar() -> Iterator[Callable[[str, float, str], None]]:
    """Yields `draw(stage, share done, detail)`. Nothing shows until it is called."""
    if not sys.stderr.isatty():
        yield lambda stage, share, detail: None
        return

    from rich import progress
    from rich.console import Console

    # No thread of its own redraws it: a fit may have borrowed standard error at that moment.
    bar = progress.Progress(
        "{task.description}",
        progress.BarColumn(bar_width=24),
        progress.TaskProgressColumn(),
        "{task.fields[detail]}",
        console=Console(file=sys.stderr),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task("", total=1, detail="")

    def draw(stage: str, share: float, detail: str) -> None:
        bar.update(task, description=stage, completed=share, detail=detail, refresh=True)
        bar.start()

    try:
        yield draw
    finally:
        if bar.live.is_started:
            bar.stop()
