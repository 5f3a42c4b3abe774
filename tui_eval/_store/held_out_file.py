"""A run's held-out predictions, read back from its folder.

`held-out.csv` has the truths and the predictions. `held-out.npz` has what else their scores depend
on, such as each row's fold, group, time and weight, so that runs compare without their data.
"""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_eval._core.results.result import Result
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.scores.predictions import Output, Predictions
from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.support.arrays import Floats, Ints
from tui_eval._core.support.errors import InputError
from tui_eval._core.support.formats import check_format
from tui_eval._store.run_folder import HELD_OUT, HELD_OUT_DESIGN

FORMAT = 1
_INFO = [field.name for field in fields(RowInfo) if field.name != "columns"]


@dataclass(frozen=True, eq=False, kw_only=True)
class SavedPredictions:
    keys: NDArray[np.object_]
    """What each row is: its position in the file, or a forecast's series, time and origin."""
    held_out: PredictionSet
    has_design: bool
    """Otherwise the folder lacks `held-out.npz`, and the rows have no folds, groups or times."""


def design_bytes(held_out: PredictionSet) -> bytes:
    info = held_out.predictions.info or RowInfo(positions=held_out.positions)
    arrays: dict[str, Any] = {
        "format": FORMAT,
        "folds": held_out.folds,
        "units": held_out.groups,
        "scores": held_out.predictions.values if held_out.output == "scores" else None,
        **{name: getattr(info, name) for name in _INFO},
        "column_names": np.array(list(info.columns), str),
        **{f"column_{place}": values for place, values in enumerate(info.columns.values())},
    }
    stream = io.BytesIO()
    np.savez(stream, **{name: values for name, values in arrays.items() if values is not None})
    return stream.getvalue()


def read_predictions(folder: Path, result: Result) -> SavedPredictions:
    if not (folder / HELD_OUT).is_file():
        raise InputError(f'The run in "{folder}" has no {HELD_OUT}. Run its study again.')
    try:
        return _read(folder, result)
    except (OSError, ValueError, LookupError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f'The held-out predictions in "{folder}" are damaged. Run its study again.'
        ) from error


def _read(folder: Path, result: Result) -> SavedPredictions:
    assert result.selected and result.winner
    classes, design = result.data.classes, _design(folder / HELD_OUT_DESIGN)
    columns = _cells(folder / HELD_OUT)
    *keys, truths, predicted = columns[: len(columns) - len(classes)]
    output: Output = "labels"
    values = np.empty(0)
    if classes:
        called, shares = _codes(predicted, classes), columns[-len(classes) :]
        if "scores" in design:
            output, values = "scores", design["scores"]
        elif shares[0][0]:
            output, values = "probabilities", np.column_stack(shares).astype(np.float64)
        else:
            values = np.eye(len(classes))[called]
    truth: Ints | Floats = _codes(truths, classes) if classes else truths.astype(np.float64)
    design.setdefault("positions", keys[0].astype(np.intp) if len(keys) == 1 else None)
    names = design.get("column_names", ())
    info = RowInfo(
        **{name: design.get(name) for name in _INFO},  # type: ignore[arg-type]
        columns={str(name): design[f"column_{place}"] for place, name in enumerate(names)},
    )
    if info.positions is None or len(info.positions) != len(truth):
        raise ValueError("the two files differ in their rows")
    final, threshold = result.selected.final, result.winner.threshold
    held_out = PredictionSet(
        predictions=Predictions(
            truth=truth,
            values=values if classes else predicted.astype(np.float64),
            classes=len(classes),
            positive=None if result.data.positive is None else classes.index(result.data.positive),
            threshold=None if threshold is None or output == "labels" else np.array(threshold),
            info=info,
        ),
        output=output,
        source="test" if final and final.method == "test" else "data",
        positions=info.positions,
        folds=design.get("folds", np.zeros(len(truth), np.intp)),
        groups=design.get("units"),
    )
    return SavedPredictions(
        keys=np.array(["\0".join(key) for key in zip(*keys, strict=True)], object),
        held_out=held_out,
        has_design="format" in design,
    )


def _design(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    with np.load(path, allow_pickle=False) as arrays:
        check_format(int(arrays["format"]), FORMAT, f'The file "{path}"')
        return dict(arrays)


def _cells(path: Path) -> list[NDArray[np.object_]]:
    import pandas as pd

    frame = pd.read_csv(path, dtype=object, header=None, na_filter=False)
    return list(frame.to_numpy()[1:].T)


def _codes(labels: NDArray[np.object_], classes: Sequence[str]) -> Ints:
    """An apostrophe keeps a label from running as a formula."""
    codes = {f"{mark}{label}": code for mark in ("'", "") for code, label in enumerate(classes)}
    return np.array([codes[label] for label in labels], np.intp)
