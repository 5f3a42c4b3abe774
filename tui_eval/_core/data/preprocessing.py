"""The preprocessing that is learnt on each training part and is part of the model."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress, pairwise

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.rows import Columns, Rows
from tui_eval._core.support.arrays import Bools, Floats, Ints, chunks, read_only
from tui_eval._core.support.saved_names import saved_as

_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Encoding:
    """How a family or a step takes its columns: see `Traits.codes`, `gaps` and `text`."""

    codes: bool = False
    gaps: bool = False
    text: bool = False


MATRIX = Encoding()
"""Categories as 0/1 columns, and gaps filled."""


@saved_as("recoding")
@dataclass(frozen=True, eq=False)
class Recoding:
    """One category, from 0/1 columns or codes to either, over the levels that training has."""

    source: slice
    seen: Bools
    """Whether the training part has each level."""
    from_codes: bool
    to_codes: bool

    def apply(self, x: Floats) -> Floats:
        given = x[:, self.source]
        if self.from_codes:
            level = np.fmax(given[:, 0], -1).astype(np.intp) + 1
        else:
            level = (given @ np.arange(1.0, given.shape[1] + 1)).astype(np.intp)
        # The table has NaN at both ends, so a level below or above the known ones becomes NaN.
        numbers = np.where(self.seen, self.seen.cumsum() - 1, np.nan)
        codes: Floats = np.r_[np.nan, numbers, np.nan].take(level, mode="clip")[:, np.newaxis]
        return codes if self.to_codes else (codes == np.arange(self.seen.sum())).astype(np.float64)

    def describe(self, given: Columns) -> Columns:
        """The columns that it makes."""
        levels = tuple(compress((n for own in given.levels[self.source] for n in own), self.seen))
        width = 1 if self.to_codes else int(self.seen.sum())
        made = given.take(np.full(width, self.source.start))
        each = [levels] if self.to_codes else [levels[at : at + 1] for at in range(width)]
        is_code = np.full(width, self.to_codes)
        return replace(made, is_level=~is_code, is_code=is_code, levels=np.fromiter(each, object))


@saved_as("preprocessing")
@dataclass(frozen=True, eq=False)
class Preprocessing:
    fills: Floats
    """What a gap in each column becomes: the training part's median, or NaN where gaps stay."""
    kept: Bools
    """The columns that pass as they are: not those recoded, nor levels that training lacks."""
    recodings: tuple[Recoding, ...] = ()
    order: Ints | None = None
    """Puts the kept columns, followed by the recoded ones, back in the order of their features."""

    def apply(self, x: Floats, rows: Ints | None = None) -> Floats:
        """Encodes these rows of `x`, or all of them."""
        if rows is None and self.kept.all() and not self._gaps_to_fill(x).any():
            return read_only(x)
        parts = chunks(len(x if rows is None else rows), x.shape[1], _CELLS_AT_ONCE)
        if len(parts) <= 1:
            return read_only(self._encode(x if rows is None else x[rows]))
        # Piece by piece, so that a large table is copied once.
        encoded = np.empty((parts[-1].stop, self._encode(x[:1]).shape[1]))
        for part in parts:
            encoded[part] = self._encode(x[part if rows is None else rows[part]])
        return read_only(encoded)

    def _gaps_to_fill(self, x: Floats) -> Bools:
        gaps: Bools = np.isnan(x)
        if (stay := np.isnan(self.fills)).any():
            gaps &= ~stay
        return gaps

    def _encode(self, x: Floats) -> Floats:
        if (gaps := self._gaps_to_fill(x)).any():
            x = np.where(gaps, self.fills, x)
        kept = x if self.kept.all() else x[:, self.kept]
        if self.order is None:
            return kept
        return np.hstack([kept, *(each.apply(x) for each in self.recodings)]).take(self.order, 1)


def medians(x: Floats, counts: Ints, columns: Ints) -> Floats:
    """The median of each of `columns` over rows counted `counts` times; 0 for any other column."""
    fills = np.zeros(x.shape[1])
    for column in columns:
        values = np.repeat(x[:, column], counts)
        known = values[~np.isnan(values)]
        fills[column] = np.median(known, overwrite_input=True) if len(known) else 0.0
    return fills


