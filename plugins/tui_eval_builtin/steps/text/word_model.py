"""What the step `text` learns from one column of one training part."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tui_eval.api import Floats, Ints, Rows, Scaling, chunks, inner_folds, saved_as
from tui_eval_builtin.steps.target_encode import target_columns
from tui_eval_builtin.steps.text.sparse_ridge import ridge_slopes
from tui_eval_builtin.steps.text.terms import Terms

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_PENALTIES = np.array([0.7, 2, 6, 20, 60])
_SMOOTHING = 3
"""So many rows at the mean join those that have a term, in judging how it goes with the target."""
_MOST_TERMS, _MOST_SLOPES = 200_000, 4_000_000
_TARGETS_AT_ONCE = 4
_MOST_BYTES_REMEMBERED = 150_000_000


@saved_as("word-model")
@dataclass(frozen=True, eq=False)
class WordModel:
    terms: Terms
    loadings: NDArray[np.float32]
    """(terms, columns): the plain scores' slopes, the guided scores', and the components."""
    centres: Floats
    """Each column's mean over the training rows, which is taken off."""
    deviations: NDArray[np.float32]
    """Each term's standard deviation over those rows."""
    targets: int
    """How many plain scores there are: one, or one for each of more than two classes."""
    limits: Floats
    """(2, columns): the training range of the components and the length, which holds new ones."""

    def columns(self, words: Floats) -> Floats:
        """For rows of word codes: the scores, the components and the length."""
        made = _columns(self.terms.matrix(words), words, self.loadings, self.centres)
        return np.asarray(np.clip(made, *self.limits))

    def term_weights(self, target: int) -> Floats:
        """The plain score's slopes on standardised terms, so that a rare term weighs little."""
        return np.asarray(self.loadings[:, target] * self.deviations, np.float64)

    def names(self) -> list[str]:
        classes = [f" for class {code + 1}" for code in range(self.targets)]
        scores = [
            f"{kind}{own}"
            for kind in ("score", "guided score")
            for own in (classes if self.targets > 1 else [""])
        ]
        components = range(1, len(self.centres) - len(scores) + 1)
        return [*scores, *(f"component {place}" for place in components), "log length"]


_remembered: dict[bytes, tuple[WordModel, Floats]] = {}
"""The latest fits, by all that they depend on. Every model of a run asks for the same ones."""


def fit_words(words: Floats, rows: Rows, folds: int, components: int) -> tuple[WordModel, Floats]:
    """The model, and its columns for these rows, whose scores come from inner folds."""
    digest = hashlib.sha256(
        repr((words.shape, rows.classes, rows.seed, folds, components)).encode()
    )
    for array in (words, rows.y, rows.weights, rows.origin, rows.times):
        digest.update(b"" if array is None else np.ascontiguousarray(array).data)
    key = digest.digest()
    fit = _remembered.pop(key, None) or _fit(words, rows, folds, components)
    sizes = [(old, _size(*each)) for old, each in list(_remembered.items())]
    excess = sum(size for _, size in sizes) - _MOST_BYTES_REMEMBERED
    for old, size in sizes:
        if excess > 0:
            _remembered.pop(old, None)
        excess -= size
    _remembered[key] = fit
    return fit


def _size(model: WordModel, columns: Floats) -> int:
    return model.loadings.nbytes + 2 * model.terms.keys.nbytes + columns.nbytes


