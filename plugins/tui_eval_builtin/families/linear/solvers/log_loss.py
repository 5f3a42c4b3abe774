"""The mean log-loss of linear scores, with its derivatives, for many candidates at once.

K classes have K − 1 free scores. For two they are the log odds. For more they lie along orthonormal
contrasts, which loses nothing: the penalised multinomial coefficients sum to zero over the classes.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_eval.api import Floats, Ints, Rows
from tui_eval_builtin.families.linear.algebra.moments import row_chunks


@dataclass(frozen=True, eq=False)
class LogLossObjective:
    """The log-loss on one design. A candidate's coefficients are those of each score in turn."""

    design: Floats
    """(terms, rows)."""
    labels: Ints
    """From 0, with none skipped."""
    shares: Floats
    """The rows' weights, summing to 1."""

    @classmethod
    def of(cls, design: Floats, rows: Rows) -> tuple[LogLossObjective, Ints]:
        """The loss of a training part, and the classes that it shows."""
        seen = np.flatnonzero(np.bincount(rows.y))
        return cls(design, seen.searchsorted(rows.y), rows.weights / rows.weights.sum()), seen

    @cached_property
    def contrasts(self) -> Floats:
        """(classes, free scores): each class's score from the free ones."""
        classes = int(self.labels.max()) + 1
        if classes == 2:
            return np.array([[-0.5], [0.5]])
        return np.asarray(np.linalg.eigh(np.eye(classes) - 1 / classes)[1][:, 1:])

    def by_class(self, coefficients: Floats) -> Floats:
        """(candidates, classes, terms): the coefficients of each class's score."""
        return self.contrasts @ coefficients.reshape(len(coefficients), -1, len(self.design))

    def evaluate(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """Each candidate's loss and gradient."""
        if len(self.contrasts) == 2:
            return self._evaluate_two(coefficients)
        scores = self._scores(coefficients)
        own = (slice(None), self.labels, np.arange(len(self.labels)))
        own_scores = scores[own]
        odds = np.exp(scores, out=scores)
        totals = odds.sum(axis=1)
        odds *= (self.shares / totals)[:, None]
        # p − 1 as minus the other classes' sum keeps its digits when p is nearly 1.
        odds[own] = 0
        odds[own] = -odds.sum(axis=1)
        by_class = odds.reshape(-1, len(self.labels)) @ self.design.T
        gradient = self.contrasts.T @ by_class.reshape(len(odds), -1, len(self.design))
        return (np.log(totals) - own_scores) @ self.shares, gradient.reshape(coefficients.shape)

    def hessian(self, coefficients: Floats) -> Floats:
        """The Hessian of one candidate's loss."""
        probabilities = self._probabilities(coefficients)
        classes, free = self.contrasts.shape
        if classes == 2:
            rooted = self.design * np.sqrt(self.shares * probabilities.prod(axis=0))
            return np.asarray(rooted @ rooted.T)
        # A row's curvature is Σ pⱼpₖ(eⱼ − eₖ)(eⱼ − eₖ)′ over pairs, in which nothing cancels.
        terms, own = len(self.design), np.arange(classes)
        pairs = np.zeros((classes * terms, classes * terms))
        for chunk in row_chunks(len(self.labels), len(pairs)):
            rooted = probabilities[:, None, chunk] * (
                self.design[:, chunk] * np.sqrt(self.shares[chunk])
            )
            rooted = rooted.reshape(len(pairs), -1)
            pairs -= rooted @ rooted.T
        blocks = pairs.reshape(classes, terms, classes, terms)
        blocks[own, :, own] = 0
        blocks[own, :, own] = -blocks.sum(axis=2)
        left = (self.contrasts.T @ blocks.reshape(classes, -1)).reshape(-1, classes, terms)
        return np.asarray(self.contrasts.T @ left).reshape(free * terms, free * terms)

    def class_hessians(self, coefficients: Floats) -> Floats:
        """(classes, terms, terms): one candidate's curvature in each class's score alone."""
        probabilities, terms = self._probabilities(coefficients), len(self.design)
        roots = np.sqrt(probabilities * (1 - probabilities) * self.shares)
        hessians = np.zeros((len(roots), terms, terms))
        for chunk in row_chunks(len(self.labels), terms):
            for hessian, root in zip(hessians, roots[:, chunk], strict=True):
                rooted = self.design[:, chunk] * root
                hessian += rooted @ rooted.T
        return hessians

    def _probabilities(self, coefficients: Floats) -> Floats:
        odds = np.exp(self._scores(coefficients[None])[0])
        return np.asarray(odds / odds.sum(axis=0))

    def _scores(self, coefficients: Floats) -> Floats:
        """(candidates, classes, rows), with each row's highest at 0."""
        terms, rows = self.design.shape
        by_class = self.by_class(coefficients)
        scores = (by_class.reshape(-1, terms) @ self.design).reshape(len(by_class), -1, rows)
        scores -= scores.max(axis=1, keepdims=True)
        return scores

    def _evaluate_two(self, coefficients: Floats) -> tuple[Floats, Floats]:
        against = coefficients @ self._signed
        excess, largest = 0.0, against.max()
        if largest > _LARGEST_EXPONENT:
            excess = (against - _LARGEST_EXPONENT).clip(min=0) @ self.shares
            against = against.clip(max=_LARGEST_EXPONENT)
        odds = np.exp(against, out=against)
        totals = odds + 1
        odds /= totals
        odds *= self.shares
        return self._mean_log(totals, largest) + excess, odds @ self._signed.T

    def _mean_log(self, totals: Floats, largest_exponent: float) -> Floats:
        """Logarithms are slow, so equal rows are first multiplied, in runs that cannot overflow."""
        if not (self._has_equal_shares and largest_exponent < _LARGEST_EXPONENT / 4):
            return np.asarray(np.log(totals, out=totals) @ self.shares)
        run = int(_LARGEST_EXPONENT / (1 + max(largest_exponent, 0)))
        products = np.multiply.reduceat(totals, np.arange(0, len(self.shares), run), axis=1)
        return np.asarray(np.log(products).sum(axis=1) * self.shares[0])

    @cached_property
    def _has_equal_shares(self) -> bool:
        return not np.ptp(self.shares)

    @cached_property
    def _signed(self) -> Floats:
        """The design that gives the log odds against each row's own class."""
        return self.design * (1.0 - 2 * self.labels)


_LARGEST_EXPONENT = 700.0
