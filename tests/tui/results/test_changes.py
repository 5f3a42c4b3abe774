"""A result is never mixed with data, or shown as of a plan, that came after it."""

from dataclasses import replace
from pathlib import Path

import pytest

from tests.tui.driver import opened, write_rows

CHANGED = "✗ The data has changed since this run."


@pytest.mark.parametrize("changed", ["rows.csv", "test.csv"])
async def test_nothing_is_fitted_for_a_result_whose_files_have_changed(changed):
    write_rows("test.csv", seed=1)
    study = write_rows("rows.csv") | {"models": ("linear",), "test": "test.csv"}
    async with opened(**study) as user:
        write_rows(changed, seed=2)
        # Timing the plan reads the file again, as the child that follows a killed one does.
        await user.presses("2", "x", "enter")
        assert CHANGED in user.reads
        assert not Path("rows-run").exists()
        await user.presses("escape", "6", "enter")
        await user.enters("test.csv")
        assert CHANGED in user.reads
        for key, view in (("4", "Learning curve"), ("5", "Folds")):
            await user.presses(key)
            await user.turns_to(view)
            await user.presses("enter")
            assert CHANGED in user.reads


async def test_predictions_are_the_new_winners_where_the_same_study_chose_another():
    """As it may under a time limit."""
    async with opened(**write_rows("rows.csv"), models=("linear", "knn k=1")) as user:
        await user.presses("6", "enter")
        await user.enters("rows.csv")
        first = user.state.finished
        user.state.result = replace(first, selected=replace(first.selected, index=1))
        user.state.announce("result")
        await user.waits()
        assert "Apply it to a file choose a file" in user.reads
        await user.presses("enter")
        await user.enters("rows.csv")
        shown = user.reads.partition("row prediction")[2].split()[1]
        truth = Path("rows.csv").read_text().splitlines()[1].rpartition(",")[2]
        assert float(shown) == pytest.approx(float(truth), rel=0.001)


async def test_each_tab_of_a_result_says_that_the_plan_has_changed():
    async with opened(**write_rows("rows.csv"), models=("linear",)) as user:
        await user.presses("1", "t")
        for key in "346":
            await user.presses(key)
            assert "The plan has changed since this run." in user.reads
