import numpy as np
import pandas as pd
import pytest

from tui_eval._core.study.study import Study
from tui_eval._data.dataset.new_rows import encode_features
from tui_eval._data.dataset.roles import build_dataset
from tui_eval._data.dataset.shifts import Clusters, shifted_columns
from tui_eval._data.readers.typed_formats import table_from_frame

STUDY = Study(target="y")


def sample(rng, rows):
    return pd.DataFrame(
        {
            "size": rng.lognormal(size=rows),
            "rare": 1.0 * (rng.random(rows) < 0.1),
            "town": rng.choice(["Ely", "Rye", "Wem"], rows),
            "y": rng.normal(size=rows),
        }
    )


def shifted(old, new, **clusters):
    data = build_dataset(table_from_frame(old, STUDY), STUDY)
    x, _ = encode_features(table_from_frame(new, STUDY), data.features)
    summaries = {each.name: each for each in data.column_summaries}
    return shifted_columns(x, data.features, summaries, len(old), Clusters(**clusters))


@pytest.mark.parametrize(
    ("column", "change"),
    [
        ("size", lambda cells: cells * 1000),
        ("size", lambda cells: cells * 0),
        ("size", lambda cells: cells.where(cells.index % 3 > 0)),
        ("rare", lambda cells: cells * 0),
        ("rare", lambda cells: cells.where(cells.index % 4 > 0, 1)),
        ("town", lambda cells: cells.replace("Ely", "Diss")),
        ("town", lambda cells: cells.replace("Ely", "Rye")),
    ],
)
def test_a_broken_feed_names_its_column_alone(column, change):
    rng = np.random.default_rng(0)
    old, new = sample(rng, 500), sample(rng, 300)
    assert [each.column for each in shifted(old, new.assign(**{column: change(new[column])}))] == [
        column
    ]


def test_a_change_too_small_to_matter_is_not_named_however_many_rows_show_it():
    rng = np.random.default_rng(0)
    old, new = sample(rng, 20_000), sample(rng, 20_000)
    assert shifted(old, new.assign(size=new["size"] * 1.1)) == []


def test_rows_of_one_subject_count_as_one():
    rng = np.random.default_rng(0)
    old, few = sample(rng, 40), sample(rng, 5)
    old, new = (each.loc[each.index.repeat(50)] for each in (old, few))
    assert shifted(old, new)
    assert shifted(old, new, codes=new.index.to_numpy(), training_size=50) == []
    assert shifted(old, new, training_size=50) == []
