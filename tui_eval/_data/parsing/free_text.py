"""Telling sentences and titles from the labels of a category, from names and from identifiers."""

import re
from collections import Counter

import numpy as np
import pyarrow.compute as pc

from tui_eval._data.parsing.words import UNSPACED
from tui_eval._data.table import Column

_FEWEST_TEXTS, _FEWEST_PHRASES, _MANY_TEXTS, _SAMPLE = 20, 50, 100, 500
_MOST_ROWS_FOR_EACH = 10
_LONGER_THAN_NAMES, _SENTENCE, _PHRASE, _FEW_WORDS = 8, 6, 2.5, 1.5
"""Mean numbers of words."""
_LEAST_SHARE_REPEATED = 0.15
_LONG, _LEAST_SHARE_LONG, _LEAST_SHARE_IN_LOWER_CASE = 5, 0.1, 0.2

_WORD = re.compile(r"[^\W\d_]")
_BREAKS = re.compile(r"(?<=[a-z])(?=[A-Z])|[-_.\d]")
_OF_ROWS = re.compile(r"|row ?(names?|labels?)|unnamed:?|index|key|(.* )?(id|identifier)")
_OF_NAMES = re.compile(
    r"(.* )?(\w*names?|nom|nombre|naam|nome|authors?|artists?|directors?|persons?|owners?|players?"
    r"|candidates?|passengers?|customers?|patients?|address)|(full )?name .*|姓名|氏名|名前|имя|фио"
)
_OF_TEXT = re.compile(
    r"(.* )?(text|texte|title|titre|headline|comment|commentaire|review|description|desc|summary"
    r"|message|note|remark|feedback|tweet|query|question|sentence|caption|keyword|tag)s?"
)


def is_free_text(column: Column) -> bool:
    """Whether its values seldom repeat, have several words, and share some of those.

    People's names have a few words too, so short values must also look like phrases: they vary in
    length and have words in lower case, or the column's name says that it is text.
    """
    if column.levels is None or column.as_numbers or len(column.levels) < _FEWEST_TEXTS:
        return False
    count, filled = len(column.levels), np.count_nonzero(~np.isnan(column.values))
    name = " ".join(_BREAKS.sub(" ", column.name).lower().split())
    if filled > count * (_MOST_ROWS_FOR_EACH if count > _MANY_TEXTS else 2):
        return False
    if _OF_ROWS.fullmatch(name):
        return False
    texts = _sample_of_words(column)
    lengths = np.array([len(words) for words in texts])
    if lengths.mean() < _FEW_WORDS or _share_repeated(texts) < _LEAST_SHARE_REPEATED:
        return False
    if _OF_TEXT.fullmatch(name):
        return True
    if _OF_NAMES.fullmatch(name):
        return bool(lengths.mean() >= _LONGER_THAN_NAMES)
    if lengths.mean() >= _SENTENCE:
        return True
    in_lower_case = [any(not word[0].isupper() for word in words[1:]) for words in texts]
    return bool(
        count >= _FEWEST_PHRASES
        and lengths.mean() >= _PHRASE
        and np.mean(lengths >= _LONG) >= _LEAST_SHARE_LONG
        and np.mean(in_lower_case) >= _LEAST_SHARE_IN_LOWER_CASE
    )


def _sample_of_words(column: Column) -> list[list[str]]:
    """What stands between spaces and starts with a letter, so that a web address is one word.

    In a script without spaces, two Han characters count as a word, or four others.
    """
    assert column.levels is not None
    sample = column.levels[:: 1 + len(column.levels) // _SAMPLE]
    word = rf"\p{{Han}}[{UNSPACED}]?|([{UNSPACED}]\pM*){{1,4}}"
    spaced = pc.replace_substring_regex(sample, word, r" \0 ")
    return [list(filter(_WORD.match, text.split())) for text in spaced.to_pylist()]


def _share_repeated(texts: list[list[str]]) -> float:
    """The share of the words that another text has too."""
    counts = Counter(word for words in texts for word in set(map(str.casefold, words)))
    return sum(count for count in counts.values() if count > 1) / counts.total()
