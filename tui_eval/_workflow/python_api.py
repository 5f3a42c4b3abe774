"""What `import tui_eval` offers to scripts and notebooks."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike, fspath
from typing import Any, TypeAlias, overload

import pandas as pd

from tui_eval._core.results.result import Result
from tui_eval._core.study.study import Compute
from tui_eval._core.support.errors import InputError
from tui_eval._data.readers.typed_formats import table_from_frame
from tui_eval._data.table import Table
from tui_eval._engine.plan.plan import Plan
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.loading import load_plugins
from tui_eval._report.result_json import to_document
from tui_eval._report.spreadsheet import result_columns
from tui_eval._report.terminal import blocks_text, result_text
from tui_eval._store.model_file import SavedModel
from tui_eval._store.study_file import open_study
from tui_eval._workflow import predicting
from tui_eval._workflow.prepare import prepare
from tui_eval._workflow.saved_runs.checking import Checked, check_winner
from tui_eval._workflow.saved_runs.comparing import compare_runs, open_runs
from tui_eval._workflow.saved_runs.saved_run import SavedRun
from tui_eval._workflow.saved_runs.scoring import ScoredRuns, save_files
from tui_eval._workflow.saving import open_run, save_run

_Path: TypeAlias = str | PathLike[str]
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( [\d:.+]+)?")


def run(
    data: pd.DataFrame | _Path,
    *,
    test: pd.DataFrame | _Path | None = None,
    out: _Path | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    plugins: _Path | Sequence[_Path] = (),
    trust: bool = False,
    **options: object,
) -> Comparison:
    """Runs a study on a data frame, a data file, a demo or a study file, as `tui-eval run` does.

    The options are the command line's, with `_` for `-`, and plural where they repeat:
    `run(frame, target="price", models=["ridge", "knn k=1..20"], evaluators="loo")`.
    `trust` allows a study file to run the code that it names.
    """
    source = None if isinstance(data, pd.DataFrame) else fspath(data)
    saved = open_study(source, options, _paths(plugins), trust=trust)
    study = saved.study
    if test is not None:
        study = replace(study, test=None if isinstance(test, pd.DataFrame) else fspath(test))
    catalogue = _catalogue(saved.plugin_files)
    tables = [
        table_from_frame(t, study) if isinstance(t, pd.DataFrame) else None for t in (data, test)
    ]
    plan = prepare(study, catalogue, *tables)
    del tables
    with open_run(plan, None if out is None else fspath(out), _warn) as job:
        result = job.run(Compute(jobs=jobs, cluster=cluster))
        job.save(result)
    return Comparison(plan, result, _has_text_target(data, plan.dataset.target))


def score(
    data: pd.DataFrame | _Path,
    *,
    out: _Path | None = None,
    plugins: _Path | Sequence[_Path] = (),
    trust: bool = False,
    **options: Any,
) -> Comparison:
    """Judges columns of predictions and fits nothing, as `tui-eval score` does.

    `score(frame, target="event", predictions=["new", "old"], metrics="auc")`
    """
    return run(
        data, out=out, plugins=plugins, trust=trust, **{"jobs": 1, **options, "score_only": True}
    )


def compare(
    *directories: _Path, out: _Path | None = None, plugins: _Path | Sequence[_Path] = ()
) -> Comparison:
    """Sets the winners of saved runs side by side, as `tui-eval compare` does."""
    compared = compare_runs(open_runs(_paths(directories)), _catalogue(_paths(plugins)))
    comparison = _OfRuns(compared)
    if out is not None:
        comparison.save(out)
    return comparison


def check(
    directory: _Path,
    data: pd.DataFrame | _Path,
    *,
    out: _Path | None = None,
    plugins: _Path | Sequence[_Path] = (),
    trust: bool = False,
) -> Check:
    """Tells whether a saved winner still holds on these rows, as `tui-eval check` does."""
    catalogue, study = _catalogue(_paths(plugins)), SavedRun.open(fspath(directory)).study
    model = predicting.load_winner(fspath(directory), _warn, trust=trust)
    checked = check_winner(model, study, _new_rows(model, data), catalogue)
    if out is not None:
        inputs = [] if isinstance(data, pd.DataFrame) else [fspath(data)]
        save_files(fspath(out), checked.files(), inputs, _warn)
    return Check(checked)


def load_winner(directory: _Path, *, trust: bool = False) -> Winner:
    """The winner of a saved run. `trust` allows one that is not plain data to run its code."""
    return Winner(predicting.load_winner(fspath(directory), _warn, trust=trust))


class Comparison:
    """What `run` found. Printing it gives the text of `tui-eval run`."""

    def __init__(self, plan: Plan, result: Result, has_text_target: bool) -> None:
        self._plan, self._result, self._has_text_target = plan, result, has_text_target

    def __repr__(self) -> str:
        return result_text(self._result).rstrip()

    @property
    def table(self) -> pd.DataFrame:
        """One row for each candidate, in the study's order, and then one for the baseline."""
        return pd.DataFrame(dict(result_columns(self._result)))

    @cached_property
    def winner(self) -> Winner:
        """The selected candidate, refitted on all rows."""
        return Winner(predicting.fit_winner(self._plan, self._result), self._has_text_target)

    def to_dict(self) -> dict[str, Any]:
        """What `tui-eval run --json` prints, with the final estimate and the warnings."""
        return to_document(self._result)

    def save(self, directory: _Path) -> None:
        """Writes a run folder, with the report and the winner."""
        save_run(fspath(directory), self._plan, self._result, _warn)


