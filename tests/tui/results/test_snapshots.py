"""The three tabs at both sizes. After a wanted change, pass --snapshot-update and read the diff."""

import pytest

from tests.tui.driver import NARROW, WIDE, opened, write_rows

TABS = {"4": "winner", "5": "methods", "6": "predict"}
STUDIES = {
    "empty": dict,
    "failed": lambda: write_rows("clinic.csv") | {"models": ("knn k=500",)},
    "finished": lambda: (
        write_rows("clinic.csv", ["No", "Yes"])
        | {"models": ("logistic c=0.01,1", "knn k=1"), "positive": "Yes", "criteria": ("bic",)}
    ),
}
both_sizes = pytest.mark.parametrize("size", [NARROW, WIDE], ids=["80x24", "140x40"])


@pytest.mark.parametrize("study", STUDIES)
async def test_each_tab_looks_as_it_did(study, snapshot):
    async with opened(**STUDIES[study]()) as user:
        for size in (NARROW, WIDE):
            await user.pilot.resize_terminal(*size)
            for key, tab in TABS.items():
                await user.presses(key)
                assert user.sees == snapshot(name=f"{tab} at {size[0]}")


@both_sizes
async def test_the_square_wave_lesson_looks_as_it_did(size, snapshot):
    async with opened(size, data="demo:square-wave") as user:
        await user.presses("4")
        assert user.sees == snapshot(name="winner")
        await user.presses("5")
        assert user.sees == snapshot(name="lesson")
        await user.presses("right", "right", "a")
        assert user.sees == snapshot(name="every method")
        await user.presses("right", "right", "enter")
        assert user.sees == snapshot(name="folds")
