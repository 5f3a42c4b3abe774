"""A block's rows as one training part, from which the leave-one-out routes start."""

import numpy as np

from tui_eval.api import Block, Floats, Rows


def filled(x: Floats, fills: Floats) -> Floats:
    return np.where(np.isnan(x), fills, x)


def all_rows(block: Block, fills: Floats) -> Rows:
    size = len(block.y)
    return Rows(
        x=filled(block.x, fills),
        y=block.y,
        weights=np.ones(size) if block.weights is None else block.weights,
        weighted=block.weights is not None,
        classes=block.classes,
        columns=block.columns,
        origin=np.arange(size),
        seed=0,
    )
