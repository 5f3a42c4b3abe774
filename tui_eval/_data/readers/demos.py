"""The demo datasets. Importing this for their names loads nothing heavy."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError, suggest
from tui_eval._core.support.text import printable
from tui_eval._data.readers.square_wave import wave_named

if TYPE_CHECKING:
    from tui_eval._data.table import Table

DEMOS = {
    "square-wave": "A lesson: 80 noisy points on a wave, whose true error is known",
    "square-wave-classes": "The same lesson with two classes, on 120 points",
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

    if wave := wave_named(f"demo:{name}"):
        sample = wave.dataset()
        y = [wave.classes[code] for code in sample.y] if wave.classes else sample.y
        arrays = [pa.array(sample.x[:, 0]), pa.array(y)]
        table = table_from_arrays(["x", "y"], arrays, study, "generated demo")
        models = sample.suggested_models
        return replace(table, default_target="y", truth=sample.truth, suggested_models=models)
    if name not in DEMOS:
        message = f'There is no demo "{printable(name)}". {suggest(name, DEMOS)}'
        raise InputError(message, "data")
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
