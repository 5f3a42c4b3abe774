"""Minimises log-loss + w′Dw/2 for many diagonal penalties D at once.

Every candidate takes its own limited-memory BFGS steps (Nocedal and Wright 2006, algorithm 7.4),
but one matrix product gives all their gradients. The design is whitened, so the Hessian is near
h + D for some number h, and that is the first guess at it. A candidate that is still moving after
steps that cost about as much as a Hessian gets its true one, and reuses it for as long again.
"""

from collections import deque
from dataclasses import dataclass, field

import numpy as np

from tui_eval.api import Bools, Floats, chunks
from tui_eval_builtin.families.linear.solvers.log_loss import LogLossObjective

LARGEST_HESSIAN = 1_500
"""With more coefficients than this, no Hessian is formed."""
USUAL_CURVATURE = 0.15
"""p(1 − p) on an ordinary row."""
_TOLERANCE = 5e-9
_EXACT_TOLERANCE = 1e-6
"""The step at which exact Newton stops.

The error left is about its square, and on a flat loss rounding error keeps steps from getting any
shorter.
"""
_LOOSE_TOLERANCE = 1e-4
_MOST_STEPS = 2_000
_MOST_HALVINGS = 60
_MEMORY = 8
_MOST_CELLS = 12_000_000
_FIRST_BLOCK_STEP, _BLOCK_PERIOD = 25, 75


