"""Small datasets with the features of real tables that trouble neighbours and trees."""

import numpy as np

from tests.samples import dataset_of, rows_of
from tui_eval._core.data.dataset import Feature
from tui_eval._core.models.fitting import fit_models


def awkward(seed, classes, rows=40):
    """Tied, constant and collinear columns, gaps, a category and repeated rows.

    Every third seed has more columns than rows.
    """
    rng = np.random.default_rng(seed)
    smooth = rng.normal(size=(rows, 2 if seed % 3 else rows))
    tied = rng.integers(4, size=(rows, 2)).astype(float)
    level = rng.choice(3, size=rows, p=[0.6, 0.35, 0.05])
    y = smooth[:, 0] + tied[:, 0] + level + rng.normal(size=rows)
    y = np.argsort(np.argsort(y)) * classes // rows if classes else y.round(1)
    numbers = np.column_stack([smooth, tied, np.full(rows, 0.1), 2 * smooth[:, 0]])
    numbers[rng.random(rows) < 0.1, 1] = np.nan
    numbers[rng.random(rows) < 0.1, -3] = np.nan
    x = np.column_stack([numbers, np.eye(3)[level]])
    x[-5:] = x[:5]
    features = [Feature(f"x{i}") for i in range(numbers.shape[1])]
    return dataset_of(x, y, classes, (*features, Feature("kind", ("a", "b", "c"))))


def with_gaps_filled(dataset, counts=None, seed=0):
    """A training part, and rows to ask about that lie on and between its values."""
    rows = rows_of(dataset, counts, seed)
    return rows, np.vstack([rows.x, (rows.x + np.roll(rows.x, 1, axis=0)) / 2])


def assert_grid_equals_plain_fits(grid, rows, asked):
    np.testing.assert_allclose(
        fit_models(grid, rows).predict(asked),
        fit_models(grid, rows, plainly=True).predict(asked),
        atol=1e-9,
    )
