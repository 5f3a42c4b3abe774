"""Free text as columns of the matrix, which hold the codes of each row's words in their order."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from tui_eval._core.data.dataset import Feature
from tui_eval._core.support.arrays import Ints
from tui_eval._data.parsing.labels import spelled_labels
from tui_eval._data.parsing.words import WordCodes
from tui_eval._data.table import Column, Table, quoted

_FEWEST_WORDS, _MOST_WORDS, _MOST_CELLS = 32, 2_000, 25_000_000
_SHARE_READ_WHOLE = 0.99


@dataclass(frozen=True, eq=False)
class EncodedText:
    feature: Feature
    codes: NDArray[np.uint32]
    """(the table's rows, `feature.words`)."""
    spellings: dict[int, str]
    note: str


def encode_text(table: Table, column: Column, feature: Feature, rows: Ints) -> EncodedText:
    """With room for nearly all of these rows' texts, and half as much again, as memory allows."""
    words, positions = _words(table, column)
    lengths = np.append(words.lengths, 0)[positions[rows]]
    usual = 1.5 * np.quantile(lengths[lengths > 0], _SHARE_READ_WHOLE) if lengths.any() else 0
    width = max(_FEWEST_WORDS, min(int(usual), _MOST_WORDS, _MOST_CELLS // len(rows)))
    note = f"{quoted(column.name)} is free text"
    if (lengths > width).any():
        note += f", read up to word {width:,}"
    feature = replace(feature, levels=(), date_order=None, words=width)
    return EncodedText(feature, words.first(width)[positions], words.spellings, note)


def word_codes(table: Table, column: Column, feature: Feature) -> NDArray[np.uint32]:
    """New rows' words, laid out as the training data's were."""
    words, positions = _words(table, column)
    return words.first(feature.words)[positions]


def _words(table: Table, column: Column) -> tuple[WordCodes, Ints]:
    """Those of each distinct text, and each row's position among the texts, or -1."""
    labels = spelled_labels(table, column.unmerged or column)
    return WordCodes.of(labels.names), labels.codes
