import re
from functools import partial

import numpy as np
import pytest

from tests.forecasts import shops
from tests.tui.driver import opened, write_rows
from tui_eval._engine.explore import contest

RIDGE = {"models": ("ridge alpha=1,30,1000",)}


async def test_reshuffling_counts_twenty_wins_and_a_new_run_forgets_them():
    async with opened(**write_rows("rows.csv"), **RIDGE) as user:
        await user.presses("5", "right", "enter", "c")
        lines = user.pilot.app.clipboard.splitlines()
        assert sum(int(line.split("\t")[1]) for line in lines[2:]) == 20
        await user.presses("r", "5")
        assert "Press enter here to split the same rows" in user.reads


async def test_a_time_ordered_study_says_what_would_break_its_order():
    async with opened(**write_rows("rows.csv"), **RIDGE, evaluators=("time-ordered",)) as user:
        await user.presses("5", "a", "question_mark", "end")
        assert user.state.ran.evaluators == ("time-ordered", "resubstitution")
        await user.presses("c", "escape", "right", "enter")
        assert "kfold: it would train on the future" in user.pilot.app.clipboard
        assert "✗ There is nothing to reshuffle" in user.reads


async def test_a_forecast_gains_only_the_methods_that_keep_its_order():
    shops().to_csv("shops.csv", index=False)
    async with opened(data="shops.csv", target="y", horizon=6, **RIDGE) as user:
        await user.presses("5", "a")
        names = [spec.split()[0] for spec in user.state.ran.evaluators]
        assert names == ["rolling-origin", "time-ordered"]
        assert not user.state.ran.criteria
        assert user.state.finished is not None


async def test_the_bootstrap_of_a_mean_finds_its_textbook_standard_error():
    async with opened(**write_rows("rows.csv"), **RIDGE) as user:
        column = np.loadtxt("rows.csv", delimiter=",", skiprows=1)[:, 0]
        await user.presses("5", "left", "left", "enter")
        found = float(re.search(r"standard error, ([\d.]+\d)", user.reads)[1])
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
        assert "40 test rows give an error rate to ±21.5%" in user.reads
        assert "±1.5% needs 8,198 test rows" in user.reads
        excess = re.search(r"training error \+ ([\d.]+)%, which says nothing", user.reads)[1]
        assert float(excess) == pytest.approx(186, abs=0.5)


async def test_the_lesson_changes_its_sample_and_holds_a_contest(monkeypatch):
    monkeypatch.setattr(contest, "hold_contest", partial(contest.hold_contest, samples=3))
    async with opened(data="demo:square-wave", models=("knn k=1,7",)) as user:
        await user.presses("5", "enter", "down", "enter")
        await user.enters("7")
        assert "✗ The rows must be from 30 to 5,000." in user.reads
        await user.enters("50")
        assert user.state.ran.data == "demo:square-wave rows=50 sample=2"
        assert user.state.result.data.rows == 50
        assert "Try next: set Noise to 1" in user.reads
        await user.presses("right", "enter")
        assert "Over 3 fresh samples, resubstitution chooses worst" in user.reads
        assert re.search(r"and \S+ best \(0\.\d+\).* 95% is ideal", user.reads)


async def test_the_lesson_sets_a_classifier_against_the_truth():
    async with opened(data="demo:square-wave", models=("linear",)) as user:
        await user.presses("5", "down", "down", "down", "enter", "right", "right", "c")
        lines = [line.split("\t") for line in user.pilot.app.clipboard.splitlines()]
        wrong = sum(float(line[-1].rstrip("%")) for line in lines if "wrong" in line)
        assert wrong == pytest.approx(100 * user.state.result.winner.true_error, abs=0.1)
        await user.turns_to("Bounds")
        assert "In truth, the winner's error rate was off by" in user.reads
        assert re.search(r"% on training rows \(×\) and [\d.]+% on .* rows \(△\)", user.reads)


async def test_nothing_of_the_lesson_shows_where_the_truth_is_unknown():
    async with opened(**write_rows("rows.csv", labels=("no", "yes")), models=("lda",)) as user:
        assert "lesson" not in user.reads
        await user.presses("5")
        assert user.reads.startswith("[Picks] Reshuffle Folds Samples Statistic Bounds")
        await user.presses("left")
        assert "In truth" not in user.reads
