"""Every built-in family and step is saved as data, and comes back predicting the same digits."""

from dataclasses import replace

import numpy as np
import pytest

from tui_eval._core.data.rows import Columns, Rows
from tui_eval._core.models.fitting import fit_model
from tui_eval._core.support.errors import InputError
from tui_eval._host.loading import load_plugins
from tui_eval._host.specs import build_grid
from tui_eval._store.parts.names import PartNames
from tui_eval._store.parts.payload import Payload, payload_of
from tui_eval.api import DataShape

CATALOGUE, NAMES = load_plugins(), PartNames.installed()
OWN = [
    each
    for each in CATALOGUE.of_kind("family", "ensemble", "step")
    if each.origin == "tui-eval" and not each.name.endswith(":")
]
SPECS = [
    *(f"{each.name} | tree depth=2" if each.kind == "step" else each.name for each in OWN),
    *(f"bagging size=2 base={each.name}" for each in OWN if each.kind == "family"),
    "svm centres=5",
    "lightgbm size=5 min-leaf=2 categories=split",
]


def drawn_rows(rng, classes):
    """Two numbers with gaps, a date and a category, with a positive or a classed target."""
    count = int(rng.integers(45, 70))
    days, codes = rng.integers(18_000, 19_000, count), np.resize([0.0, 1, 2], count)
    x = np.column_stack([rng.normal(size=(count, 2)), days, codes])
    signal = x[:, 0] + codes + rng.normal(0, 0.5, count)
    x[rng.integers(count, size=3), 1] = np.nan
    columns = replace(
        Columns.numbers(["a", "b", "day"]).plus(Columns.category("town", "ABC")),
        is_date=np.arange(4) == 2,
        has_gaps=np.arange(4) == 1,
    )
    y = signal.argsort().argsort() * classes // count if classes else np.exp(signal / 3)
    ones, origin = np.ones(count), np.arange(count)
    return Rows(x=x, y=y, weights=ones, classes=classes, columns=columns, origin=origin, seed=1)


@pytest.mark.slow
@pytest.mark.parametrize("spec", SPECS)
def test_a_built_in_model_comes_back_whole_from_data_alone(spec):
    rng, fitted = np.random.default_rng(list(spec.encode())), 0
    for classes in (0, 2, 3):
        rows = drawn_rows(rng, classes)
        shape = DataShape(
            rows=len(rows), columns=4, classes=classes, ranges=np.ones(3), target_deviation=1.0
        )
        try:
            grid = [each.instance for each in build_grid(spec, CATALOGUE, shape)]
        except InputError as error:
            if "it is not for" not in str(error):
                raise
            continue
        family = grid[rng.integers(len(grid))]
        if ("classification" if classes else "regression") not in family.traits().tasks:
            continue
        family = replace(family, size=3) if (getattr(family, "size", 0) or 0) > 3 else family
        model = fit_model(family, rows)
        data, pickle = payload_of(model, NAMES)
        assert Payload(data + pickle, NAMES).code == []
        restored, new = Payload(data, NAMES).load(), drawn_rows(rng, classes).x
        np.testing.assert_array_equal(restored.predict(new), model.predict(new))
        np.testing.assert_equal(vars(restored.facts()), vars(model.facts()))
        fitted += 1
    assert fitted
