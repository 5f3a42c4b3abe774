"""Tables with a known structure, and what is found in them."""

import numpy as np
import pandas as pd

from tui_eval._core.study.study import Study
from tui_eval._data.readers.typed_formats import table_from_frame
from tui_eval._data.structure.finding import find_structure
from tui_eval._data.structure.survey import Survey


def noise(count, seed=0):
    return np.random.default_rng(seed).normal(size=count).round(4)


def days(count):
    return pd.date_range("2021-01-01", periods=count).strftime("%Y-%m-%d").to_numpy()


def frame(rows=240, **columns):
    return pd.DataFrame({"x": noise(rows, 1), "y": noise(rows, 2), **columns})


def shuffled(rows):
    return rows.sample(frac=1, random_state=0)


def crossed(**levels):
    """A row for each combination, sorted by the first column."""
    keys = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
    return frame(len(keys), **keys)


def table(rows):
    return table_from_frame(rows, Study())


def survey(rows):
    read = table(rows)
    return Survey.of(read, read.column("y"))


def found(rows):
    """("times", column), ("groups", column) or None."""
    structure = find_structure(survey(rows))
    if structure.follows_time:
        return "times", structure.timeline.time.name
    return structure.group and ("groups", structure.group.name)
