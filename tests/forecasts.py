"""Small tables of series, and short ways to pose and run a forecast of them."""

import warnings

import numpy as np
import pandas as pd

import tui_eval
from tui_eval._core.study.study import Study
from tui_eval._data.readers.typed_formats import table_from_frame
from tui_eval._questions.forecast.question import Forecast

MONTHS = pd.date_range("2015-01-01", periods=120, freq="MS")
CHEAP = {"models": ("clip | huber alpha=0.03",), "diagnostics": ("none",)}


def true_sales(size, months):
    return size * (100 + months + 20 * np.sin(months * np.pi / 6))


def shops(months=72, sizes=(1, 10, 100), noise=0.01, seed=0):
    rng, steps = np.random.default_rng(seed), np.arange(months)
    return pd.concat(
        [
            pd.DataFrame(
                {
                    "month": MONTHS[:months],
                    "shop": name,
                    "y": true_sales(size, steps) * (1 + noise * rng.normal(size=months)),
                }
            )
            for name, size in zip("abcdefghij", sizes, strict=False)
        ],
        ignore_index=True,
    )


def posed(frame, horizon=6, **options):
    study = Study(target="y", horizon=horizon, **options)
    return Forecast.pose(table_from_frame(frame, study), study)


def forecast_run(frame, horizon=6, **options):
    return tui_eval.run(frame, target="y", horizon=horizon, jobs=1, **(CHEAP | options))


def predicted(run, *data, **options):
    """The forecast, and its warnings as one text."""
    with warnings.catch_warnings(record=True, action="always") as caught:
        frame = run.winner.predict(*data, **options)
    return frame, " ".join(str(each.message) for each in caught)


def warning_codes(run):
    return {each["code"] for each in run.to_dict()["warnings"]}
