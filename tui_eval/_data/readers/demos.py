"""The demo datasets. Importing this for their names loads nothing heavy."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError, suggest
from tui_eval._core.support.text import printable

if TYPE_CHECKING:
    from tui_eval._core.data.dataset import Dataset
    from tui_eval._core.support.arrays import Floats
    from tui_eval._data.table import Table

DEMOS = {
    "square-wave": "80 noisy points on a square wave, whose true error is known",
    "breast-cancer": "569 tumours, benign or malignant, from 30 measurements",
    "diabetes": "442 patients' progression after a year, from 10 measurements",
    "wine": "178 wines of three cultivars, from 13 chemical measurements",
    "digits": "1,797 handwritten digits, from 8 × 8 pixels",
    "shops": "8 years of generated monthly sales in 6 shops, to forecast with --horizon",
}

_TARGETS = {
    "breast-cancer": "diagnosis",
    "diabetes": "progression",
    "wine": "cultivar",
    "digits": "digit",
}
_CULTIVARS = ("Barolo", "Grignolino", "Barbera")
_SHOPS = {
    "Airport": (900, 0.08, 0.2, 0.1),
    "Campus": (250, 0.02, -0.3, -0.1),
    "Harbour": (400, 0.04, 0.45, 0.05),
    "High Street": (1500, -0.03, 0.05, 0.45),
    "Mall": (2200, 0.03, -0.05, 0.55),
    "Station": (700, 0.05, -0.08, 0.15),
}
"""The first level, the yearly growth, and the lifts in summer and in December."""
_WAVE_END, _WAVE_NOISE, _WAVE_POINTS = 2.5, 0.3, 500
_TYPICAL_SEED = 27  # Its cross-validated ν and errors are near the medians of 150 draws.


def square_wave(rows: int = 80, seed: int = _TYPICAL_SEED) -> Dataset:
    """x is uniform on (0, 2.5), and y is ⌊2x⌋ mod 2 plus Gaussian noise of deviation 0.3."""
    import numpy as np

    from tui_eval._core.data.dataset import Dataset, Feature, Truth
    from tui_eval._core.scores.row_info import RowInfo

    def wave(x: Floats) -> Floats:
        return np.floor(2 * x) % 2

    rng = np.random.default_rng(seed)
    x = rng.uniform(0, _WAVE_END, rows)
    midpoints = (np.arange(_WAVE_POINTS) + 0.5) * _WAVE_END / _WAVE_POINTS
    return Dataset(
        x=x[:, None],
        y=wave(x) + rng.normal(0, _WAVE_NOISE, rows),
        features=(Feature("x"),),
        target="y",
        info=RowInfo(positions=np.arange(rows)),
        truth=Truth(midpoints, wave(midpoints), _WAVE_NOISE**2),
        suggested_models=("spline basis=40 nu=log(1e-7,1e2,37)",),
    )


def _shops() -> dict[str, Any]:
    """Each shop has its own size, growth and season, and wanders with the others and alone."""
    import numpy as np

    rng, months = np.random.default_rng(0), np.arange(96)
    economy, sales = rng.normal(0, 0.008, len(months)).cumsum(), []
    for size, growth, summer, december in _SHOPS.values():
        season = summer * np.sin((months - 3.5) * np.pi / 6) + december * (months % 12 == 11)
        own = rng.normal(0, 0.008, len(months)).cumsum() + rng.normal(0, 0.03, len(months))
        sales.append(np.rint(size * np.exp(growth * months / 12 + season + economy + own)))
    dates = (np.datetime64("2018-01") + months).astype("M8[D]")
    return {
        "month": np.tile(dates, len(_SHOPS)),
        "shop": np.repeat(list(_SHOPS), len(months)).tolist(),
        "sales": np.concatenate(sales),
    }


def demo_table(name: str, study: Study) -> Table:
    import pyarrow as pa

    from tui_eval._data.readers.typed_formats import table_from_arrays

    if name not in DEMOS:
        message = f'There is no demo "{printable(name)}". {suggest(name, DEMOS)}'
        raise InputError(message, "data")
    if name == "square-wave":
        wave = square_wave()
        arrays = [pa.array(wave.x[:, 0]), pa.array(wave.y)]
        table = table_from_arrays(["x", "y"], arrays, study, "generated demo")
        models = wave.suggested_models
        return replace(table, default_target="y", truth=wave.truth, suggested_models=models)

    if name == "shops":
        columns = _shops()
        arrays = [pa.array(values) for values in columns.values()]
        table = table_from_arrays(list(columns), arrays, study, "generated demo")
        return replace(table, default_target="sales")
    from sklearn import datasets

    load = getattr(datasets, f"load_{name.replace('-', '_')}")
    bunch = load(scaled=False) if name == "diabetes" else load()
    target = pa.array(bunch.target)
    if name != "diabetes":
        labels = _CULTIVARS if name == "wine" else [str(label) for label in bunch.target_names]
        target = pa.DictionaryArray.from_arrays(target, pa.array(labels))
    names = [*map(str, bunch.feature_names), _TARGETS[name]]
    table = table_from_arrays(names, [*map(pa.array, bunch.data.T), target], study, "bundled demo")
    return replace(table, default_target=_TARGETS[name])
