"""The exact lasso path, followed for many training parts at once.

With C = Z′WZ/N and c = Z′Wy/N, the correlations c − Cw are ±α on the active columns and smaller on
the others. So w is linear in α until a correlation reaches ±α or a coefficient reaches 0 (Osborne,
Presnell and Turlach 2000). Each such event is a pivot on C. Pivots are kept as rank-one terms, so
an event needs just one column of C.

The path is the same whatever α are read from it. Of columns that tie, the first enters.
"""

from collections.abc import Callable

import numpy as np

from tui_eval.api import Bools, Floats, Ints

_TIE = 1e-10
_LEAST_PIVOT = 1e-10
"""A column with less of its variance outside the active ones' span cannot enter."""


def lasso_path(columns: Callable[[Ints], Floats], cross: Floats, alphas: Floats) -> Floats:
    """(parts, α, columns) coefficients. `columns` gives one chosen column of each part's C."""
    parts, width = cross.shape
    each = np.arange(parts)
    path = np.zeros((parts, len(alphas), width))
    # A value is an active column's coefficient, or another's correlation. Rates are as α falls.
    values, rates, signs = cross.copy(), np.zeros_like(cross), np.zeros_like(cross)
    barred = np.zeros(cross.shape, dtype=bool)
    level = np.abs(cross).max(axis=1)
    pending = alphas < level[:, None]
    terms, pivots = np.empty((parts, 32, width)), np.empty((parts, 32))

    for event in range(100 + 20 * width):
        distances = _distances(values, rates, signs, barred, level[:, None])
        nearest = distances.min(axis=1) + _TIE * level
        chosen = (distances <= nearest[:, None]).argmax(axis=1)
        step = np.minimum(distances[each, chosen], level)
        part, alpha = np.nonzero(pending & (alphas >= (level - step)[:, None]))
        reached = values[part] + (level[part] - alphas[alpha])[:, None] * rates[part]
        path[part, alpha] = reached * (signs[part] != 0)
        pending[part, alpha] = False
        if not pending.any():
            return path
        values += step[:, None] * rates
        level -= step

        sign = signs[each, chosen]
        leaves = sign != 0
        earlier = (terms[each, :event, chosen] / pivots[:, :event])[:, None]
        column = columns(chosen) - (earlier @ terms[:, :event])[:, 0]
        column[each, chosen] -= 2 * leaves
        moves = pending.any(axis=1) & (leaves | (column[each, chosen] > _LEAST_PIVOT))
        pivot = np.where(moves, column[each, chosen], np.inf)
        barred[leaves] = False
        barred[each, chosen] = ~moves

        entering = np.where(leaves, 0, np.sign(values[each, chosen]))
        rate = (entering + rates[each, chosen]) / pivot
        rates -= column * rate[:, None]
        moved = (each[moves], chosen[moves])
        rates[moved] = np.where(leaves, -sign - rate, rate)[moves]
        values[moved] = (sign * level)[moves]
        signs[moved] = entering[moves]

        if event == pivots.shape[1]:
            terms, pivots = np.hstack([terms, terms]), np.hstack([pivots, pivots])
        column[each, chosen] += np.where(leaves, 1, -1)
        terms[:, event], pivots[:, event] = column, pivot
    raise ValueError("the lasso path does not end on these columns; raise alpha, or use ridge")


def wide_path(z: Floats, y: Floats, shares: Floats, alphas: Floats) -> Floats:
    """(α, columns) coefficients, with more columns than rows and so without the whole of C.

    It follows the path on the likeliest columns. If no other's correlation then passes α, that is
    the path on them all. Otherwise the nearest to passing join, and it starts again.
    """

    def path_on(some: Floats, cross: Floats) -> Floats:
        return lasso_path(lambda j: (some.T[j] * shares) @ some, cross[None], alphas)[0, :]

    cross = (shares * y) @ z
    if not alphas.all():
        return path_on(z, cross)
    slopes, chosen = np.zeros((len(alphas), len(cross))), np.zeros(len(cross), dtype=bool)
    pull = np.abs(cross) / alphas.min()
    while (pull[~chosen] > 1 + _TIE).any():
        pull[chosen] = np.inf
        size = min(len(pull), max(2 * int(chosen.sum()), 4 * len(y)))
        chosen = pull >= np.partition(pull, -size)[-size]
        some = z[:, chosen]
        slopes[:, chosen] = path_on(some, cross[chosen])
        residuals = y - slopes[:, chosen] @ some.T
        pull = np.abs((residuals * shares / alphas[:, None]) @ z).max(axis=0)
    return slopes


def _distances(
    values: Floats, rates: Floats, signs: Floats, barred: Bools, level: Floats
) -> Floats:
    """How far α must fall before each column enters or leaves."""
    with np.errstate(divide="ignore", invalid="ignore"):
        up = np.where(rates > _TIE - 1, (level - values) / (1 + rates), np.inf)
        down = np.where(rates < 1 - _TIE, (level + values) / (1 - rates), np.inf)
        zero = np.where(signs * rates < -_TIE, -values / rates, np.inf)
    distances = np.where(signs != 0, zero, np.minimum(up, down))
    distances[barred] = np.inf
    return np.maximum(distances, 0)
