"""The bootstrap of a statistic, from a table's columns."""

from collections.abc import Sequence
from pathlib import Path

from tui_eval._core.support.errors import InputError
from tui_eval._data.dataset.new_rows import numeric_columns
from tui_eval._data.table import Table
from tui_eval._engine.bootstrap_statistic import (
    DEFAULT_SAMPLES,
    StatisticResult,
    bootstrap_statistic,
)
from tui_eval._engine.resampling.given_splits import to_rows
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.specs import build_method
from tui_eval._store.splits_file import read_splits


def bootstrap_columns(
    table: Table,
    columns: Sequence[str],
    statistic: str,
    catalogue: Catalogue,
    *,
    samples: int | None = None,
    seed: int = 0,
    confidence: float = 0.95,
    splits_file: str | None = None,
) -> StatisticResult:
    """Rows with a gap in any of the columns are left out."""
    if samples is not None and splits_file is not None:
        raise InputError("A splits file gives the samples. Drop --samples or --splits.")
    method = build_method(statistic, "statistic", catalogue)
    values, positions = numeric_columns(table, columns)
    splits = None
    if splits_file is not None and len(positions):
        splits = to_rows(read_splits(Path(splits_file).expanduser(), len(table)), positions)
    return bootstrap_statistic(
        values,
        method.instance,
        samples=DEFAULT_SAMPLES if samples is None else samples,
        seed=seed,
        confidence=confidence,
        splits=splits,
    )
