"""The Predict tab."""

import math
import os
from functools import partial
from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.widgets import Static

from tui_eval._core.results.result import Result
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.text import counted
from tui_eval._report import sentences
from tui_eval._report.names import name_in_words
from tui_eval._report.numbers import level, number
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.dialogs.files import FilePicker
from tui_eval._tui.dialogs.number import read_share
from tui_eval._tui.dialogs.prompt import Prompt
from tui_eval._tui.jobs.predicting import PredictionPreview, predict_file
from tui_eval._tui.tabs.base import Tab
from tui_eval._tui.tabs.job_views import WORKING, start_fitting
from tui_eval._tui.text import paragraphs, plain, set_titles
from tui_eval._tui.widgets.entries import Entries, Entry
from tui_eval._tui.widgets.sentences import Sentences
from tui_eval._tui.widgets.table import TableWidget

_APPLY, _KEEP, _WRITE = "Apply it to a file", "Keep its columns", "Write the predictions"
_RANGE, _SAVE = "Give each a range", "Save it, with a report"
_FORECAST, _CHECK = "Forecast", "Check it on a file"
_ON_RANGES = (
    "The share of true values that should lie between the columns low and high.\n"
    "Leave it empty for no range."
)
_CELLS_PER_COLUMN = 12


class PredictTab(Tab):
    """Use the winner. It is fitted again on all rows, and prepares new rows as it did its own. It
    keeps your labels and the study's threshold.

    Apply it to a file that has the same columns, in any order and any format that the Data
    tab reads. The preview shows the first rows, and says what to distrust, such as unseen
    categories or values outside the training range. Keep a column, such as an identifier, to have
    it beside each prediction. Nothing is written until you write the CSV, and an existing file is
    replaced only if you say so.

    A numeric prediction can have a range, from the winner's misses on unseen rows. How often it
    holds is an average over rows like the file's, and no promise for any one row.

    A forecast starts from the data's last values, and needs no file. Apply it to one to give the
    next values of known columns, or newer history.

    Saving writes a folder with the model, the study, the tables and report.html, one file to open
    in a browser or to send on. Use the model later with: tui-eval predict FOLDER FILE
    """

    WATCHES = frozenset({"result", "plan", "export"})
    _result: Result | None = None
    _source: str | None = None
    _output: str | None = None
    _keep: tuple[str, ...] = ()
    _coverage: float | None = None
    _preview: PredictionPreview | None = None
    _status = ("", "", False)
    """The step that it is about, its text, and whether that is an error."""

    def compose(self) -> ComposeResult:
        yield Static(classes="empty")
        yield Sentences(id="verdict")
        yield Entries("Use the winner")
        yield Vertical(
            Static(classes="note"), TableWidget(classes=""), id="preview", classes="panel"
        )

    def redraw(self) -> None:
        result = self.state.finished
        self.set_class(result is None, "-no-result")
        self.query_one(".empty", Static).update(paragraphs(self.state.why_no_result()))
        if result is not self._result:
            self._result, self._preview, self._status = result, None, ("", "", False)
            self._source, self._keep = None, ()
        if result is not None and result.winner is not None:
            self._coverage = None if result.data.classes else self._coverage
            said = (
                sentences.final_sentence(result),
                sentences.interval_sentence(result),
                sentences.threshold_sentence(result),
                sentences.outcomes_sentence(result),
            )
            lines = (
                plain(self.state.outdated, "yellow"),
                plain(f"★ {name_in_words(result.winner)}", "bold"),
                plain(" ".join(filter(None, said))),
            )
            self.query_one("#verdict", Sentences).show(Text("\n").join(filter(None, lines)))
            self._show_steps(result)
            self._show_preview()
        if self.has_focus_within:
            self.enter()

    def enter(self) -> None:
        self.screen.set_focus(self.query_one(Entries) if self._result else self)

    def on_resize(self) -> None:
        self._show_preview()

    @property
    def _is_forecast(self) -> bool:
        return self.state.ran is not None and self.state.ran.horizon is not None

    def _show_steps(self, result: Result) -> None:
        coverage = self._coverage and f"to hold {level(self._coverage)} of true values"
        saved = self.state.report_path and f"✓ open {self.state.report_path} in a browser"
        steps = {
            _APPLY: (self._source, "choose a file of new rows", self._ask_source),
            _KEEP: (", ".join(self._keep), "none", self._ask_keep),
            _RANGE: (coverage or None, "none", self._ask_coverage),
            _WRITE: (None, "as a CSV file", self._ask_output),
            _SAVE: (saved, "a folder with report.html", self._export),
            _CHECK: (None, "does it still hold on new rows?", self._check),
        }
        if self._is_forecast:
            steps[_APPLY] = (self._source, "known columns, or newer history", self._ask_source)
            steps = {_FORECAST: (None, "the next steps of every series", self._forecast), **steps}
        if result.is_score_only:
            steps = {_SAVE: steps[_SAVE]}
        elif result.data.classes:
            del steps[_RANGE]
        about, status, is_error = self._status
        entries = []
        for label, (value, hint, act) in steps.items():
            error = status if label == about and is_error else None
            value = status if label == about and not is_error else value
            entries.append(Entry(label, value or hint, act, is_default=not value, error=error))
        self.query_one(Entries).show_entries(entries)

    def _show_preview(self) -> None:
        panel, preview = self.query_one("#preview"), self._preview
        note, table = panel.query_one(Static), panel.query_one(TableWidget)
        if preview is None:
            set_titles(panel, "Predictions")
            if self._result is not None and self._result.is_score_only:
                note.update("These predictions were made elsewhere, so there is no model to apply.")
            else:
                first = _FORECAST if self._is_forecast else _APPLY
                note.update(f'None yet. Press enter on "{first}".')
            note.display, table.visible = True, False
            return
        columns = preview.columns[: max(self.size.width // _CELLS_PER_COLUMN, len(self._keep) + 1)]
        rows = list(zip(*(map(_cell, values) for _, values in columns), strict=True))
        table.show_rows(
            ["row", *(name for name, _ in columns)],
            ">" * (len(columns) + 1),
            [[str(place), *row] for place, row in enumerate(rows, 1)],
        )
        is_part = len(rows) < preview.rows or len(columns) < len(preview.columns)
        title = f"Predictions for {counted(preview.rows, 'row')}"
        set_titles(panel, title, "a preview: the CSV holds them all" if is_part else "")
        note.update(paragraphs("\n".join(f"! {notice.message}" for notice in preview.warnings)))
        note.display = bool(preview.warnings)

    def _tell(self, step: str, text: str, *, is_error: bool = False) -> None:
        self._status = (step if text else "", text, is_error)
        self.redraw()

    def _export(self) -> None:
        self.call_later(self.app.run_action, "export")

    def _check(self) -> None:
        self.call_later(self.app.run_action, "check_winner")

    def _forecast(self) -> None:
        self._source, self._keep, self._preview = None, (), None
        self._start(_FORECAST)

    def _ask_source(self) -> None:
        def accept(source: str) -> None:
            self._source, self._keep = source, ()
            self._preview = self._output = None
            self._start(_APPLY)

        FilePicker("File of new rows").open(accept)

    def _ask_keep(self) -> None:
        def toggle(name: str) -> None:
            others = tuple(kept for kept in self._keep if kept != name)
            self._keep = others if name in self._keep else (*others, name)
            self._start(_KEEP)

        if self._preview is None or self._source is None:
            self._tell(_KEEP, "Apply the winner to a file first.", is_error=True)
            return
        options = {
            name: "kept: choose it to drop it" if name in self._keep else ""
            for name in self._preview.file_columns
        }
        Choice("Column to keep", options).open(toggle)

    def _ask_coverage(self) -> None:
        async def check(text: str) -> None:
            if text and not 0 < read_share(text) < 1:
                raise InputError("Give a percentage between 0 and 100, such as 90%.")

        def accept(text: str) -> None:
            self._coverage = read_share(text) if text else None
            self._tell(_RANGE, "")
            if self._source is not None or self._is_forecast:
                self._start(_RANGE)

        usual = level(self._coverage or 0.9)
        Prompt(
            "How often should the range hold the true value?", usual, hint=_ON_RANGES, check=check
        ).open(accept)

    def _ask_output(self) -> None:
        if self._preview is None and not self._is_forecast:
            self._tell(_WRITE, "Apply the winner to a file first.", is_error=True)
            return
        name = "forecast" if self._is_forecast else f"{Path(self._source or '').stem}-predictions"
        proposed = self._output or f"{name}.csv"
        Prompt(_WRITE, proposed).open(self._write)

    def _write(self, output: str) -> None:
        def confirm(answer: str) -> None:
            if answer == "Replace it":
                self._start(_WRITE, output)

        self._output = output or self._output
        # Unlike pathlib's, these do not raise for a name that the system cannot hold.
        if output and os.path.isfile(os.path.expanduser(output)):  # noqa: PTH111, PTH113
            options = {"Keep it": "write nothing", "Replace it": "its contents are lost"}
            Choice(f"{output} exists", options).open(confirm)
        elif output:
            self._start(_WRITE, output)

    def _start(self, step: str, output: str | None = None) -> None:
        if self._result is not None:
            start_fitting(self, partial(self._predict, step, output), partial(self._tell, step))

    async def _predict(self, step: str, output: str | None) -> None:
        result, study, fingerprint = self._result, self.state.ran, self.state.fingerprint
        self._tell(step, WORKING)
        preview = await self.session.ask(
            predict_file,
            study,
            result,
            fingerprint,
            self._source,
            self._keep,
            self._coverage,
            output,
        )
        self._preview = preview if result is self._result else None
        self._tell(step, f"✓ {counted(preview.rows, 'row')} in {output}" if output else "")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return number(value) if math.isfinite(value) else ""
    return "" if value is None else str(value)
