"""Small generated datasets, clean and awkward, on which components are tried."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.data.preprocessing import MATRIX, Encoding, prepare
from tui_eval._core.data.rows import Rows
from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.splitting.splits import Split
from tui_eval._core.study.options import columns_named
from tui_eval._core.support.arrays import Floats, Ints, read_only
from tui_eval._core.support.seeds import derive_rng

_ROWS = 48
_RARE_ROW = 5
"""The one row of the rare level, and of the rare class. It is held out by `Sample.parts`."""


@dataclass(frozen=True, eq=False)
class Sample:
    title: str
    dataset: Dataset

    @cached_property
    def parts(self) -> tuple[Rows, Floats]:
        """Five sixths of the rows to train on, and the features of the others."""
        return self.encoded_parts(MATRIX)

    @cached_property
    def never_negative(self) -> "Sample":
        """With a numeric target cut off at 0, for a family that fits its logarithm."""
        return Sample(self.title, replace(self.dataset, y=self.dataset.y.clip(min=0)))

    def encoded_parts(self, encoding: Encoding) -> tuple[Rows, Floats]:
        tested = np.arange(_RARE_ROW, len(self.dataset), 6)
        counts = Split(test=tested).counts(len(self.dataset))
        rows, preprocessing = prepare(self.dataset, counts, 1, encoding)
        return rows, preprocessing.apply(self.dataset.x[tested])


def sample_rows(*, classes: int = 0, seed: int = 0) -> Rows:
    """48 training rows of three numeric columns, whose target is linear in them plus noise.

    With `classes` of 2 or more, the target is cut into that many equally common classes.
    """
    dataset = generate(classes=classes, seed=seed)
    return prepare(dataset, np.ones(len(dataset), dtype=np.intp), seed)[0]


def samples_for_families() -> list[Sample]:
    """Fast routes often treat clean and awkward data apart, so each task has both."""
    return [
        Sample("a numeric target and one column", generate(columns=1)),
        Sample("a numeric target and one column with gaps", generate(columns=1, gaps=True)),
        Sample("a numeric target and three columns", generate()),
        Sample("a numeric target, with gaps and categories", generate(gaps=True, levels=True)),
        Sample("two classes", generate(classes=2)),
        Sample("two classes, with gaps and categories", generate(2, gaps=True, levels=True)),
        Sample("three classes, one of a single row", generate(3, gaps=True, rare_class=True)),
    ]


def samples_for_steps() -> list[Sample]:
    """Those for families, and one with what steps look for: a date, codes and a positive target."""
    plain = generate(gaps=True, levels=True)
    rng = np.random.default_rng(1)
    days, shops = rng.uniform(18_000, 18_050, _ROWS), rng.integers(15, size=_ROWS)
    shop = Feature("shop", tuple(f"shop {code:02}" for code in range(15)), coded=True)
    dataset = replace(
        plain,
        x=np.column_stack([plain.x, days, shops]),
        y=np.exp(plain.y / 4),
        features=(*plain.features, Feature("day", date_order="ymd"), shop),
    )
    title = "a positive target, with a date and a category of many levels"
    return [*samples_for_families(), Sample(title, dataset)]


def generate(
    classes: int = 0,
    *,
    rows: int = _ROWS,
    columns: int = 3,
    gaps: bool = False,
    levels: bool = False,
    rare_class: bool = False,
    noise: float = 2.0,
    seed: int = 0,
) -> Dataset:
    rng = np.random.default_rng(seed)
    signal = rng.normal(size=(rows, columns))
    y = signal @ np.linspace(2, 0.5, columns) + noise * rng.normal(size=rows)
    x = signal * np.geomspace(1, 20, columns) + 3
    features = [Feature(f"x{column}") for column in range(columns)]
    if gaps:
        x[rng.choice(rows, rows // 8, replace=False), 0] = np.nan
    if levels:
        level = rng.integers(2, size=rows)
        level[_RARE_ROW] = 2
        x = np.column_stack([x, np.eye(3)[level]])
        features.append(Feature("category", levels=("a", "b", "rare")))
    return Dataset(
        x=x,
        y=_cut(y, classes, rare_class) if classes else y,
        features=tuple(features),
        target="y",
        info=RowInfo(positions=np.arange(rows)),
        classes=tuple(f"class {code:02}" for code in range(classes)),
        positive=1 if classes == 2 else None,
    )


def made_up_columns(components: Iterable[object], rows: int) -> dict[str, NDArray[Any]]:
    """For each column that their options name, positive numbers or six labels."""
    columns: dict[str, NDArray[Any]] = {}
    for name, kind in (named for each in components for named in columns_named(each).items()):
        numbers = derive_rng(name).uniform(1, 7, rows)
        columns[name] = read_only(numbers if kind == "numbers" else numbers.astype(int).astype(str))
    return columns


def with_columns_for(components: Iterable[object], dataset: Dataset) -> Dataset:
    columns = {**dataset.info.columns, **made_up_columns(components, len(dataset))}
    return replace(dataset, info=replace(dataset.info, columns=columns))


def in_groups(dataset: Dataset, groups: Ints) -> Dataset:
    return replace(dataset, info=replace(dataset.info, groups=groups))


def _cut(y: Floats, classes: int, rare_class: bool) -> Ints:
    common = classes - rare_class
    codes = np.searchsorted(np.quantile(y, np.arange(1, common) / common), y)
    if rare_class:
        # In the middle, so that a model that skips it shifts the columns after it.
        codes[codes > 0] += 1
        codes[_RARE_ROW] = 1
    return codes
