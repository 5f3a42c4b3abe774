"""A progress bar on standard error, where that is a terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator

from tui_eval._core.events import Event, Progress
from tui_eval._report.numbers import duration


@contextlib.contextmanager
def progress_bar() -> Iterator[Callable[[Event], None]]:
    """Gives what listens to a run's events."""
    if not sys.stderr.isatty():
        yield lambda event: None
        return

    from rich import progress
    from rich.console import Console

    # No thread of its own redraws it: a fit may have borrowed standard error at that moment.
    with progress.Progress(
        "{task.description}",
        progress.BarColumn(bar_width=24),
        progress.TaskProgressColumn(),
        "{task.fields[detail]}",
        console=Console(file=sys.stderr),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("Starting", detail="")

        def show(event: Event) -> None:
            if isinstance(event, Progress):
                left = f", {duration(event.seconds_left)} left" if event.seconds_left else ""
                bar.update(
                    task,
                    description=event.stage,
                    completed=event.share_done,
                    total=1,
                    detail=f"{event.fits_done:,} of {event.fits_total:,} fits{left}",
                    refresh=True,
                )

        yield show