def prepare(
    dataset: Dataset,
    counts: Ints,
    seed: int,
    encoding: Encoding = MATRIX,
    *,
    for_new_rows: bool = False,
) -> tuple[Rows, Preprocessing]:
    """The training part in which each row occurs `counts` times, and how to treat other rows.

    New rows may have gaps where the dataset has none, so they need every column's median.
    """
    given = dataset.columns
    if for_new_rows:
        given = replace(given, has_gaps=given.is_number)
    preprocessing, columns = _learn(dataset.x, given, counts, encoding)
    some = None if counts.all() else np.flatnonzero(counts)
    used = slice(None) if some is None else some
    origin = np.arange(len(dataset)) if dataset.info.groups is None else dataset.info.groups
    times, weights = dataset.time_order, dataset.info.fit_weights
    rows = Rows(
        x=preprocessing.apply(dataset.x, some),
        y=read_only(dataset.y_to_fit[used]),
        weights=read_only(counts[used] * (1.0 if weights is None else weights[used])),
        weighted=weights is not None,
        classes=len(dataset.classes),
        columns=columns,
        origin=read_only(origin[used]),
        seed=seed,
        times=None if times is None else read_only(times[used]),
    )
    return rows, preprocessing


def reencode(rows: Rows, encoding: Encoding) -> tuple[Rows, Preprocessing | None]:
    """Converts rows from the encoding of an ensemble or a step to that of the model behind it."""
    given = rows.columns
    other_form = given.is_level if encoding.codes else given.is_code
    is_filled = _unseen_gaps(rows.x, given, slice(None)) if encoding.gaps else given.has_gaps
    if not (other_form.any() or is_filled.any() or (given.is_text.any() and not encoding.text)):
        return rows, None
    counts = np.ones(len(rows)) if rows.weighted else np.ceil(rows.weights)
    preprocessing, columns = _learn(rows.x, given, counts.astype(np.intp), encoding)
    return replace(rows, x=preprocessing.apply(rows.x), columns=columns), preprocessing


def _learn(
    x: Floats, given: Columns, counts: Ints, encoding: Encoding
) -> tuple[Preprocessing, Columns]:
    is_hidden = (given.has_many_levels & (not encoding.codes)) | (
        given.is_text & (not encoding.text)
    )
    if len(is_hidden) and is_hidden.all():
        step = "text" if given.is_text.any() else "target-encode"
        raise ValueError(f"every feature has too many values for it; put {step} before it")
    is_filled = _unseen_gaps(x, given, counts > 0) if encoding.gaps else given.has_gaps
    fills = medians(x, counts, np.flatnonzero(is_filled))
    fills[~is_filled if encoding.gaps else given.is_code] = np.nan
    given = replace(given, has_gaps=given.has_gaps & ~is_filled)
    seen = given.is_level & (counts @ x > 0) if given.is_level.any() else given.is_level
    kept = given.is_number | (given.is_text & encoding.text) | (seen & (not encoding.codes))
    recodings = tuple(_recodings(x, given, counts, seen, encoding.codes))
    if not recodings:
        return Preprocessing(fills, kept), given if kept.all() else given.take(kept)
    parts = [given.take(kept), *(recoding.describe(given) for recoding in recodings)]
    features = np.concatenate([part.feature for part in parts])
    order = features.argsort(kind="stable")
    columns = replace(parts[0].plus(*parts[1:]), feature=features).take(order)
    return Preprocessing(fills, kept, recodings, order), columns


def _unseen_gaps(x: Floats, given: Columns, training: Bools | slice) -> Bools:
    """The numbers that have no gap in the training rows, but may have one in others.

    A family that takes gaps has learnt nothing about those, so they get the median all the same.
    """
    unseen: Bools = given.has_gaps & given.is_number
    for column in np.flatnonzero(unseen):
        unseen[column] = not np.isnan(x[training, column]).any()
    return unseen


def _recodings(
    x: Floats, given: Columns, counts: Ints, seen_levels: Bools, to_codes: bool
) -> Iterator[Recoding]:
    for column in np.flatnonzero(given.is_code & (to_codes | ~given.has_many_levels)).tolist():
        codes = x[counts > 0, column]
        levels = np.bincount(codes[codes >= 0].astype(np.intp), minlength=len(given.levels[column]))
        yield Recoding(slice(column, column + 1), levels > 0, from_codes=True, to_codes=to_codes)
    if to_codes and given.is_level.any():
        for start, stop in pairwise(np.flatnonzero(np.diff(given.feature, prepend=-1, append=-1))):
            if given.is_level[start]:
                source = slice(int(start), int(stop))
                yield Recoding(source, seen_levels[source], from_codes=False, to_codes=True)
