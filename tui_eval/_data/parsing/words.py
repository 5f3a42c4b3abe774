"""Cutting free text into words, in any script, and giving each word a code.

A code is a checksum of the word alone, so nothing is learnt here and new rows need no dictionary.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tui_eval._core.support.arrays import Ints
from tui_eval._data.table import loose

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
"""The scripts that put no space between words. Each of their characters counts as one."""
_REWRITES = (
    (r"\p{Cc}", " "),
    (rf"[{UNSPACED}\pP\pS]\pM*", r" \0 "),
    (r"(\pL) ['’] (\pL)", r"\1'\2"),
)


@dataclass(frozen=True, eq=False)
class WordCodes:
    """The words of some texts, in lower case. Each sign and emoji is a word too."""

    lengths: Ints
    """How many each text has."""
    codes: NDArray[np.uint32]
    """Of the first text's words, then the second's, and so on. None is 0."""
    spellings: dict[int, str]

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        spaced = pa.array(map(loose, texts), pa.large_string())
        for pattern, replacement in _REWRITES:
            spaced = pc.replace_substring_regex(spaced, pattern, replacement)
        split = pc.utf8_split_whitespace(spaced)
        is_word = pc.not_equal(split.flatten(), "")
        words = split.flatten().filter(is_word).dictionary_encode()
        distinct = words.dictionary.to_pylist()
        codes = [zlib.crc32(word.encode()) or 1 for word in distinct]
        owners = np.asarray(pc.list_parent_indices(split).filter(is_word))
        return cls(
            np.bincount(owners, minlength=len(texts)),
            np.array(codes, np.uint32)[np.asarray(words.indices)],
            dict(zip(codes, distinct, strict=True)),
        )

    def first(self, count: int) -> NDArray[np.uint32]:
        """(texts + 1, count): each text's first words, then zeros. The last line serves a gap."""
        places = np.arange(len(self.codes)) - np.repeat(
            self.lengths.cumsum() - self.lengths, self.lengths
        )
        table = np.zeros((len(self.lengths) + 1, count), np.uint32)
        table[:-1][np.arange(count) < self.lengths[:, np.newaxis]] = self.codes[places < count]
        return table
