"""The leaderboard by family, with differences, dropped candidates and references."""

import re
from pathlib import Path

import numpy as np
import pytest

from tests.flats import flats, write_csv
from tests.tui.driver import WIDE, opened

RACE = {
    "data": "flats.csv",
    "target": "price",
    "features": ("area", "age"),
    "predictions": ("guess",),
    "models": ("ridge alpha=0.1,10,30", "knn k=3,5", "tree depth=1", "blend"),
    "search": "race",
}


@pytest.fixture(autouse=True)
def columns(tmp_path):
    columns = flats(120)
    columns |= {"guess": (3 * columns["area"]).round(), "rival": 3 * columns["area"] - 30}
    write_csv(tmp_path / "flats.csv", columns)
    return columns


def numbers_beside(user, label):
    line = next(line for line in user.sees.splitlines() if label in line)
    found = re.findall(r"-?\d[\d,]*\.?\d*", line.partition(label)[2])
    return [float(each.replace(",", "")) for each in found]


async def test_a_race_shows_each_family_once_and_any_candidate_can_be_picked(snapshot, no_figures):
    async with opened(**RACE) as user:
        assert user.screen == snapshot(name="by family")
        await user.moves_to("ridge")
        await user.presses("space")
        await user.moves_to("  30  ")
        await user.presses("p")
        assert "★ ridge alpha=30, picked by hand" in user.reads
        await user.presses("x", "enter")
        assert "picked by hand" in Path("flats-run/report.html").read_text(encoding="utf-8")
        await user.presses("u")
        assert len(user.state.finished.candidates) == 7


async def test_a_score_study_compares_its_columns_and_offers_nothing_that_needs_a_fit(columns):
    study = {"data": "flats.csv", "target": "price", "predictions": ("guess",)}
    async with opened(**study, score_only=True) as user:
        await user.presses("1")
        await user.moves_to("rival")
        await user.presses("space", "r")
        errors = {name: (columns[name] - columns["price"]) ** 2 for name in ("guess", "rival")}
        gaps = errors["guess"] - errors["rival"]
        value, low, high = numbers_beside(user, " guess ")
        assert value == pytest.approx(errors["guess"].mean() ** 0.5, rel=0.005)
        winners = errors["rival"].mean()
        low, high = ((winners**0.5 + end) ** 2 - winners for end in (low, high))
        assert low < gaps.mean() < high
        assert high - low == pytest.approx(2 * 1.96 * gaps.std() / np.sqrt(120), rel=0.2)
        assert "★ rival wins" in user.reads
        await user.presses("2")
        assert "2 columns to score" in user.reads
        assert "Effort" not in user.reads
        await user.presses("4")
        assert "Residuals" in user.reads
        await user.presses("6")
        assert "there is no model to apply" in user.reads


async def test_an_open_family_has_a_column_for_each_option_that_varies():
    models = ("linear", "tree depth=2,30 min-leaf=1,7")
    async with opened(**RACE | {"models": models, "search": None}) as user:
        await user.moves_to("tree")
        await user.presses("space")
        heading, *rows = (line.strip("│▸★= ").split() for line in user.sees.splitlines()[1:])
        assert heading[:5] == ["model", "depth", "min-leaf", "more", "rmse"]
        cells = {tuple(word for word in row if word != "tree")[:2] for row in rows}
        assert cells >= {("2", "1"), ("2", "7"), ("30", "1"), ("30", "7")}


async def test_a_blend_has_no_plot_so_its_members_fill_the_side():
    async with opened(WIDE, **RACE) as user:
        await user.moves_to("blend")
        await user.waits_for("weight ")
        assert "no grid" not in user.reads
        assert "blend of" in user.sees.splitlines()[1].rpartition("││")[2]


async def test_a_new_comparison_after_a_pick_is_not_said_to_be_picked_by_hand():
    async with opened(**RACE | {"models": ("ridge alpha=10,30",)}) as user:
        await user.presses("p", "2")
        await user.moves_to("] linear")
        await user.presses("space", "r")
        assert not user.state.ran.picked_by_hand
        assert " wins. " in user.reads
        await user.presses("u")
        assert "linear" in user.state.study.models
        await user.presses("p")
        assert "picked by hand" in user.reads
