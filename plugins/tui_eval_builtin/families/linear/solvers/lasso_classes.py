"""The lasso under log-loss, by proximal Newton steps on a working set of coefficients.

Each step minimises a quadratic model of the loss plus α‖w‖₁ exactly, over the non-zero coefficients
and the few whose gradients most exceed α (Lee, Sun and Saunders 2014). Only that set needs a
Hessian, so wide tables cost little more than their gradients. Each α starts from the one above.

Two classes have one score, the log odds. More have one each. A tiny ridge makes the minimum unique
where columns repeat or scores can shift together, so it does not depend on the start.
"""

from __future__ import annotations

import numpy as np

from tui_eval.api import Facts, Floats, Ints, Rows
from tui_eval_builtin.families.linear.algebra.hyperplanes import Softmaxes
from tui_eval_builtin.families.linear.algebra.moments import row_chunks, scaling_of

_RIDGE = 1e-9
_ROUNDING = 1e-13
"""A gradient must pass α by this much for its coefficient to enter."""
_TOLERANCE = 1e-5
"""Stop at a Newton step this short. The error left is about its square."""
_FEWEST_ENTERING = 20
_MOST_STEPS = 200
_MOST_HALVINGS = 40
_MOST_COEFFICIENTS = 4_000


def fit_classes(alphas: Floats, rows: Rows) -> Softmaxes:
    scaling, seen = scaling_of(rows), np.flatnonzero(np.bincount(rows.y))
    design = np.ones((1 + rows.x.shape[1], len(rows)))
    design[1:] = scaling.apply(rows.x).T
    scored = seen[1:] if len(seen) == 2 else seen
    path = _Path(design, rows.y == scored[:, None], rows.weights / rows.weights.sum())
    coefficients = np.zeros((len(alphas), len(seen), len(design)))
    facts = [Facts()] * len(alphas)
    for place in np.argsort(-alphas).tolist():
        facts[place] = path.descend_to(alphas[place])
        coefficients[place, -len(scored) :] = path.coefficients
    return Softmaxes(
        scaling=scaling,
        slopes=coefficients[..., 1:],
        intercepts=coefficients[..., 0],
        seen=seen,
        classes=rows.classes,
        known=facts,
    )


class _Path:
    """The coefficients, (scores, terms), as α falls. The first term is the intercept."""

    def __init__(self, design: Floats, targets: Floats, shares: Floats) -> None:
        self._design, self._targets, self._shares = design, targets, shares
        self.coefficients = np.zeros((len(targets), len(design)))
        self._loss, self._probabilities = self._evaluate(np.zeros(targets.shape))

    def descend_to(self, alpha: float) -> Facts:
        flat = self.coefficients.reshape(-1)
        penalties = np.where(np.arange(len(flat)) % len(self._design), alpha, 0)
        for _ in range(_MOST_STEPS):
            residuals = (self._probabilities - self._targets) * self._shares
            gradient = (residuals @ self._design.T).ravel() + _RIDGE * flat
            working, is_complete = _working_set(flat, gradient, penalties)
            hessian = self._hessian(working)
            start = flat[working]
            aim = _quadratic_lasso(hessian, gradient[working], penalties[working], start)
            self._line_search(working, aim, penalties[working])
            if settled := is_complete and np.abs(aim - start).max() < _TOLERANCE:
                break
        # The trace of the hat matrix, which the ridge barely lowers, is the active terms' rank.
        active = hessian[np.ix_(aim != 0, aim != 0)]
        dof = len(active) - _RIDGE * np.trace(np.linalg.inv(active))
        return Facts(dof=float(max(np.round(dof), 1)), converged=bool(settled))

    def _evaluate(self, scores: Floats) -> tuple[float, Floats]:
        """The mean log-loss, and the probability of each scored class."""
        # A lone score stands against a first class whose score is 0.
        highest = scores.max(axis=0) if len(scores) > 1 else np.maximum(scores[0], 0)
        odds = np.exp(scores - highest)
        totals = odds.sum(axis=0) + (np.exp(-highest) if len(scores) == 1 else 0)
        losses = np.log(totals) + (highest - (scores * self._targets).sum(axis=0))
        return float(losses @ self._shares), odds / totals

    def _hessian(self, working: Ints) -> Floats:
        """Σ x·x′·(pⱼ·[j = k] − pⱼ·pₖ), in which the blocks of j = k are summed on their own."""
        score, term = np.divmod(working, len(self._design))
        ends = score.searchsorted(np.arange(len(self._targets) + 1))
        hessian = _RIDGE * np.eye(len(working))
        for chunk in row_chunks(len(self._shares), len(working)):
            p, shares = self._probabilities[:, chunk], self._shares[chunk]
            columns = self._design[term, chunk]
            if len(p) > 1:
                across = columns * (p * np.sqrt(shares))[score]
                hessian -= (across @ across.T) * (score != score[:, None])
            for root, start, stop in zip(
                np.sqrt(p * (1 - p) * shares), ends, ends[1:], strict=False
            ):
                own = columns[start:stop]
                own *= root
                hessian[start:stop, start:stop] += own @ own.T
        return hessian

    def _line_search(self, working: Ints, aim: Floats, penalties: Floats) -> None:
        """Moves towards `aim`, halving the step until the penalised loss does not rise."""

        def penalty(w: Floats) -> float:
            return float(penalties @ np.abs(w) + _RIDGE * (w @ w) / 2)

        flat = self.coefficients.reshape(-1)
        start = flat[working]
        ceiling = self._loss + penalty(start) + 1e-14
        terms = np.unique(working % len(self._design))
        # Gathering most of the terms would take longer than multiplying by zeros.
        used = terms if 3 * len(terms) < len(self._design) else slice(None)
        for _ in range(_MOST_HALVINGS):
            flat[working] = aim
            scores = self.coefficients[:, used] @ self._design[used]
            self._loss, self._probabilities = self._evaluate(scores)
            if self._loss + penalty(aim) <= ceiling:
                return
            aim = (start + aim) / 2


