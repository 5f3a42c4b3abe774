"""Making one label of those that differ only in case or spacing."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tui_eval._data.parsing.column_types import text_column
from tui_eval._data.table import Column, listed, loose, quoted

_SPACES = re.compile(r"(?<!\d) | (?!\d)")
"""Not those between digits: 1 23 is not 12 3."""
_GENOTYPE = re.compile(r"(?:([a-z])[/|]?\1)+")
_CODE = re.compile(r"\S\S|\S*\d\S*")
_INITIALS = set("fmnty")
"""Of female, male, no, true and yes."""
_SLIPS = 0.25


def with_merged_labels(column: Column, missing: tuple[str, ...]) -> Column:
    """A text column in which each label has its commonest spelling."""
    assert column.levels is not None
    keys = _bare(column.levels)
    # Two letters, as in NA and Na, may well be two things.
    words = _bare(pa.array([word for word in missing if len(word) > 2], keys.type))
    if gaps := column.levels.filter(pc.is_in(keys, words)).to_pylist():
        return with_merged_labels(text_column(column.name, column.cells, (*missing, *gaps)), ())
    if pc.count_distinct(keys).as_py() == len(keys):
        return column

    names = column.levels.to_pylist()
    codes = np.nan_to_num(column.values, nan=-1).astype(np.intp)
    rows = dict(zip(names, np.bincount(codes + 1)[1:].tolist(), strict=True))
    merged = sorted(_merged_sets(rows), key=lambda same: -rows[same[0]])
    if not merged:
        return column
    usual = {name: same[0] for same in merged for name in same}
    spelt = pa.array([usual.get(name, name) for name in names], column.levels.type)
    levels = spelt.unique().sort()
    first, *others = merged[0]
    more = f", and likewise for {len(merged) - 1:,} more labels" if len(merged) > 2 else ""
    if len(merged) == 2:
        more = f", and {listed(merged[1][1:], 2)} as {quoted(merged[1][0])}"
    return replace(
        column,
        values=np.append(pc.index_in(spelt, levels), np.nan)[codes],
        levels=levels,
        notes=(f"read {listed(others, 2)} as {quoted(first)}{more}",),
        unmerged=column,
    )


def _bare(texts: pa.Array) -> pa.Array:
    """Alike wherever `label_key` is, and quick to find for a million names."""
    narrow = pc.utf8_normalize(texts, "NFKC")
    lower = pc.replace_substring(pc.utf8_lower(pc.utf8_upper(narrow)), "ß", "ss")
    return pc.replace_substring_regex(lower, r"[\s\pZ]+", "")


def _unspaced(label: str) -> str:
    return _SPACES.sub("", " ".join(label.split()))


def label_key(label: str) -> str:
    """What is left of a label once case, spacing and character width are ignored."""
    return _unspaced(loose(label))


def are_genotypes(labels: Iterable[str]) -> bool:
    """Whether at least half are pairs of a letter, such as Aa or aaBb."""
    keys = set(map(label_key, labels))
    return 2 * sum(bool(_GENOTYPE.fullmatch(key)) for key in keys) >= len(keys)


def _merged_sets(rows: Mapping[str, int]) -> Iterator[list[str]]:
    """The spellings of each label that has several, the commonest first."""
    ranked = sorted(rows, key=lambda name: (-rows[name], name.isupper(), len(name)))
    has_genotypes = are_genotypes(rows)
    for alike in _repeated(ranked, label_key):
        if _case_matters(alike, rows) or (has_genotypes and are_genotypes(alike)):
            yield from _repeated(alike, _unspaced)
        else:
            yield alike


def _repeated(names: list[str], key: Callable[[str], str]) -> list[list[str]]:
    sets = defaultdict(list)
    for name in names:
        sets[key(name)].append(name)
    return [same for same in sets.values() if len(same) > 1]


def _case_matters(spellings: list[str], rows: Mapping[str, int]) -> bool:
    """In codes such as mW and MW, or a and A, it does. Words are seldom cased so."""
    if len(key := label_key(spellings[0])) == 1:
        counts = [rows[name] for name in spellings]
        return key not in _INITIALS and sum(counts[1:]) > _SLIPS * sum(counts)
    odd = {" ".join(name.split()) for name in spellings if not _is_cased_as_words(name)}
    return len(odd) > 1 or any(map(_CODE.fullmatch, odd))


def _is_cased_as_words(label: str) -> bool:
    return all(w in (w.lower(), w.upper(), w.title(), w.capitalize()) for w in label.split())
