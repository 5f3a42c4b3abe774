"""Running with an output folder, and saving what a run found."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tui_eval._core.results.events import Event, Progress
from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import InputError, RunFailed
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.set_aside import first_splits
from tui_eval._host.loading import load_plugins
from tui_eval._report.document.files import report_files
from tui_eval._report.result_json import json_text, to_document
from tui_eval._report.spreadsheet import csv_bytes, held_out_columns, result_columns
from tui_eval._store import run_folder
from tui_eval._store.held_out_file import design_bytes
from tui_eval._store.journal import SqliteJournal
from tui_eval._store.model_file import model_bytes
from tui_eval._store.outputs import refuse_if_input, refuse_to_overwrite, study_inputs
from tui_eval._store.run_folder import RunFolder
from tui_eval._store.splits_file import write_splits
from tui_eval._store.study_file import StudyFile, study_bytes
from tui_eval._workflow.answering import answer
from tui_eval._workflow.posed_plan import question_in
from tui_eval._workflow.predicting import fit_winner
from tui_eval._workflow.procedure import procedure_of
from tui_eval._workflow.saved_runs.comparing import beside_earlier


@dataclass(frozen=True)
class OpenRun:
    """A plan, and the folder that keeps its fits and its results, if it has one."""

    plan: Plan
    folder: RunFolder | None
    tell: Callable[[str], None]

    def run(
        self,
        compute: Compute,
        *,
        on_event: Callable[[Event], None] = lambda event: None,
        cancel: Callable[[], bool] = lambda: False,
    ) -> Result:
        """Fits only what the folder's journal lacks."""
        reused = 0

        def listen(event: Event) -> None:
            nonlocal reused
            reused = event.fits_reused if isinstance(event, Progress) else reused
            on_event(event)

        if self.folder is None:
            result = answer(self.plan, compute, self.tell, on_event=on_event, cancel=cancel)
        else:
            path = self.folder.path / run_folder.JOURNAL
            with contextlib.closing(SqliteJournal(path, self.tell)) as journal:
                self.folder.begin(_study_file(self.plan, self.folder))
                result = answer(
                    self.plan,
                    compute,
                    self.tell,
                    journal=journal,
                    needs_model=True,
                    on_event=listen,
                    cancel=cancel,
                )
        if reused:
            self.tell(f"Fits reused from the journal: {reused:,}.")
        return result

    def save(self, result: Result) -> None:
        if self.folder is None:
            return
        plan = self.plan.cut_to(len(result.candidates))
        files = {
            run_folder.STUDY: _study_file(plan, self.folder),
            run_folder.RESULT: json_text(to_document(result)).encode(),
            "table.csv": csv_bytes(result_columns(result)),
            **report_files(
                result, procedure_of(plan, was_cut_short=plan.candidates != self.plan.candidates)
            ),
        }
        if not result.is_score_only:
            files |= self._winner_files(result)
        for name in files:
            refuse_if_input(self.folder.path / name, inputs_of(self.plan))
        if earlier := self.folder.finish(files, _study_file(self.plan, self.folder)):
            moved = f'The folder held other results, which are now in "{earlier}".'
            compared = beside_earlier(earlier, self.folder.path, load_plugins(plan.plugin_files))
            self.tell(f"{moved} {compared}".strip())

    def _winner_files(self, result: Result) -> dict[str, bytes]:
        files = held_out_files(self.plan, result)
        try:
            files[run_folder.MODEL] = model_bytes(fit_winner(self.plan, result))
        except RunFailed as error:
            self.tell(f"The run is saved without its model: {error}")
        return files


def held_out_files(plan: Plan, result: Result) -> dict[str, bytes]:
    if not (result.selected and (held_out := result.selected.held_out)):
        return {}
    keys = question_in(plan).held_out_keys(held_out)
    return {
        run_folder.HELD_OUT: csv_bytes([*keys, *held_out_columns(held_out, result.data.classes)]),
        run_folder.HELD_OUT_DESIGN: design_bytes(held_out),
    }


def _study_file(plan: Plan, folder: RunFolder) -> bytes:
    return study_bytes(StudyFile(plan.study, plan.plugin_files), folder.path)


@contextlib.contextmanager
def open_run(
    plan: Plan, directory: str | Path | None, tell: Callable[[str], None]
) -> Iterator[OpenRun]:
    """Refuses a folder that is foreign, in use or read-only before anything is fitted."""
    if directory == "":
        raise InputError("The output folder has no name. Give it one.")
    if directory is None:
        yield OpenRun(plan, None, tell)
    else:
        path = Path(directory).expanduser()
        for own in run_folder.own_files(path):
            refuse_if_input(own, inputs_of(plan))
        with run_folder.claim(path, tell) as folder:
            yield OpenRun(plan, folder, tell)


def save_run(
    directory: str | Path,
    plan: Plan,
    result: Result,
    tell: Callable[[str], None] = lambda message: None,
) -> None:
    """Writes the folder of a run that finished without one."""
    with open_run(plan, directory, tell) as job:
        job.save(result)


def save_splits(plan: Plan, file: str, study_file: str | None = None) -> None:
    path = Path(file).expanduser()
    refuse_to_overwrite(path, [study_file, *inputs_of(plan)])
    write_splits(path, first_splits(plan))


def inputs_of(plan: Plan) -> list[str]:
    return study_inputs(StudyFile(plan.study, plan.plugin_files))
