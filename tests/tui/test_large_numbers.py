"""On house prices, no number has an exponent or is cut, in the app or in what `run` prints."""

import re
from pathlib import Path

import numpy as np
import pytest

from tests.flats import write_csv
from tests.tui.driver import NARROW, WIDE, opened
from tui_eval._report.terminal import result_text
from tui_eval._tui.tabs.views import ViewsTab

STUDY = {
    "data": "houses.csv",
    "target": "price",
    "predictions": ("asking",),
    "models": ("ridge alpha=1e-5,1,1e5", "tree depth=2,4 min-leaf=3,10", "blend"),
    "evaluators": ("kfold folds=3",),
    "by": ("garage",),
    "diagnostics": ("importance", "coefficients", "learning-curve", "effects"),
}
EXPONENT = re.compile(r"\de[-+]?\d")
CUT = re.compile(r"\d[.,]?~|~[.,]?\d+[.,]\d|\d[.,]?…|\d,\d{1,2}(?![\d,])\s*[…│]")


@pytest.fixture(autouse=True)
def houses():
    rng = np.random.default_rng(0)
    area, lot = rng.uniform(600, 4000, 150).round(), rng.uniform(2e3, 2e6, 150).round()
    garage = rng.choice(["attached", "detached", "carport"], 150)
    price = (400 * area + lot / 5 + 9e4 * (garage == "attached") + rng.normal(0, 2e5, 150)) + 5e5
    columns = {"area": area, "lot": lot, "garage": garage, "asking": 500 * area + 4e5}
    write_csv(Path("houses.csv"), columns | {"price": price.round()})


def faults(text):
    return [line for line in text.splitlines() if EXPONENT.search(line) or CUT.search(line)]


def test_the_patterns_catch_what_they_are_for():
    bad = ["mse 2.873e9", "alpha=1e-05", "(-0.0~6 to 0.0011)", "53,…", "1,900 to 9,0│"]
    assert faults("\n".join([*bad, "53,600 (48,000 to 65,000)│", "size=120 …"])) == bad


async def test_no_number_has_an_exponent_or_is_cut():
    async with opened(**STUDY) as user:
        for size in (NARROW, WIDE):
            seen = [result_text(user.state.finished, size[0])]
            await user.pilot.resize_terminal(*size)
            await user.presses("3")
            for keys in ("ridge", "tree"):
                await user.moves_to(keys)
                for key in ("space", "v", "v", "v", "d", "d", "enter", "escape"):
                    await user.presses(key)
                    seen.append(user.screen)
            for key in "12564":
                await user.presses(key)
                seen.append(user.screen)
            (winner,) = (tab for tab in user.pilot.app.query(ViewsTab) if tab.display)
            for view in winner.offered():
                await user.turns_to(view.title)
                for _ in range(2):
                    seen.append(user.screen)
                    await user.presses("up")
            assert faults("\n".join(seen)) == []
            assert all(len(line) <= size[0] for text in seen for line in text.splitlines())
