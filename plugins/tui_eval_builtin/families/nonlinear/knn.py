"""Nearest neighbours."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from tui_eval.api import Block, DataShape, Floats, GridModel, Rows, Traits, option, refit
from tui_eval_builtin.families.linear.routes.leave_one_out import single_rows
from tui_eval_builtin.families.nonlinear.neighbours.left_out import predict_left_out
from tui_eval_builtin.families.nonlinear.neighbours.search import Neighbours
from tui_eval_builtin.shared_fits import GridFamily, fit_groups

_USUAL_KS = (1, 3, 5, 7, 9, 11, 15, 21, 31, 45, 65, 101, 151, 201)


@dataclass(frozen=True, kw_only=True)
class Knn(GridFamily):
    """Nearest neighbours: predicts as the k most similar rows do.

    The prediction is the mean target, or the class shares, of the k training rows at the least
    Euclidean distance. Rows tied for the last places share them equally. Use it with few
    features that all matter; with many, every row is about as far as any other.

    Source: Cover and Hart (1967), Nearest neighbor pattern classification.

    French: k plus proches voisins.
    """

    k: int = option(5, minimum=1, simpler="higher", help="Neighbours that vote")
    scale: bool = option(True, help="Standardise the columns before measuring distances")

    def traits(self) -> Traits:
        return Traits(output="probabilities", memorises=self.k == 1, many_splits_only=True)

    @classmethod
    def fit_grid(cls, grid: Sequence[Self], rows: Rows) -> GridModel:
        return fit_groups(
            grid,
            lambda knn: knn.scale,
            lambda alike: Neighbours.of(rows, [knn.k for knn in alike], alike[0].scale),
        )

    @classmethod
    def predict_splits(cls, grid: Sequence[Self], block: Block) -> Iterator[Floats]:
        ks, scales = [knn.k for knn in grid], {knn.scale for knn in grid}
        parts = single_rows(block) if max(ks) < len(block.y) else None
        by_scale = {s: predict_left_out(block, parts, ks, s) if parts else {} for s in scales}
        is_scaled = np.array([knn.scale for knn in grid])
        for split in range(len(block)):
            if all(split in answers for answers in by_scale.values()):
                both = np.array([by_scale[scale][split] for scale in (min(scales), max(scales))])
                yield both[is_scaled.astype(int), np.arange(len(grid)), None]
            else:
                yield refit(grid, block, split)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        most = max(1, min(data.rows / 3, 4 * math.sqrt(data.rows)))
        return "k=" + ",".join(str(k) for k in _USUAL_KS if k <= most)