def minimise(
    loss: LogLossObjective,
    penalties: Floats,
    start: Floats,
    inverses: Floats | None,
    *,
    exactly: bool = False,
    loosely: bool = False,
) -> tuple[Floats, Bools]:
    """The coefficients, and whether each candidate settled.

    `inverses` are guesses at the inverse Hessians, or at one block that serves each score.
    `exactly` takes a fresh Hessian at every step, which a nearly flat loss needs. `loosely` stops
    sooner.
    """
    solution, size = start.copy(), start.shape[1]
    period, tolerance = (1, _EXACT_TOLERANCE) if exactly else (12 + size // 8, _TOLERANCE)
    tolerance = _LOOSE_TOLERANCE if loosely else tolerance
    by_class = loosely and _suits_class_blocks(loss)
    moving = np.arange(len(start))
    point = start
    value, gradient = _objective(loss, penalties, point)
    curvature = _Curvature(penalties, np.full((len(start), 1), USUAL_CURVATURE), inverses)
    for step in range(1, _MOST_STEPS + 1):
        if by_class:
            if step % _BLOCK_PERIOD == _FIRST_BLOCK_STEP:
                curvature.measure_by_class(loss, point)
        elif step % period == 0 and size <= LARGEST_HESSIAN:
            curvature.measure(loss, point)
        move = -curvature.solve(gradient)
        solution[moving] = point + move
        going = np.vecdot(move, move) > tolerance**2 * (1 + np.vecdot(point, point))
        if not going.all():
            moving, point, value, gradient, move = (
                array[going] for array in (moving, point, value, gradient, move)
            )
            if not len(moving):
                break
            curvature.keep(going)
        move, value, reached = _descend(loss, curvature.penalties, point, value, move)
        curvature.learn(move, reached - gradient)
        point, gradient = point + move, reached
    return solution, ~np.isin(np.arange(len(start)), moving)


def minimise_loosely(
    loss: LogLossObjective, penalties: Floats, inverses: Floats | None = None
) -> tuple[Floats, Bools]:
    """The same to fewer digits, for large designs. It starts from the classes' shares."""
    solution, settled = np.zeros_like(penalties), np.empty(len(penalties), dtype=bool)
    priors = np.log(np.bincount(loss.labels, loss.shares))
    solution[:, :: len(loss.design)] = np.linalg.pinv(loss.contrasts) @ priors
    held = min(solution.shape[1], LARGEST_HESSIAN) ** 2
    if _suits_class_blocks(loss):
        held = len(loss.contrasts) * len(loss.design) ** 2
    for some in chunks(len(penalties), len(loss.labels) * len(loss.contrasts) + held, _MOST_CELLS):
        guesses = None if inverses is None else inverses[some]
        solution[some], settled[some] = minimise(
            loss, penalties[some], solution[some], guesses, loosely=True
        )
    return solution, settled


def inverse_diagonal(loss: LogLossObjective, penalties: Floats, point: Floats) -> Floats:
    """The diagonal of the inverse of one candidate's Hessian.

    Multiplied by the penalties, it gives the degrees of freedom that they take from each
    coefficient.
    """
    return np.diag(inverse_hessians(loss, penalties[None], point[None])[0])


def inverse_hessians(loss: LogLossObjective, penalties: Floats, points: Floats) -> Floats:
    hessians = [loss.hessian(w) + np.diag(d) for w, d in zip(points, penalties, strict=True)]
    return np.asarray(np.linalg.inv(hessians))


def _suits_class_blocks(loss: LogLossObjective) -> bool:
    """Whether a whole Hessian is dear, and one block of it for each class fits in memory."""
    classes, terms = len(loss.contrasts), len(loss.design)
    return classes > 2 and classes * terms > 600 and classes * terms**2 <= _MOST_CELLS


def _objective(loss: LogLossObjective, penalties: Floats, point: Floats) -> tuple[Floats, Floats]:
    value, gradient = loss.evaluate(point)
    pull = penalties * point
    return value + np.vecdot(pull, point) / 2, gradient + pull


def _descend(
    loss: LogLossObjective, penalties: Floats, point: Floats, value: Floats, move: Floats
) -> tuple[Floats, Floats, Floats]:
    """Backtracking line search. Returns each move, with the value and gradient it reaches."""
    ceiling = value * (1 + 1e-13) + 1e-15
    reached, gradient = _objective(loss, penalties, point + move)
    for _ in range(_MOST_HALVINGS):
        if not (up := ~(reached <= ceiling)).any():
            break
        move[up] /= 2
        reached[up], gradient[up] = _objective(loss, penalties[up], point[up] + move[up])
    return move, reached, gradient


@dataclass
class _Curvature:
    """Each candidate's L-BFGS approximation of its Hessian."""

    penalties: Floats
    level: Floats
    """h, from the last move."""
    inverses: Floats | None
    history: deque[tuple[Floats, Floats, Floats]] = field(
        default_factory=lambda: deque(maxlen=_MEMORY)
    )
    """Moves, the changes of gradient that they caused, and 1 over their products."""
    contrasts: Floats | None = None
    """The loss's contrasts between classes. Set only once `inverses` holds a block for each."""

    def measure(self, loss: LogLossObjective, point: Floats) -> None:
        self.inverses = inverse_hessians(loss, self.penalties, point)
        self.history.clear()

    def measure_by_class(self, loss: LogLossObjective, point: Floats) -> None:
        """Leaves out the curvature between classes, which the moves then learn."""
        # The addition keeps a block invertible once its class is predicted with certainty.
        penalties = self.penalties[:, : len(loss.design)] + 1e-9
        pairs = zip(point, penalties, strict=True)
        self.inverses = np.array(
            [np.linalg.inv(loss.class_hessians(w) + np.diag(d)) for w, d in pairs]
        )
        self.contrasts = loss.contrasts
        self.history.clear()

    def learn(self, move: Floats, change: Floats) -> None:
        product = np.vecdot(move, change)[:, None]
        useful = product > 0
        self.history.append((move, change, 1 / np.where(useful, product, np.inf)))
        from_loss = product - np.vecdot(move * self.penalties, move)[:, None]
        np.divide(from_loss, np.vecdot(move, move)[:, None], out=self.level, where=from_loss > 0)

    def keep(self, which: Bools) -> None:
        self.penalties, self.level = self.penalties[which], self.level[which]
        self.inverses = None if self.inverses is None else self.inverses[which]
        self.history = deque(((s[which], y[which], r[which]) for s, y, r in self.history), _MEMORY)

    def solve(self, gradient: Floats) -> Floats:
        """The inverse Hessian times the gradient."""
        result, weights = gradient.copy(), []
        for move, change, inverse_product in reversed(self.history):
            weights.append(inverse_product * np.vecdot(move, result)[:, None])
            result -= weights[-1] * change
        result = self._first_guess(result)
        for move, change, inverse_product in self.history:
            result += (weights.pop() - inverse_product * np.vecdot(change, result)[:, None]) * move
        return result

    def _first_guess(self, gradient: Floats) -> Floats:
        if self.inverses is None:
            return gradient / (self.level + self.penalties)
        blocks = gradient.reshape(len(gradient), -1, self.inverses.shape[-1])
        if self.contrasts is None:
            return (self.inverses @ blocks.mT).mT.reshape(gradient.shape)
        by_class = (self.inverses @ (self.contrasts @ blocks)[..., None])[..., 0]
        return (self.contrasts.T @ by_class).reshape(gradient.shape)
