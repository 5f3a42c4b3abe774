"""Actions on files: open data or a study, resume a run, save a study, export a run."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import Cancelled, InputError
from tui_eval._data.readers.demos import DEMOS
from tui_eval._store import study_file
from tui_eval._store.outputs import refuse_to_overwrite
from tui_eval._store.recent import recent_runs, source_key
from tui_eval._store.run_folder import RESULT, STUDY, is_saved_run
from tui_eval._store.state import UnfinishedRun, unfinished_runs
from tui_eval._store.study_file import StudyFile, is_study_file, read_study, write_study
from tui_eval._tui.base_app import BaseApp
from tui_eval._tui.child.context import SavedFolder
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.dialogs.files import FilePicker
from tui_eval._tui.dialogs.prompt import Prompt
from tui_eval._tui.jobs.running import export_run
from tui_eval._tui.jobs.saved_runs import read_saved
from tui_eval._tui.session import JOB_ERRORS, Session

DEMO_SOURCES = {f"demo:{name}": about for name, about in DEMOS.items()}


async def open_study(
    app: BaseApp, study: Study, plugin_files: Sequence[str] = (), *, runs: bool | None = None
) -> None:
    """Unless `runs` says otherwise, the run starts at once where the target is known."""
    if runs is None and (last := _last_settings(app, study)):
        study, runs = last, False
    with contextlib.suppress(Cancelled):
        try:
            if plugin_files:
                await app.session.load_plugins(plugin_files)
        except JOB_ERRORS as error:
            app.notify_error(str(error))
            return
        app.session.open(study)
        _offer_to_resume(app, study)
        if runs is None:
            runs = study.target is not None or (study.data or "").startswith("demo:")
        await (app.action_run() if runs else app.action_show_tab("data"))


async def open_saved(
    app: BaseApp, folder: str, edited: Study | None = None, *, is_own: bool = False
) -> None:
    """Shows a run folder's result, with no fit. `edited` is its study under other options."""
    path, session = Path(folder).expanduser(), app.session
    with contextlib.suppress(Cancelled):
        try:
            own_files = session.setup.plugin_files
            saved = study_file.open_study(
                str(path / STUDY), None, own_files, trust=app.trust or is_own
            )
            if saved.plugin_files:
                await session.load_plugins(saved.plugin_files)
            result = await session.ask_quick(read_saved, folder)
        except JOB_ERRORS as error:
            app.notify_error(str(error))
            return
        session.open(edited or saved.study)
        session.show_saved(SavedFolder(path, app.trust), saved.study, result)
        await app.action_show_tab("compare")


def _last_settings(app: BaseApp, study: Study) -> Study | None:
    """Those of the file's latest run, where the user gave none and they need no more plugins."""
    if not study.data or study != Study(data=study.data) or study.data.startswith("demo:"):
        return None
    setup, source = app.session.setup, source_key(study.data)
    for run in [run for run in recent_runs(setup.state_folder) if run.data == source][:1]:
        with contextlib.suppress(InputError):
            saved = run.study()
            if set(map(source_key, saved.plugin_files)) <= set(map(source_key, setup.plugin_files)):
                app.notify_text(
                    f"It has the settings of its run on {run.finished:%d %b}. To drop them, press "
                    'ctrl+p and choose "Start afresh".'
                )
                return replace(saved.study, data=study.data)
    return None


async def open_source(app: BaseApp, source: str | None = None) -> None:
    """A data file, a demo or a study file. With none, asks for one."""
    source = source or await app.push_screen_wait(FilePicker("Open data or a study", DEMO_SOURCES))
    if source is None:
        return
    if Path(source).name == RESULT and is_saved_run(folder := str(Path(source).parent)):
        await open_saved(app, folder)
        return
    # Until a file has been read, the command line's options apply to the one opened.
    options = Study() if app.state.data else app.state.study
    saved = StudyFile(replace(options, data=source))
    if is_study_file(source):
        try:
            own_files = app.session.setup.plugin_files
            saved = study_file.open_study(source, None, own_files, trust=app.trust)
        except JOB_ERRORS as error:
            app.notify_error(str(error))
            return
    await open_study(app, saved.study, saved.plugin_files)


async def save_study(app: BaseApp) -> None:
    async def save(name: str) -> str | None:
        if not is_study_file(name):
            return "The name of a study file ends in .toml."
        if os.path.lexists(os.path.expanduser(name)):  # noqa: PTH111 - it never raises
            # An earlier study may be replaced. Any other file may not.
            read_study(name)
        refuse_to_overwrite(Path(name).expanduser(), ())
        study = app.state.plan.study if app.state.plan else app.state.study
        write_study(name, StudyFile(study, app.session.setup.plugin_files))
        return None

    hint = 'It holds every choice made here. Open it again, or give it to "tui-eval run".'
    usual = _free_name(app.state.study, "study", ".toml")
    if name := await app.push_screen_wait(Prompt("Save the study as", usual, hint=hint, act=save)):
        app.notify_text(f"Saved {name}.")


async def export(app: BaseApp) -> None:
    if app.state.reported is None:
        app.notify_text(f"There is nothing to export. {app.state.why_no_result()}")
        return
    (study, result), fingerprint = app.state.reported, app.state.fingerprint

    async def save(folder: str) -> str | None:
        if not folder:
            return "Name a folder."
        await app.session.ask(
            export_run, study, result, fingerprint, folder, on_event=app.notify_text
        )
        return None

    hint = "A folder with report.html, its tables and figures, the study and the winner."
    prompt = Prompt("Export the run to", _free_name(study, "run"), hint=hint, act=save)
    if folder := await app.push_screen_wait(prompt):
        app.state.report_path = str(Path(folder, "report.html"))
        app.state.announce("export")
        app.notify_text(f"Exported. Open {app.state.report_path} in a browser.")


def _offer_to_resume(app: BaseApp, study: Study) -> None:
    """Offers an unfinished run, whose study may have been edited in the app before it ended."""
    source = source_key(study.data or "")
    for run in runs_to_resume(app.session).values():
        is_same_data = source == source_key(run.study.data or "")
        if is_same_data and run.study.models != study.models:
            app.notify_text('A run on this data is unfinished. Press ctrl+p and choose "Resume".')


def _free_name(study: Study, noun: str, suffix: str = "") -> str:
    stem = f"{Path(study.data or 'new').stem.removeprefix('demo:')[:100]}-{noun}"
    name, count = stem + suffix, 1
    while os.path.lexists(name):
        count += 1
        name = f"{stem}-{count}{suffix}"
    return name


def runs_to_resume(session: Session) -> dict[str, UnfinishedRun]:
    """The unfinished runs, each keyed by a line that tells it from the others."""
    return {
        f"{Path(run.study.data or '').name}, {run.started:%d %b %H:%M:%S}": run
        for run in unfinished_runs(session.setup.state_folder)
    }


async def resume(app: BaseApp, label: str | None = None) -> None:
    runs = runs_to_resume(app.session)
    if not runs:
        app.notify_text("No run is unfinished.")
        return
    options = {name: f"predicting {run.study.target}" for name, run in runs.items()}
    if run := runs.get(label or await app.push_screen_wait(Choice("Resume", options)) or ""):
        await open_study(app, run.study, run.plugin_files)
