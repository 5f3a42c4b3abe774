from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tui_eval.api import (
    CROSS_VALIDATION_INFLATION,
    Cell,
    Description,
    Estimate,
    Estimates,
    Evaluator,
    Evidence,
    Finding,
    Ints,
    Population,
    PredictionSet,
    Resampling,
    Split,
    SplitsUsed,
    option,
)


@dataclass(frozen=True)
class BlockFolds(Resampling):
    x: str
    y: str
    side: int
    folds: int

    def clusters(self, population: Population) -> Ints:
        """Each row's block, from 0. A group of rows stays whole, in the block of its centre."""
        units, cells = population.units, np.zeros(len(population), dtype=np.intp)
        for name in (self.x, self.y):
            centres = (np.bincount(units, population.columns[name]) / np.bincount(units))[units]
            edges = np.linspace(centres.min(), centres.max(), self.side + 1)[1:-1]
            cells = cells * self.side + edges.searchsorted(centres)
        return np.unique(cells, return_inverse=True)[1]

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        blocks = self.clusters(population)
        if not blocks.any():
            raise ValueError("all rows lie in one block. Check the coordinates")
        folds = (rng.permutation(blocks.max() + 1) % self.folds)[blocks]
        return [Split(test=np.flatnonzero(folds == fold)) for fold in np.unique(folds)]


@dataclass(frozen=True, kw_only=True)
class SpatialBlocks(Evaluator):
    """Cross-validation by blocks of the map

    A grid is laid over two coordinates, and its blocks are dealt at random into folds. Near rows
    are alike, so shuffled folds tell the error beside a known row, and these tell it in a new area.
    Make the blocks wider than the distance over which errors are alike.

    Source: Roberts and others (2017), Cross-validation strategies for data with temporal, spatial,
    hierarchical, or phylogenetic structure.

    French: validation croisée par blocs spatiaux.
    """

    x: str = option("longitude", column="numbers", help="The coordinate from west to east")
    y: str = option("latitude", column="numbers", help="The coordinate from south to north")
    side: int = option(5, minimum=2, maximum=1000, help="Blocks along each side of the grid")
    folds: int = option(5, minimum=2, help="Folds that the blocks are dealt into")

    uses_full_fit = False

    def resampling(self) -> BlockFolds:
        return BlockFolds(self.x, self.y, self.side, self.folds)

    def estimate(self, evidence: Evidence) -> Estimates:
        bounds = evidence.bounds(inflation=CROSS_VALIDATION_INFLATION)
        return Estimates(evidence.held_out_scores(), bounds)

    def tabulate(
        self, held_out: PredictionSet, estimates: Callable[[Ints], dict[str, Estimate]]
    ) -> Finding:
        info, blocks = held_out.predictions.info, held_out.groups
        assert info is not None and blocks is not None
        table: list[dict[str, Cell]] = []
        for block in range(blocks.max() + 1):
            rows = np.flatnonzero(blocks == block)
            centre = {name: info.columns[name][rows].mean() for name in (self.x, self.y)}
            table.append({**centre, "rows": len(rows), "scores": estimates(rows)})
        return Finding(summary=f"The winner in each of {len(table)} blocks.", rows=table)

    def describe(self, splits: SplitsUsed) -> Description:
        return Description("spatial block cross-validation")
