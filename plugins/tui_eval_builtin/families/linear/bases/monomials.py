"""A well-conditioned basis for the polynomials of several columns."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from tui_eval.api import Columns, Floats, Ints, Scaling, saved_as

MOST_TERMS = 2_000


@saved_as("monomials")
@dataclass(frozen=True, eq=False)
class Monomials:
    """Products of each column's own orthonormal polynomials, lowest total degree first.

    Every term comes after its divisors, so the first terms span the same functions as the first
    plain monomials do, whichever rows the polynomials were made orthonormal on.
    """

    scaling: Scaling
    recurrences: list[Floats]
    """For each column, H such that z·qₖ = Σⱼ H[j, k]·qⱼ over j ≤ k + 1."""
    terms: list[tuple[int, int, int]]
    """Each term after the constant: an earlier term, times a column's polynomial of some degree."""
    degrees: Ints

    @classmethod
    def of(cls, x: Floats, columns: Columns, degree: int) -> Monomials:
        scaling = Scaling.of(x, np.ones(len(x)))
        # On d distinct values, powers from the d-th on repeat the lower ones.
        highest = [min(degree, len(np.unique(column)) - 1) for column in x.T]
        terms, degrees = _list_terms(highest, columns.feature.tolist(), degree)
        pairs = zip(scaling.apply(x).T, highest, strict=True)
        return cls(scaling, [_arnoldi(*pair) for pair in pairs], terms, np.array(degrees))

    def __len__(self) -> int:
        return len(self.degrees)

    def counts(self, degrees: Ints) -> Ints:
        """How many terms a polynomial of each degree has."""
        return np.searchsorted(self.degrees, degrees, side="right")

    def expand(self, x: Floats) -> Floats:
        """(..., columns) to (..., terms)."""
        standardised = self.scaling.apply(x)
        powers = [
            _evaluate(standardised[..., column].ravel(), recurrence)
            for column, recurrence in enumerate(self.recurrences)
        ]
        design = np.ones((len(self), int(np.prod(x.shape[:-1]))))
        for term, (earlier, column, power) in enumerate(self.terms, start=1):
            np.multiply(design[earlier], powers[column][power], out=design[term])
        return design.T.reshape(*x.shape[:-1], len(self))


def _list_terms(
    highest: list[int], features: list[int], degree: int
) -> tuple[list[tuple[int, int, int]], list[int]]:
    """Terms by degree, then with the higher power of the earlier column first."""
    terms: list[tuple[int, int, int]] = []
    degrees = [0]
    newest = [(0, (0, -1, 0))]
    for total in range(1, min(degree, sum(highest)) + 1):
        parents, newest = newest, []
        for parent, (earlier, last, power) in parents:
            grown = [(earlier, last, power + 1)] if power and power < highest[last] else []
            # Two levels of one category are never 1 together, so their product is no term.
            grown += [
                (parent, column, 1)
                for column in range(last + 1, len(highest))
                if highest[column] and (not power or features[column] != features[last])
            ]
            newest += enumerate(grown, start=len(degrees))
            terms += grown
            degrees += [total] * len(grown)
            if len(degrees) > MOST_TERMS:
                raise ValueError(
                    f"a polynomial of degree {total} in {len(highest)} columns has more than "
                    f"{MOST_TERMS:,} terms; lower the degree or choose fewer --features"
                )
    return terms, degrees


def _arnoldi(z: Floats, degree: int) -> Floats:
    """Brubeck, Nakatsukasa and Trefethen (2021), Vandermonde with Arnoldi."""
    recurrence = np.zeros((degree + 1, degree))
    basis = np.ones((degree + 1, len(z)))
    for k in range(degree):
        product = z * basis[k]
        recurrence[: k + 1, k] = basis[: k + 1] @ product / len(z)
        product -= recurrence[: k + 1, k] @ basis[: k + 1]
        recurrence[k + 1, k] = np.sqrt(product @ product / len(z)) or np.inf
        basis[k + 1] = product / recurrence[k + 1, k]
    return recurrence


def _evaluate(z: Floats, recurrence: Floats) -> Floats:
    basis = np.ones((len(recurrence), len(z)))
    for k, weights in enumerate(recurrence.T):
        basis[k + 1] = (z * basis[k] - weights[: k + 1] @ basis[: k + 1]) / weights[k + 1]
    return basis
