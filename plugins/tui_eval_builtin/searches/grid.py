from dataclasses import dataclass

import numpy as np

from tui_eval.api import Bools, Interim, Search


@dataclass(frozen=True, kw_only=True)
class Grid(Search):
    """Every candidate on every split

    Use it to see the whole curve of a hyper-parameter, or where the fits are quick.

    Source: Hastie, Tibshirani and Friedman (2009), The Elements of Statistical Learning, 7.10.

    French: recherche exhaustive sur une grille.
    """

    sequential = False

    def survivors(self, interim: Interim) -> Bools:
        return np.ones(len(interim.grids), dtype=bool)