def _fit(words: Floats, rows: Rows, folds: int, components: int) -> tuple[WordModel, Floats]:
    weights, y = rows.weights / rows.weights.mean(), target_columns(rows)
    y = Scaling.of(y, weights).apply(y)
    terms = Terms.of(words, min(_MOST_TERMS, _MOST_SLOPES // (2 * y.shape[1])))
    x, splits = terms.matrix(words), inner_folds(rows, folds)
    parts = [
        _cross_fitted(x, y[:, part], weights, splits)
        for part in chunks(y.shape[1], 1, _TARGETS_AT_ONCE)
    ]
    slopes, scores = (
        np.hstack([np.hsplit(own, 2)[kind] for kind in (0, 1) for own in each])
        for each in zip(*parts, strict=True)
    )
    loadings = np.hstack([slopes, _components(x, weights, components)], dtype=np.float32)
    means = weights @ x / len(rows)
    variances = np.maximum(weights @ x.power(2) / len(rows) - np.square(means), 0)
    columns = _columns(x, words, loadings, means @ loadings)
    columns[:, : scores.shape[1]] = scores
    limits = np.array([columns.min(axis=0), columns.max(axis=0)])
    limits[:, : scores.shape[1]] = [[-np.inf], [np.inf]]
    deviations = np.sqrt(variances, dtype=np.float32)
    return WordModel(terms, loadings, means @ loadings, deviations, y.shape[1], limits), columns


def _columns(x: csr_array, words: Floats, loadings: NDArray[np.float32], centres: Floats) -> Floats:
    # The product copies the loadings as doubles, so a few rows take only those that they need.
    used = np.unique(x.indices) if x.nnz < len(loadings) else slice(None)
    lengths = np.log1p(np.count_nonzero(words, axis=1))
    return np.column_stack([x[:, used] @ loadings[used] - centres, lengths])


def _cross_fitted(
    x: csr_array, y: Floats, weights: Floats, splits: list[tuple[Ints, Ints]]
) -> tuple[Floats, Floats]:
    """The slopes on all rows and the held-out scores, each at the penalty that did best.

    Scores have no intercept, whose changes from fold to fold would tell of the rows left out. Rows
    that no fold tests, as the earliest in time, score 0.
    """
    held_out = np.zeros((len(_PENALTIES), len(y), 2 * y.shape[1]))
    for train, test in splits:
        own, asked = x[train], x[test]
        mean = weights[train] @ own / weights[train].sum()
        for place, slopes in enumerate(_slopes(own, y[train], weights[train], len(y))):
            held_out[place, test] = asked @ slopes - mean @ slopes
    # The model behind the step rescales a score, so it is judged by its correlation.
    lengths = np.sqrt(weights @ np.square(held_out))
    best = (weights @ (held_out * np.tile(y, 2)) / np.where(lengths > 0, lengths, 1)).argmax(axis=0)
    each = np.arange(len(best))
    return _slopes(x, y, weights, len(y))[best, :, each].T, held_out[best, :, each].T


def _slopes(x: csr_array, y: Floats, weights: Floats, all_rows: int) -> Floats:
    """(penalties, terms, 2 × targets): of the plain ridge regressions, then the guided ones.

    A guided one lets a slope grow with how far the term's rows lie from the mean target.
    """
    share = weights.sum() / all_rows
    y, has_term = y - np.average(y, axis=0, weights=weights), x.sign().T
    guides = np.abs(has_term @ (weights[:, np.newaxis] * y))
    guides /= (has_term @ weights + _SMOOTHING)[:, np.newaxis]
    spreads = np.hstack([np.ones_like(guides), guides])
    typical = weights @ x.power(2) @ spreads / weights.sum()
    spreads /= np.where(typical > 0, typical, 1)
    # A penalty in step with the rows keeps a fold's scores on the scale of the whole fit's.
    return ridge_slopes(x, np.tile(y, 2), weights, spreads, share * _PENALTIES)


def _components(x: csr_array, weights: Floats, most: int) -> Floats:
    """(terms, components): leading right singular vectors, at most one for every 50 rows."""
    if (count := min(most, x.shape[0] // 50, x.shape[1] // 2)) < 1:
        return np.empty((x.shape[1], 0))
    from sklearn.utils.extmath import randomized_svd

    weighted = x.multiply(np.sqrt(weights)[:, np.newaxis]).tocsr()
    return np.asarray(
        randomized_svd(weighted, count, n_oversamples=4, n_iter=3, random_state=0)[2].T
    )
