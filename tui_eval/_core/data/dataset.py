"""A table ready for modelling: one numeric matrix, a target, and what the rows depend on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np

from tui_eval._core.data.framing import Framing
from tui_eval._core.data.references import History, PredictionColumn
from tui_eval._core.data.rows import Columns
from tui_eval._core.data.summaries import ColumnSummary, DataSummary, WeightSummary
from tui_eval._core.data.variable import Variable
from tui_eval._core.scores.predictions import Predictions
from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.scores.weights import effective_size, scaled_weights
from tui_eval._core.study.study import Task
from tui_eval._core.support.arrays import Floats, Ints, Targets, read_only
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.saved_names import saved_as
from tui_eval._core.support.seeds import fingerprint


@saved_as("notation")
@dataclass(frozen=True)
class Notation:
    """How the training file wrote a column, which new rows are checked against."""

    unit: str = ""
    """Such as "kg", "€" or "%"; "h:mm" or "m:ss" for times, by what 1:30 means."""
    decimal: str = ""
    """The decimal mark, or "" where the format stores numbers as such."""
    has_thousands_mark: bool = False
    has_namesake: bool = False
    """Another column's name differs from its own only in case."""
    unit_under_name: str = ""
    """What a row of units says of it."""
    may_be_percent: bool = False
    """It holds a sheet's small numbers, which a cell's format may show as percentages."""
    utc_offset: float | None = None
    """Of times that are all in one zone, the latest one's offset in hours."""


@saved_as("feature")
@dataclass(frozen=True)
class Feature:
    """A number takes one column of the matrix, a category one per level, a text one per word."""

    name: str
    levels: tuple[str, ...] | None = None
    """Sorted. The level "" holds the empty cells."""
    date_order: str | None = None
    """For dates, which count days since 1970: "ymd", "dmy" or "mdy", as the file had them."""
    coded: bool = field(default=False, repr=False)
    """A category of many levels takes one column of level numbers, with -1 for an unknown one."""
    notation: Notation = field(default=Notation(), repr=False, compare=False, kw_only=True)
    words: int = field(default=0, repr=False, kw_only=True)
    """Free text has no levels, and takes so many columns: its words' codes, and then zeros."""

    @property
    def width(self) -> int:
        return self.words or (1 if self.levels is None or self.coded else len(self.levels))

    @property
    def column_levels(self) -> list[tuple[str, ...]]:
        """The levels that each of its columns stands for."""
        if not self.levels or self.coded:
            return [self.levels or ()] * self.width
        return [(level,) for level in self.levels]


