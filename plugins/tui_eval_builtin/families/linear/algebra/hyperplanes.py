"""Fitted models that are linear in the standardised columns."""

from dataclasses import dataclass

import numpy as np

from tui_eval.api import Facts, Floats, Ints, Scaling, saved_as
from tui_eval_builtin.families.linear.algebra.deferred_facts import FactsByCandidate
from tui_eval_builtin.families.linear.algebra.moments import row_chunks
from tui_eval_builtin.shared_fits import LinearGrid
from tui_eval_builtin.softmax import softmax


@saved_as("hyperplanes")
@dataclass(frozen=True, eq=False)
class Hyperplanes(LinearGrid):
    """Regressions that pass through the training part's means."""

    scaling: Scaling
    mean: float
    slopes: Floats
    """(candidates, columns)."""
    dof: Floats | Ints

    def predict(self, x: Floats) -> Floats:
        predicted = np.empty((len(self.slopes), len(x)))
        for chunk in row_chunks(*x.shape):
            np.matmul(self.slopes, self.scaling.apply(x[chunk]).T, out=predicted[:, chunk])
        predicted += self.mean
        return predicted

    def facts(self, candidate: int) -> Facts:
        return Facts(dof=float(self.dof[candidate]))

    def coefficients(self, candidate: int) -> tuple[Floats, Floats]:
        return in_own_units(self.scaling, np.array([self.mean]), self.slopes[[candidate]])


@saved_as("softmaxes")
@dataclass(frozen=True, eq=False, kw_only=True)
class Softmaxes(LinearGrid):
    """Classifiers whose log odds are linear. A class that training lacked has probability 0."""

    scaling: Scaling
    slopes: Floats
    """(candidates, classes seen, columns)."""
    intercepts: Floats
    seen: Ints
    classes: int
    known: FactsByCandidate = ()

    def predict(self, x: Floats) -> Floats:
        scores = self.slopes @ self.scaling.apply(x).T + self.intercepts[..., None]
        return class_probabilities(scores, self.seen, self.classes)

    def facts(self, candidate: int) -> Facts:
        return self.known[candidate]

    def coefficients(self, candidate: int) -> tuple[Floats, Floats]:
        intercepts = np.full(self.classes, -np.inf)
        slopes = np.zeros((self.classes, self.slopes.shape[-1]))
        intercepts[self.seen], slopes[self.seen] = (
            self.intercepts[candidate],
            self.slopes[candidate],
        )
        return in_own_units(self.scaling, intercepts, slopes)


def in_own_units(scaling: Scaling, intercepts: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    origin = scaling.apply(np.zeros((1, slopes.shape[1])))[0]
    return intercepts + slopes @ origin, slopes / scaling.scale


def class_probabilities(scores: Floats, seen: Ints, classes: int) -> Floats:
    """(candidates, rows, classes) from (candidates, classes seen, rows), which it overwrites."""
    odds = softmax(scores)
    probabilities = np.zeros((len(odds), odds.shape[2], classes))
    for place, code in enumerate(seen):
        probabilities[..., code] = odds[:, place]
    return probabilities
