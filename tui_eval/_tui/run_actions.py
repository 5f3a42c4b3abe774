"""Actions on finished runs: list them, reopen one, compare two, and check a winner on a file."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from tui_eval._core.support.errors import Cancelled
from tui_eval._store.recent import RecentRun, recent_runs
from tui_eval._store.run_folder import is_saved_run
from tui_eval._tui.base_app import BaseApp
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.dialogs.files import FilePicker
from tui_eval._tui.dialogs.text_page import TextPage
from tui_eval._tui.explanation import Explanation, with_places
from tui_eval._tui.file_actions import open_saved, open_study
from tui_eval._tui.jobs.saved_runs import check_on_file, compare_saved, outcomes_of
from tui_eval._tui.session import JOB_ERRORS, Session

_MOST_FOLDERS_TRIED = 200
_WIDEST_PAGE, _PAGE_MARGINS = 94, 6


def finished_runs(session: Session) -> dict[str, RecentRun]:
    """The app's own, newest first, each keyed by a line that tells it from the others."""
    runs: dict[str, RecentRun] = {}
    for run in recent_runs(session.setup.state_folder):
        label = f"{Path(run.data).name}, {run.finished:%d %b %H:%M}"
        namesakes = sum(other.startswith(label) for other in runs)
        runs[f"{label} ({namesakes + 1})" if namesakes else label] = run
    return runs


def saved_here() -> list[str]:
    """The run folders in the working folder, newest first."""
    with contextlib.suppress(OSError), os.scandir() as entries:
        folders = [entry for entry in entries if entry.is_dir()][:_MOST_FOLDERS_TRIED]
        runs = [entry for entry in folders if is_saved_run(entry.name)]
        return [entry.name for entry in sorted(runs, key=lambda entry: -entry.stat().st_mtime)]
    return []


async def reopen(app: BaseApp, label: str | None = None) -> None:
    """A recent run is repeated from its journal, so that every view works. A folder is shown."""
    runs = finished_runs(app.session)
    with contextlib.suppress(Cancelled):
        label = label or await _choose(app, "Open a run", await _described(app))
    if label is None:
        return
    if (run := runs.get(label)) is None:
        await open_saved(app, label)
    elif not (run.data.startswith("demo:") or os.path.exists(run.data)):  # noqa: PTH110
        await open_saved(app, str(run.folder), is_own=True)
    else:
        try:
            saved = run.study()
        except JOB_ERRORS as error:
            app.notify_error(str(error))
        else:
            await open_study(app, saved.study, saved.plugin_files, runs=True)


async def compare(app: BaseApp) -> None:
    with contextlib.suppress(Cancelled):
        described, recent = await _described(app), finished_runs(app.session)
        if len(described) < 2:
            app.notify_text("It takes two finished runs. Change the plan, and press r again.")
        elif first := await _choose(app, "Compare this run", described):
            del described[first]
            if second := await _choose(app, f"Compare {first} with", described):
                folders = {n: str(recent[n].folder) if n in recent else n for n in (first, second)}
                await _show(app, "Did the change help?", compare_saved, folders)


async def check(app: BaseApp) -> None:
    state = app.state
    if (result := state.finished) is None:
        app.notify_text(f"There is no winner to check. {state.why_no_result()}")
    elif source := await app.push_screen_wait(FilePicker("File of new rows to check it on")):
        with contextlib.suppress(Cancelled):
            run = (state.ran, result, state.fingerprint)
            await _show(app, "Does it still hold?", check_on_file, *run, source)


async def _described(app: BaseApp) -> dict[str, str]:
    described = {label: run.outcome for label, run in finished_runs(app.session).items()}
    with contextlib.suppress(*JOB_ERRORS):
        described |= await app.session.ask_quick(outcomes_of, saved_here())
    return described


async def _choose(app: BaseApp, title: str, runs: dict[str, str]) -> str | None:
    if not runs:
        app.notify_text("No run has finished yet.")
        return None
    return await app.push_screen_wait(Choice(title, runs))


async def _show(app: BaseApp, question: str, job: Callable[..., str], *args: object) -> None:
    app.notify_text("Working…")
    try:
        text = await app.session.ask(job, *args, min(app.size.width - _PAGE_MARGINS, _WIDEST_PAGE))
    except JOB_ERRORS as error:
        text = with_places(str(error))
    app.clear_notifications()
    app.push_screen(TextPage("Result", [Explanation(question, text)]))