def _working_set(flat: Floats, gradient: Floats, penalties: Floats) -> tuple[Ints, bool]:
    """The coefficients that may move, and whether all that would enter are among them."""
    chosen = (flat != 0) | (penalties == 0)
    if (count := int(chosen.sum())) > _MOST_COEFFICIENTS:
        raise ValueError(f"more than {_MOST_COEFFICIENTS:,} coefficients are non-zero; raise alpha")
    excess = np.abs(gradient) - penalties
    entering = np.flatnonzero(~chosen & (excess > _ROUNDING))
    room = max(_FEWEST_ENTERING, count)
    chosen[entering[np.argsort(-excess[entering])[:room]]] = True
    return np.flatnonzero(chosen), len(entering) <= room


def _quadratic_lasso(hessian: Floats, gradient: Floats, penalties: Floats, start: Floats) -> Floats:
    """The minimum of g′d + d′Hd/2 + Σ penalty·|start + d|, by an active-set method.

    With the signs fixed, it is one linear system. A coefficient that would change sign stops at 0
    and leaves. When none does, those at 0 whose slope exceeds their penalty enter.
    """

    def value(w: Floats) -> float:
        return float((gradient + hessian @ (w - start) / 2) @ (w - start) + penalties @ np.abs(w))

    point, signs, may_enter = start.copy(), np.sign(start), True
    for step in range(100 + 10 * len(start)):
        slope = gradient + hessian @ (point - start)
        if may_enter:
            entering = (signs == 0) & (penalties > 0) & (np.abs(slope) > penalties + _ROUNDING)
            if step and not entering.any():
                break
            signs[entering] = -np.sign(slope[entering])
        active = np.flatnonzero((signs != 0) | (penalties == 0))
        aim = point.copy()
        aim[active] -= np.linalg.solve(
            hessian[active][:, active], (slope + penalties * signs)[active]
        )
        crossing = np.flatnonzero((aim * signs < 0) & (penalties > 0))
        if not (may_enter := not len(crossing)):
            reach = point[crossing] / (point - aim)[crossing]
            first = point + reach.min() * (aim - point)
            aim[crossing] = 0
            # Stopping all of them at once saves a system for each, where it is no worse.
            if value(aim) >= value(first):
                aim, crossing = first, crossing[reach == reach.min()]
            aim[crossing] = signs[crossing] = 0
        point = aim
    return point
