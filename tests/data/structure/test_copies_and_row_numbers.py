import numpy as np
import pandas as pd
import pytest

from tests.data.structure.tables import frame, table
from tui_eval._data.structure.copies import copy_groups, has_copies
from tui_eval._data.structure.row_numbers import is_row_number

RNG = np.random.default_rng(6)


def are_copies(rows):
    return has_copies(table(rows).columns, np.arange(len(rows)))


@pytest.mark.parametrize(("copies", "expected"), [(2, False), (20, True)])
def test_copies_count_once_they_could_move_an_estimate(copies, expected):
    rows = frame(1000)
    assert are_copies(pd.concat([rows, rows[:copies]])) == expected


def test_equal_rows_of_few_values_are_chance_even_where_the_columns_go_together():
    mood = RNG.normal(size=(2000, 1))
    answers = pd.DataFrame((3 * mood + RNG.normal(size=(2000, 12)) > 0).astype(int))
    assert answers.duplicated().mean() > 0.5
    assert not are_copies(answers)


def test_copies_share_the_number_that_pandas_gives_them():
    rows = frame(50).sample(200, replace=True, random_state=0)
    expected = rows.groupby(["x", "y"], sort=False).ngroup().tolist()
    assert copy_groups(table(rows).columns, np.arange(200)).tolist() == expected


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("seqn", 5000 + RNG.permutation(1200)[:240], True),
        ("income", RNG.permutation(10**6)[:240], False),
        ("seqn", RNG.integers(1200, size=240), False),
        ("seqn", np.arange(240) + 0.5, False),
        ("dose", np.arange(10, 250), False),
        ("rok", np.arange(1780, 2020), False),
    ],
)
def test_a_row_number_never_repeats_where_chance_would(name, values, expected):
    assert is_row_number(table(frame(**{name: values})).column(name)) == expected
