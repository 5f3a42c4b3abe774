"""The medians that a model of 0.2 lacks if its family takes gaps, as LightGBM does.

Such a model read a gap in a column that had none in training as the lowest value. The result
that was saved beside it has each column's median.
"""

import contextlib
import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from tui_eval._core.models.winner import FittedWinner


def with_medians(winner: FittedWinner, folder: Path) -> FittedWinner:
    """The winner, filling gaps in the columns that had none. Unchanged without a sound result."""
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        columns = json.loads((folder / "result.json").read_bytes())["data"]["columns"]
        known = {
            c["name"]: float(c["median"]) for c in columns if "median" in c and not c["missing"]
        }
        medians = np.repeat(
            [known.get(f.name, np.nan) if f.levels is None else np.nan for f in winner.features],
            [feature.width for feature in winner.features],
        )
        fills = winner.preprocessing.fills
        fills = np.where(np.isnan(fills), medians, fills)
        return replace(winner, preprocessing=replace(winner.preprocessing, fills=fills))
    return winner
