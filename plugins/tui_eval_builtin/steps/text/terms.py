"""TF-IDF of words and pairs of words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tui_eval.api import Bools, Floats, chunks, saved_as

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_FEWEST_TEXTS = 2
_CELLS_AT_ONCE = 1_000_000
_WHOLE_TEXT = 2**32 - 1
"""In place of a pair's second word, it marks the term that stands for a whole text."""


@saved_as("text-terms")
@dataclass(frozen=True, eq=False)
class Terms:
    """The words, pairs and whole texts that several training rows have.

    A whole text is a term so that a value that repeats, as a stock phrase does, acts as a level.
    """

    keys: NDArray[np.uint64]
    """Sorted. The high half is a word's code, and the low half that of the next word, or 0."""
    rarity: Floats
    """The inverse document frequency: 1 + log((1 + texts) / (1 + texts with the term)).

    A last entry serves any other term, as if one text had it.
    """

    @classmethod
    def of(cls, words: Floats, most: int) -> Terms:
        """`words` is (texts, places): codes, then zeros. The `most` commonest terms are kept."""
        parts = (
            _sorted_keys(words[part]) for part in chunks(len(words), words.shape[1], _CELLS_AT_ONCE)
        )
        keys, texts = np.unique_counts(np.concatenate([own[_is_first(own)] for own in parts]))
        common = np.flatnonzero(texts >= _FEWEST_TEXTS)
        kept = np.sort(common[np.argsort(-texts[common], kind="stable")[:most]])
        return cls(
            keys[kept].astype(np.uint64),
            1 + np.log((1 + len(words)) / (1 + np.append(texts[kept], 1))),
        )

    def matrix(self, words: Floats) -> csr_array:
        """(texts, terms): (1 + log count) × rarity, over the length of the text's whole vector.

        That length counts unknown terms too. New texts have more of those, and would otherwise get
        larger values than the training texts.
        """
        from scipy.sparse import vstack

        parts = chunks(len(words), words.shape[1], _CELLS_AT_ONCE) or [slice(0)]
        blocks = [self._block(words[part]) for part in parts]
        return blocks[0] if len(blocks) == 1 else vstack(blocks, format="csr")

    def words_of(self, term: int) -> tuple[int, ...]:
        """The codes of a term's one or two words. A whole text has none."""
        first, second = divmod(int(self.keys[term]), 2**32)
        return () if second == _WHOLE_TEXT else (first, second) if second else (first,)

    def _block(self, words: Floats) -> csr_array:
        from scipy.sparse import csr_array

        keys = _sorted_keys(words)
        starts = np.flatnonzero(_is_first(keys))
        rows, found = starts // keys.shape[1], keys.ravel()[starts]
        # Zeros sort first, so a term runs to the next one's start or to the end of its line.
        counts = np.minimum(np.append(starts[1:], keys.size), (rows + 1) * keys.shape[1]) - starts
        terms = self.keys.searchsorted(found)
        known = np.append(self.keys, np.uint64(0))[terms] == found
        values = (1 + np.log(counts)) * self.rarity[np.where(known, terms, -1)]
        values /= np.sqrt(np.bincount(rows, np.square(values), len(words)))[rows]
        rows, terms, values = rows[known], terms[known], values[known]
        ends = rows.searchsorted(np.arange(len(words) + 1))
        parts = (values, terms.astype(np.int32), ends.astype(np.int32))
        return csr_array(parts, shape=(len(words), len(self.keys)))


def _sorted_keys(words: Floats) -> NDArray[np.uint64]:
    """For each text, the keys of its terms in order, after a zero for each unused place."""
    codes = words.astype(np.uint64)
    singles, following = codes << np.uint64(32), codes[:, 1:]
    pairs = np.where(following > 0, singles[:, :-1] | following, np.uint64(0))
    checksums = singles @ np.arange(1, 2 * codes.shape[1], 2, dtype=np.uint64)
    wholes = np.where(codes[:, 0] > 0, checksums | np.uint64(_WHOLE_TEXT), np.uint64(0))
    return np.sort(np.column_stack([singles, pairs, wholes]), axis=1)


def _is_first(keys: NDArray[np.uint64]) -> Bools:
    return np.asarray(np.diff(keys, axis=1, prepend=np.uint64(0)) != 0)
