"""Families whose plain fit is a grid of one."""

from tui_eval.api import Family, Model, Rows
from tui_eval_builtin.shared_fits import Alone


class GridFamily(Family):
    """Needs only `fit_grid`."""

    def fit(self, rows: Rows) -> Model:
        return Alone(self.fit_grid([self], rows))
