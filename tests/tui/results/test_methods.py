import re

import numpy as np
import pytest

from tests.tui.driver import opened, write_rows

RIDGE = {"models": ("ridge alpha=1,30,1000",)}


async def test_reshuffling_counts_twenty_wins_and_a_new_run_forgets_them():
    async with opened(**write_rows("rows.csv"), **RIDGE) as user:
        await user.presses("5", "right", "enter", "c")
        lines = user.pilot.app.clipboard.splitlines()
        assert sum(int(line.split("\t")[1]) for line in lines[2:]) == 20
        await user.presses("r", "5")
        assert "Press enter here to select again" in user.reads


async def test_a_time_ordered_study_says_what_would_break_its_order():
    async with opened(**write_rows("rows.csv"), **RIDGE, evaluators=("time-ordered",)) as user:
        await user.presses("5", "a", "question_mark", "end")
        assert user.state.ran.evaluators == ("time-ordered", "resubstitution")
        await user.presses("c", "escape", "right", "enter")
        assert "kfold: it would train on the future" in user.pilot.app.clipboard
        assert "✗ There is nothing to reshuffle" in user.reads


async def test_the_bootstrap_of_a_mean_finds_its_textbook_standard_error():
    async with opened(**write_rows("rows.csv"), **RIDGE) as user:
        column = np.loadtxt("rows.csv", delimiter=",", skiprows=1)[:, 0]
        await user.presses("5", "left", "left", "enter")
        found = float(re.search(r"standard error ([\d.]+\d)", user.reads)[1])
        assert found == pytest.approx(column.std() / len(column) ** 0.5, rel=0.05)
        await user.presses("down", "enter")
        await user.enters("correlation")
        assert "The correlation of a and b is" in user.reads


async def test_the_calculator_needs_no_data_and_keeps_a_wrong_number_beside_its_error():
    async with opened() as user:
        await user.presses("5", "left", "enter")
        await user.enters("0")
        assert "0 ✗ The number of rows must be between 1 and" in user.reads
        await user.enters("40")
        assert "40 test rows give an error rate to ±0.215" in user.reads
        assert "±0.015 needs 8,198 test rows" in user.reads
        excess = re.search(r"training error \+ ([\d.]+), which says nothing", user.reads)[1]
        assert float(excess) == pytest.approx(1.86, abs=0.005)
