import numpy as np
import pandas as pd
import pytest

from tests.data.files import dataset_from

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "id": range(41),
        "x": np.where(np.arange(41) % 8, RNG.lognormal(size=41), np.nan),
        "town": RNG.choice(["Lyon", "Nice", None], 41, p=[0.2, 0.6, 0.2]),
        "y": [*RNG.choice(["no", "yes"], 39), None, None],
    }
)
USED = FRAME.dropna(subset="y")


@pytest.mark.slow
@pytest.mark.parametrize("scale", [1, 1e-170, 1e160])
def test_a_numbers_summary_is_pandas_description_at_any_scale(tmp_path, scale):
    content = FRAME.assign(x=FRAME.x * scale).to_csv(index=False)
    x = dataset_from(tmp_path, content).summary().columns[1]
    found = [x.mean, x.sd, x.minimum, x.lower_quartile, x.median, x.upper_quartile, x.maximum]
    assert np.array(found) / scale == pytest.approx(USED.x.describe().tolist()[1:])


def test_every_column_has_its_role_gaps_and_levels_over_the_rows_that_are_used(tmp_path):
    summary = dataset_from(tmp_path, FRAME.to_csv(index=False)).summary()
    identifier, _, town, y = summary.columns
    assert [(c.kind, c.role) for c in summary.columns] == [
        ("number", "left out"),
        ("number", "feature"),
        ("text", "feature"),
        ("text", "target"),
    ]
    assert [column.missing for column in summary.columns] == USED.isna().sum().tolist()
    assert (town.distinct, town.levels) == (2, tuple(USED.town.value_counts().items()))
    assert dict(y.levels) == USED.y.value_counts().to_dict()
    assert (identifier.mean, summary.rows_left_out) == (None, {"no target": 2})


def test_an_empty_feature_has_no_moments(tmp_path):
    content = FRAME.assign(x=np.nan).to_csv(index=False)
    x = dataset_from(tmp_path, content, features=("x", "town")).summary().columns[1]
    assert (x.missing, x.mean, x.sd, x.median) == (39, None, None, None)
