"""The margins of error of least-squares and maximum-likelihood coefficients."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from tui_eval.api import Bools, Floats, Ints, Rows, Scaling, chunks, effective_size
from tui_eval_builtin.intervals.quantiles import normal_quantile, student_quantile

_ROUNDING = 1e-12
"""An eigenvalue below this share of the largest stands for a direction that the rows lack."""
_STILL_MOVING = 1e-3
"""A fit has not converged if one more Newton step would be longer than this.

It bounds the whole step on standardised columns, and each coefficient's change as a share of its
size.
"""
_HIGHEST_LEVERAGE = 1 - 1e-8
_VANISHING = 1e-6

_Piece: TypeAlias = tuple[slice, Floats, Floats, Floats]
"""Some rows, their design, fitted values and residuals. Design and residuals hold √weight."""


def margins(
    rows: Rows, used: Bools, coefficients: Floats, others: Ints, confidence: float
) -> Floats:
    """Shaped as `coefficients`, (sums, 1 + used columns), and NaN where they are not identified.

    For classes, each sum is the log odds of one of `others` against the remaining class, and a
    term that separates them is NaN too. Where rows share groups, the variance is the sandwich of
    Liang and Zeger (1986). Under weights it is the sandwich HC3 of MacKinnon and White (1985).
    """
    sums, width = coefficients.shape
    scaling = Scaling.of(rows.x, rows.weights)
    centre, scale = scaling.centre[used], scaling.scale[used]
    # Residuals are squared in this unit, in which they neither overflow nor vanish.
    unit = 1.0 if rows.classes else float(np.ptp(rows.y)) or 1.0
    groups = np.unique(rows.origin, return_inverse=True)[1]
    count = int(groups.max()) + 1
    is_grouped = count < len(rows)
    information, squares = np.zeros((sums * width, sums * width)), 0.0
    scores, gradient = np.zeros((count * is_grouped, sums * width)), np.zeros(sums * width)

    def pieces() -> Iterator[_Piece]:
        for part in chunks(len(rows), sums * width):
            x, roots = rows.x[part][:, used], np.sqrt(rows.weights[part, np.newaxis])
            design = np.column_stack([np.ones(len(x)), (x - centre) / scale])
            fitted = coefficients[:, 0] + x @ coefficients[:, 1:].T
            if rows.classes:
                fitted = np.exp(fitted - np.logaddexp.reduce(fitted, 1, keepdims=True, initial=0))
                residuals = (rows.y[part, np.newaxis] == others) - fitted
            else:
                residuals = (rows.y[part, np.newaxis] - fitted) / unit
            yield part, design * roots, fitted, residuals * roots

    for part, design, fitted, residuals in pieces():
        if rows.classes:
            information += np.block(list(_curvature(design, fitted)))
            gradient += (residuals.T @ design).ravel()
        else:
            information += design.T @ design
            squares += float(np.square(residuals).sum())
        if is_grouped and not rows.weighted:
            by_row = residuals[:, :, np.newaxis] * design[:, np.newaxis]
            np.add.at(scores, groups[part], by_row.reshape(len(design), -1))

    values, vectors = np.linalg.eigh(information)
    is_seen = values > _ROUNDING * values[-1]
    # Each row takes a coefficient from standardised columns back to its own units, but for a
    # slope's own scale. That comes last, as its square may overflow or vanish.
    back, scales = np.diag(np.append(1.0, np.isfinite(scale))), np.append(1, scale)
    back[0, 1:] = -centre / scale
    along = np.vstack([back @ block for block in np.split(vectors, sums)])
    is_identified = np.square(along[:, ~is_seen]).sum(1) < 1e-10 * np.square(along).sum(1)
    along, values = along[:, is_seen], values[is_seen]
    # Under separation the likelihood has no maximum, so Newton's method would go on. The sandwich
    # would give such a term a narrow interval around wherever the fit stopped.
    step = gradient @ vectors[:, is_seen] / values
    if np.linalg.norm(step) > _STILL_MOVING:
        moves = (along @ step).reshape(sums, width) / scales
        is_identified &= (np.abs(moves) <= _STILL_MOVING * np.abs(coefficients)).ravel()
    freedom = len(rows) - len(values)
    if rows.weighted:
        seen = vectors[:, is_seen]
        meat = _hc3_meat(pieces(), seen / values @ seen.T, groups, is_classes=bool(rows.classes))
        bread = along / values @ seen.T
        variances = np.vecdot(bread @ meat, bread)
        effective = effective_size(np.bincount(groups, rows.weights))
        quantile = float(student_quantile(confidence, effective - 1))
    elif is_grouped:
        influences = (along / values) @ (scores @ vectors[:, is_seen]).T
        correction = np.divide(count * (len(rows) - 1), (count - 1) * freedom)
        variances = correction * np.square(influences).sum(axis=1)
        quantile = float(student_quantile(confidence, count - 1))
    elif rows.classes:
        variances, quantile = np.square(along) @ (1 / values), normal_quantile(confidence)
    else:
        variances = np.square(along) @ (1 / values) * np.divide(squares, freedom)
        quantile = float(student_quantile(confidence, freedom))
    standardised = np.where(is_identified, quantile * np.sqrt(variances), np.nan)
    return np.asarray(standardised.reshape(sums, width) * unit / scales)


def working_rows(rows: Rows, used: Bools, coefficients: Floats) -> Rows:
    """The weighted least-squares problem that has the same solution as a Poisson fit.

    Rows whose means have run to 0 are left out, so that the term that took them there, as a level
    with no counts does, is not identified.
    """
    logs = coefficients[0] + rows.x[:, used] @ coefficients[1:]
    means = np.exp(logs)
    is_kept = (rows.y > 0) | (means > _VANISHING * means.mean())
    rows, logs, means = rows.take(is_kept), logs[is_kept], means[is_kept]
    weights = rows.weights * means / means.mean()
    return replace(rows, y=logs + rows.y / means - 1, weights=weights, weighted=True)


def _hc3_meat(
    pieces: Iterator[_Piece], inverse: Floats, groups: Ints, *, is_classes: bool
) -> Floats:
    """Σss′ over rows or groups, where a row's score s has the residual that it would have unseen.

    That is e/(1 − h) for a leverage h. For several sums, h is a matrix over them.
    """
    is_grouped, meat = groups.max() + 1 < len(groups), np.zeros_like(inverse)
    scores = np.zeros((is_grouped * (groups.max() + 1), len(inverse)))
    for part, design, p, residuals in pieces:
        same, width = np.eye(residuals.shape[1]), design.shape[1]
        blocks = inverse.reshape(len(same), width, len(same), width).swapaxes(1, 2)
        leverages = np.array([np.vecdot(design @ own, design) for own in blocks]).T
        if is_classes:
            leverages = p[:, :, np.newaxis] * (same - p[:, np.newaxis]) @ leverages
        unseen = np.linalg.solve(same - _HIGHEST_LEVERAGE * leverages, residuals[..., np.newaxis])
        by_row = (unseen * design[:, np.newaxis]).reshape(len(design), -1)
        if is_grouped:
            np.add.at(scores, groups[part], by_row)
        else:
            meat += by_row.T @ by_row
    return np.asarray(meat + scores.T @ scores)


def _curvature(design: Floats, p: Floats) -> Iterator[list[Floats]]:
    """The blocks X′ diag(pⱼ(δⱼₖ − pₖ)) X of the multinomial log-likelihood's Hessian."""
    classes = range(p.shape[1])
    for j in classes:
        yield [(design.T * (p[:, j] * ((j == k) - p[:, k]))) @ design for k in classes]
