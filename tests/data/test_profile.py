import numpy as np
import pandas as pd

from tests.data.files import table_of
from tui_eval._core.study.study import Study
from tui_eval._data.dataset.roles import build_dataset
from tui_eval._data.profile import preview, profile_columns
from tui_eval._data.readers.typed_formats import table_from_frame


def test_a_table_with_a_problem_can_still_be_shown(tmp_path):
    table = table_of(tmp_path, "code,town,y\n007,b,1\nx,a,2\n9,b,\n8,b,4\n")
    code, town, y = profile_columns(table, None)
    assert preview(table, 2) == [("007", "b", "1"), ("x", "a", "2")]
    assert 'line 3: "x"' in code.problem
    assert (town.kind, town.distinct, town.histogram, y.gaps) == ("text", 2, (3, 1), 1)
    dataset = build_dataset(table, Study(target="y", drop=("code",)))
    assert [c.role for c in profile_columns(table, dataset)] == ["dropped", "feature", "target"]


def test_a_histogram_agrees_with_numpy():
    values = np.random.default_rng(0).normal(size=500)
    [profile] = profile_columns(table_from_frame(pd.DataFrame({"a": values}), Study()), None)
    assert list(profile.histogram) == np.histogram(values, 8)[0].tolist()