@dataclass(frozen=True, eq=False)
class Truth:
    """The true mean of generated data of one feature, at points that are all equally likely."""

    x: Floats
    mean: Floats
    """For two classes, the chance of the second."""
    noise_variance: float
    classes: tuple[str, ...]
    draw: Callable[[int, int], tuple[Floats, Targets]]
    """Gives the matrix and the target of so many new rows, from a seed."""

    def error_of(self, curve: Floats) -> float:
        """The mean squared error of these predictions at `x`, or the error rate of these labels."""
        if self.classes:
            return float(np.mean(np.abs(curve - self.mean)))
        return float(np.mean(np.square(curve - self.mean))) + self.noise_variance


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    x: Floats
    """Rows × columns, with NaN for a numeric gap. Nothing here is learnt from the rows."""
    y: Targets
    features: tuple[Feature, ...]
    target: str
    target_format: Feature | None = None
    """How a numeric target was written, for reading a test file's."""
    info: RowInfo
    classes: tuple[str, ...] = ()
    """Sorted labels; empty for regression."""
    positive: int | None = None
    """The positive class's code, where there are exactly two."""
    group_names: tuple[str, ...] = ()
    time_name: str | None = None
    """The column that `info.times` come from."""
    weight_column: str | None = None
    """The one that `--weight` names, which a test file must have too."""
    in_file_order: bool = False
    """The rows have no times, but the study takes the file's order for that of time."""
    non_negative: bool = False
    """Predictions below 0 are raised to 0, as the study asks and no target is negative."""
    predictions: tuple[PredictionColumn, ...] = ()
    history: History | None = None
    """Like `predictions`, it covers the whole file, and `info.positions` indexes it."""
    by: tuple[Variable, ...] = ()
    """The columns that subgroups follow, for every data row of the file."""
    spellings: Mapping[int, str] = field(default_factory=dict)
    """The word behind each code of the free text."""
    truth: Truth | None = None
    suggested_models: tuple[str, ...] = ()
    """Specs that replace the default shortlist."""
    framing: Framing = field(default_factory=Framing)
    left_out: tuple[tuple[str, str], ...] = ()
    """Each column that most models go without, and why. Those that are features too still
    reach the models that take codes, or text.
    """
    rows_left_out: tuple[tuple[str, int], ...] = ()
    """Each reason, with its number of rows."""
    column_summaries: tuple[ColumnSummary, ...] = ()
    reading: tuple[str, ...] = ()
    """How the file was read and what was inferred, a short phrase each, with no path."""
    warnings: tuple[Notice, ...] = ()

    def __len__(self) -> int:
        return len(self.y)

    @property
    def task(self) -> Task:
        return "classification" if self.classes else "regression"

    @cached_property
    def columns(self) -> Columns:
        features = self.features
        owner = np.repeat(np.arange(len(features)), [feature.width for feature in features])
        is_code = np.array([f.coded for f in features], bool)[owner]
        return Columns(
            owner,
            np.array([bool(f.levels) for f in features], bool)[owner] & ~is_code,
            is_text=np.array([f.words for f in features], bool)[owner],
            is_code=is_code,
            is_date=np.array([f.date_order is not None for f in features], bool)[owner],
            is_time=np.array([f.name == self.time_name for f in features], bool)[owner]
            & np.array([f.levels is None for f in features], bool)[owner],
            has_gaps=np.isnan(self.x.sum(axis=0)),
            has_many_levels=is_code,
            feature_names=np.array([f.name for f in features], object)[owner],
            levels=np.fromiter((own for f in features for own in f.column_levels), object),
        )

    @cached_property
    def gappy_columns(self) -> Ints:
        return np.flatnonzero(self.columns.has_gaps)

    @property
    def time_order(self) -> Floats | None:
        """Each row's place in time, where inner splits must keep an order."""
        return self.info.positions.astype(np.float64) if self.in_file_order else self.info.times

    @cached_property
    def y_to_fit(self) -> Targets:
        """The target as models learn it, which `info` may put in each row's own units."""
        return self.info.to_model_units(self.y)

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever anything that a fit depends on does."""
        info = self.info
        optional = (info.offsets, info.scales, *info.columns.values())
        rows: tuple[object, ...] = (self.x, self.y, info.groups, self.time_order)
        rows += tuple(each for each in optional if each is not None)
        if info.fit_weights is not None:
            rows += ("weighted", info.weights, info.precisions)
        return fingerprint(*rows, self.features, self.classes, self.positive, bool(self.truth))

    @cached_property
    def curve_points(self) -> Floats | None:
        """Where fitted curves are drawn, for generated data or a regression on one number."""
        if self.x.shape[1] != 1 or not self.columns.is_number[0]:
            return None
        if self.truth is not None:
            return self.truth.x
        if self.classes:
            return None
        known = self.x[~np.isnan(self.x)]
        return np.linspace(known.min(), known.max(), 200) if len(known) else None

    def paired(self, rows: Ints | slice, values: Floats, threshold: Floats | None) -> Predictions:
        """Predictions for these rows, beside their truth. Plugins cannot change either."""
        return Predictions(
            truth=read_only(self.y[rows]),
            values=read_only(np.maximum(values, 0) if self.non_negative else values),
            classes=len(self.classes),
            positive=self.positive,
            threshold=threshold,
            info=self.info.take(rows),
        )

    def take(self, rows: Ints) -> Dataset:
        return replace(self, x=self.x[rows], y=self.y[rows], info=self.info.take(rows))

    def weighted_by(self, weights: Floats) -> Dataset:
        """With each row counting so many times as much as before. Those of weight 0 go."""
        if self.info.weights is not None:
            weights = weights * self.info.weights
        kept = self if weights.all() else self.take(np.flatnonzero(weights))
        return replace(kept, info=replace(kept.info, weights=scaled_weights(weights[weights > 0])))

    def without_many_levels(self) -> Dataset:
        """Without the categories that have too many levels for a 0/1 column each."""
        return self._without([feature.coded for feature in self.features])

    def without_text(self) -> Dataset:
        return self._without([feature.words > 0 for feature in self.features])

    def _without(self, is_dropped: list[bool]) -> Dataset:
        if not any(is_dropped):
            return self
        kept = ~np.array(is_dropped)
        return replace(
            self,
            x=self.x.compress(kept[self.columns.feature], axis=1),
            features=tuple(compress(self.features, kept)),
        )

    def summary(self) -> DataSummary:
        used = {feature.name for feature in self.features if feature.coded or feature.words}
        left_out = {name: reason for name, reason in self.left_out if name not in used}
        return DataSummary(
            rows=self.framing.file_rows or len(self),
            sentence=self.framing.sentence,
            target=self.target,
            features=tuple(feature.name for feature in self.features),
            left_out=left_out,
            classes=self.classes,
            positive=None if self.positive is None else self.classes[self.positive],
            reading=self.reading,
            columns=tuple(
                ColumnSummary(name=c.name, kind=c.kind, role="left out", missing=c.missing)
                if c.name in left_out and c.role == "feature"
                else c
                for c in self.column_summaries
            ),
            rows_left_out=dict(self.rows_left_out),
            weight=self._weight_summary(),
        )

    def _weight_summary(self) -> WeightSummary | None:
        if self.weight_column is None:
            return None
        size = len(self) if self.info.weights is None else round(effective_size(self.info.weights))
        return WeightSummary(column=self.weight_column, effective_rows=size)
