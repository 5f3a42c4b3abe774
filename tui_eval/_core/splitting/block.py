"""Many splits at once, for a family's fastest route."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.preprocessing import MATRIX, Encoding, medians, prepare
from tui_eval._core.data.rows import Columns, Rows
from tui_eval._core.splitting.splits import Split
from tui_eval._core.support.arrays import Floats, Ints, Targets, read_only


class Block:
    """The base matrix and some splits of it. Methods take a split's place in the block."""

    def __init__(
        self,
        dataset: Dataset,
        splits: Sequence[Split],
        seeds: range,
        *,
        all_rows: bool,
        encoding: Encoding = MATRIX,
    ) -> None:
        self._dataset = dataset
        self._encoding = encoding
        self._seeds = seeds
        self.splits = splits
        self.all_rows = all_rows
        """Whether each split's model is asked about every row, not only those held out."""
        self.y: Targets = read_only(dataset.y_to_fit)
        self.classes: int = len(dataset.classes)
        weights = dataset.info.fit_weights
        self.weights: Floats | None = None if weights is None else read_only(weights)
        """How much each row counts, where the study weights them. It multiplies `counts`."""

    def __len__(self) -> int:
        return len(self.splits)

    @cached_property
    def x(self) -> Floats:
        """Every row, with NaN for gaps and a column for every level of a category.

        A category of many levels is one column of codes, and only for a family that takes codes.
        """
        return read_only(self._visible.x)

    @property
    def columns(self) -> Columns:
        return self._visible.columns

    @property
    def gappy_columns(self) -> Ints:
        """The columns of `x` that hold NaN."""
        return self._visible.gappy_columns

    def counts(self, split: int) -> Ints:
        """How often each row is in the split's training part."""
        return self.splits[split].counts(len(self.y))

    def asked(self, split: int) -> Ints:
        """The rows to predict with the split's model, in order."""
        return self._every_row if self.all_rows else self.splits[split].held_out(len(self.y))

    def fills(self, split: int) -> Floats:
        """What a gap in each column becomes, on every row, under this split."""
        return medians(self.x, self.counts(split), self.gappy_columns)

    def prepared(self, split: int) -> tuple[Rows, Floats]:
        """The training part, with weights, and the rows asked about, as a plain fit gets them."""
        dataset, seed = self._dataset, self._seeds[split]
        rows, preprocessing = prepare(dataset, self.counts(split), seed, self._encoding)
        return rows, preprocessing.apply(dataset.x, None if self.all_rows else self.asked(split))

    @cached_property
    def _visible(self) -> Dataset:
        dataset = self._dataset if self._encoding.text else self._dataset.without_text()
        return dataset if self._encoding.codes else dataset.without_many_levels()

    @cached_property
    def _every_row(self) -> Ints:
        return read_only(np.arange(len(self.y)))
