"""Leave-one-out from the fit on all rows, for least squares with a fixed penalty or none.

Leaving out row i changes X′X by xᵢxᵢ′, so by Sherman and Morrison its residual grows from eᵢ to
eᵢ/(1 − hᵢ), where hᵢ is its leverage. That holds only if the design stays the same. So splits are
grouped by the medians that fill their gaps, of which each column has three at most, and a row that
alone decides a direction (hᵢ near 1) is refitted.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from tui_eval.api import Block, Family, Floats, Ints, Rows, refit
from tui_eval_builtin.families.all_rows import all_rows
from tui_eval_builtin.families.linear.routes.parts import Folds, equal_fills, folds

Hat: TypeAlias = Callable[[Rows, Floats], tuple[Floats, Floats]]
"""Fits the rows, and gives some of them (candidates, rows) fitted values, and the leverages that
they would have at a weight of 1."""
_HIGHEST_LEVERAGE = 0.999


def single_rows(block: Block) -> Folds | None:
    """The block's splits, if each trains on all rows but one and is asked about that one."""
    if block.all_rows:
        return None
    parts = folds(block, 0, len(block))
    if len(parts) == len(block) and all(
        len(rows) == 1 and block.asked(split).tolist() == rows.tolist()
        for split, rows in enumerate(parts.left_out)
    ):
        return parts
    return None


def predict_left_out(
    grid: Sequence[Family], block: Block, parts: Folds, hat: Hat, odd_rows: Ints | None = None
) -> Iterator[Floats]:
    """`odd_rows` are those without which the design itself changes."""
    left_out = np.concatenate(parts.left_out)
    fills = parts.fills(block)
    fitted, leverages = np.empty((2, len(grid), len(parts)))
    for group in equal_fills(fills):
        rows = all_rows(block, fills[group[0]])
        fitted[:, group], leverages[:, group] = hat(rows, rows.x[left_out[group]])
    if block.weights is not None:
        leverages *= block.weights[left_out]
    truth = block.y[left_out]
    predicted = truth - (truth - fitted) / (1 - leverages.clip(max=_HIGHEST_LEVERAGE))
    odd = np.any(leverages > _HIGHEST_LEVERAGE, axis=0)
    if odd_rows is not None:
        odd |= np.isin(left_out, odd_rows)
    for split in np.flatnonzero(odd):
        predicted[:, split] = refit(grid, block, int(split))[:, 0]
    yield predicted