class _OfRuns(Comparison):
    def __init__(self, compared: ScoredRuns) -> None:
        super().__init__(compared.plan, compared.result, has_text_target=False)
        self._compared = compared

    def save(self, directory: _Path) -> None:
        save_files(fspath(directory), self._compared.files(), (), _warn)


class Check:
    """What `check` found. Printing it gives the text of `tui-eval check`."""

    def __init__(self, checked: Checked) -> None:
        self._checked = checked

    def __repr__(self) -> str:
        return blocks_text(self._checked.outline()).rstrip()

    @property
    def holds(self) -> bool:
        """The error is not clearly worse than expected, and no column has clearly moved."""
        return self._checked.holds

    def to_dict(self) -> dict[str, Any]:
        """What `tui-eval check --json` prints."""
        return self._checked.document()


class Winner:
    """A fitted model, with the preprocessing, the labels and the threshold of its study."""

    def __init__(self, model: SavedModel, has_text_target: bool = False) -> None:
        self._model = model
        classes = model.winner.classes
        self._classes = dict(
            zip(classes, classes if has_text_target else _typed(classes), strict=True)
        )

    def __repr__(self) -> str:
        return f"<Winner {self.label}>"

    @property
    def label(self) -> str:
        """Its family and options, such as "knn k=7"."""
        return self._model.winner.label

    @overload
    def predict(self, data: pd.DataFrame | _Path, *, coverage: None = None) -> pd.Series[Any]: ...

    @overload
    def predict(self, data: pd.DataFrame | _Path, *, coverage: float) -> pd.DataFrame: ...

    @overload
    def predict(self, data: None = None, *, coverage: float | None = None) -> pd.DataFrame: ...

    def predict(
        self, data: pd.DataFrame | _Path | None = None, *, coverage: float | None = None
    ) -> pd.Series[Any] | pd.DataFrame:
        """A number, a class or a risk for each row. Unseen and out-of-range values raise warnings.

        With a `coverage` such as 0.9, a frame of `prediction`, `low` and `high`. About that share
        of true values lie between those ends, on average over rows like the training rows.

        A forecast is a frame that opens with the series columns and the time. It needs `data` only
        for the next values of known columns, or to start from newer history.
        """
        frame = self._predict(data, coverage)
        if coverage is not None or self._model.question.has_own_rows:
            return frame
        first = frame.iloc[:, 0]
        return first.map(self._classes) if self._classes and first.name == "prediction" else first

    def predict_proba(self, data: pd.DataFrame | _Path) -> pd.DataFrame:
        """Each row's probabilities, with one column for each class."""
        winner = self._model.winner
        if not winner.classes or winner.output != "probabilities":
            raise InputError(f"{self.label} gives no probabilities here. Use predict.")
        if "prediction" not in (frame := self._predict(data)):
            raise InputError(f"This model's answer is its {frame.columns[0]}. Use predict.")
        return frame.drop(columns="prediction").set_axis(list(self._classes.values()), axis=1)

    def _predict(
        self, data: pd.DataFrame | _Path | None, coverage: float | None = None
    ) -> pd.DataFrame:
        table = None if data is None else _new_rows(self._model, data)
        index = data.index if isinstance(data, pd.DataFrame) else None
        predicted = predicting.predict_table(self._model, table, coverage=coverage)
        for notice in predicted.warnings:
            if notice.code not in ("no-probabilities", "approximate-coverage"):
                _warn(notice.message, callers=2)
        if self._model.question.has_own_rows:
            return pd.DataFrame({name: _as_read(cells) for name, cells in predicted.columns})
        return pd.DataFrame(dict(predicted.columns), index=index)


def _paths(files: _Path | Sequence[_Path]) -> list[str]:
    return [fspath(file) for file in ([files] if isinstance(files, str | PathLike) else files)]


def _catalogue(plugin_files: Sequence[str]) -> Catalogue:
    catalogue = load_plugins(plugin_files)
    for problem in catalogue.failed:
        _warn(f"The plugin {problem.origin} did not load: {problem.reason}", callers=2)
    return catalogue


def _new_rows(model: SavedModel, data: pd.DataFrame | _Path) -> Table:
    if isinstance(data, pd.DataFrame):
        features = model.question.columns_read(model.winner.features)
        categories = {feature.name for feature in features if feature.levels is not None}
        return table_from_frame(data, predicting.reading_for(model), categories=categories)
    return predicting.read_new_rows(model, fspath(data))


def _has_text_target(data: pd.DataFrame | _Path, target: str) -> bool:
    columns = data.items() if isinstance(data, pd.DataFrame) else ()
    return any(
        str(name).strip() == target and isinstance(column.dropna().iloc[0], str)
        for name, column in columns
    )


def _as_read(cells: Any) -> Any:
    """Dates and labels as pandas reads them, so that a forecast joins the frame it came from."""
    if cells.dtype != object:
        return cells
    labels = list(dict.fromkeys(cells))
    if all(_ISO_DATE.fullmatch(label) for label in labels):
        return pd.to_datetime(cells)
    is_padded = any(re.match(r"0\d", label) for label in labels)
    return (
        cells if is_padded else pd.Series(cells).map(dict(zip(labels, _typed(labels), strict=True)))
    )


def _typed(classes: Sequence[str]) -> Sequence[Any]:
    """As pandas reads such labels, so that predictions compare equal to the target column."""
    if {label.lower() for label in classes} == {"true", "false"} and len(classes) == 2:
        return [label.lower() == "true" for label in classes]
    numbers = pd.to_numeric(pd.Series(classes, dtype=object), errors="coerce")
    return numbers.tolist() if numbers.notna().all() and numbers.is_unique else classes


def _warn(message: str, callers: int = 1) -> None:
    warnings.warn(message, stacklevel=2 + callers)
