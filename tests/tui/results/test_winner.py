import asyncio
import re
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import recall_score, roc_auc_score

from tests.tui.driver import WIDE, opened, write_rows
from tui_eval._tui.child.process import Child

LOGISTIC = {"models": ("logistic c=0.1,1",), "positive": "Yes"}
PLUGIN = '''
import time
from dataclasses import dataclass

import numpy as np

from tui_eval.api import Facts, Family, Model, hookimpl


class Fitted(Model):
    def predict(self, x):
        return (x[:, 0] > 0).astype(int)

    def facts(self):
        return Facts(extras={"[b]spread": np.array(0.25), "loss by pass": np.array([9.0, 4, 3])})


@dataclass(frozen=True, kw_only=True)
class Sign(Family):
    """Gives only labels, and never returns from 60 to 70 rows."""

    def fit(self, rows):
        if 60 <= len(rows) <= 70:
            open("hung", "w").close()
            time.sleep(600)
        return Fitted()


@hookimpl
def tui_eval_register(registry):
    registry.add_family("acme.sign", Sign)
'''

DIAGNOSTIC = '''
from dataclasses import dataclass

import numpy as np

from tui_eval import api


@dataclass(frozen=True, kw_only=True)
class Within(api.Diagnostic):
    """How often is it close?"""

    title = "[b]Close"

    def diagnose(self, context):
        held_out = context.held_out.predictions
        misses = np.abs(held_out.values - held_out.truth)
        rows = [{"reach": reach, "share": np.mean(misses <= reach)} for reach in (1, 2, 4)]
        chart = api.Chart(x="reach", y=("share",))
        return api.Finding(summary="Mostly [/]near.", rows=rows, notes=["A note."], chart=chart)


@api.hookimpl
def tui_eval_register(registry):
    registry.add_diagnostic("acme.within", Within)
'''


def clinic():
    return write_rows("clinic.csv", ["No", "Yes"])


def shown(user, metric):
    return float(re.search(rf"│ {metric} +([\d.]+)%", user.sees)[1]) / 100


async def test_a_moved_threshold_shows_its_figures_and_one_key_adopts_it():
    async with opened(**clinic(), **LOGISTIC) as user:
        held_out = user.state.finished.selected.held_out.predictions
        truth, chance = held_out.truth, held_out.values[:, 1]
        await user.presses("4", "pagedown", "pagedown")
        assert "Threshold 0.300 (not in use)" in user.reads
        assert f"area {roc_auc_score(truth, chance):.2f}" in user.reads
        for metric, code in (("sensitivity", 1), ("specificity", 0)):
            expected = recall_score(truth, chance >= 0.3, pos_label=code)
            assert shown(user, metric) == pytest.approx(expected, abs=0.005)
        await user.presses("a")
        assert user.state.ran.threshold == "0.3"
        assert "Threshold 0.300 (in use)" in user.reads


async def test_a_target_sensitivity_is_reached_and_gets_a_final_estimate():
    async with opened(**clinic(), **LOGISTIC) as user:
        await user.presses("4", "t")
        await user.enters("150%")
        assert "150% ✗ Give a percentage" in user.reads
        await user.enters("90")
        assert user.state.ran.threshold == "sensitivity=0.9"
        assert shown(user, "sensitivity") >= 0.9
        assert re.search(r"Also sensitivity \d+% \(", user.reads)


async def test_a_target_that_the_study_cannot_tune_is_refused_in_its_dialog():
    async with opened(**clinic(), **LOGISTIC, evaluators=("bootstrap-oob samples=10",)) as user:
        await user.presses("4", "t", "enter")
        assert "✗ A threshold is tuned on held-out predictions" in user.reads
        assert user.state.study.threshold is None


async def test_labels_with_markup_escape_codes_and_wide_characters_show_as_text():
    labels = ["a[/]", "b\x1b[31m", "漢" * 300]
    rows = write_rows("odd.csv", labels, header="a,b,[/]y")
    async with opened(WIDE, **rows, models=("lda",)) as user:
        await user.presses("4")
        counts = user.state.finished.selected.confusion.counts
        assert f'"a[/]": {counts[0][0]} of 30 held-out rows right' in user.reads
        assert "b\\x1b[31m" in user.sees
        assert "\x1b" not in user.sees
        assert {line[-1] for line in user.sees.splitlines() if line.startswith("│")} == {"│"}


async def test_boosting_shows_its_votes_and_finds_a_mislabelled_row():
    labels = np.repeat(["No", "Yes"], 20)
    labels[7] = "Yes"
    lines = ["0.5,", *(f"{row + 0.5},{label}" for row, label in enumerate(labels))]
    Path("rows.csv").write_text("\n".join(["a,y", *lines]))
    async with opened(data="rows.csv", target="y", models=("boosting size=6",)) as user:
        await user.presses("4")
        await user.turns_to("Heaviest rows")
        # The first row has no target, and still counts among the file's.
        assert re.search(r"▸ *9 +Yes", user.sees)
        await user.presses("left", "down")
        assert "↑ vote weights" in user.reads


async def test_a_blend_lists_its_members_and_a_third_partys_diagnostic_runs_on_a_key(no_figures):
    Path("within.py").write_text(DIAGNOSTIC)
    models = ("knn k=3", "ridge alpha=100", "blend")
    async with opened(**write_rows("rows.csv"), models=models, plugins=["within.py"]) as user:
        await user.presses("4")
        result = user.state.finished
        for index, weight in result.winner.members:
            assert re.search(rf"{weight:.0%} .* {models[index]}", user.sees)
        assert "What is the blend made of?" in user.reads
        await user.turns_to("[b]Close")
        await user.presses("enter")
        assert "Mostly [/]near. ↑ share" in user.reads
        await user.presses("v")
        held_out = result.selected.held_out.predictions
        share = np.mean(np.abs(held_out.values - held_out.truth) <= 2)
        assert float(re.search(r" 2 +([\d.]+) ", user.sees)[1]) == pytest.approx(share, abs=0.001)
        await user.presses("x", "enter")
        assert "Mostly [/]near." in Path("rows-run/report.html").read_text(encoding="utf-8")
        await user.presses("r", "4")
        await user.turns_to("[b]Close")
        assert "Press enter to find out" in user.reads
        assert "share" not in user.reads


async def test_a_plugins_extras_show_by_title_and_its_hung_learning_curve_stops():
    Path("sign.py").write_text(PLUGIN)
    study = {**clinic(), "models": ("acme.sign",), "plugins": ["sign.py"]}
    async with opened(child=Child, **study) as user:
        await user.presses("4", "right")
        assert "[b]spread" in user.reads
        assert "↑ loss by pass" in user.reads
        await user.turns_to("Calibration")
        assert "acme.sign gives no probabilities" in user.reads
        await user.turns_to("Learning curve")
        await user.pilot.press("enter")
        async with asyncio.timeout(60):
            while not Path("hung").exists():
                assert "✗" not in user.reads
                await user.pilot.pause(0.1)
        await user.presses("s")
        assert "Stopped. Press enter to try again." in user.reads


async def test_a_squared_error_is_put_in_the_targets_units_and_the_footer_offers_the_report():
    async with opened(**write_rows("rows.csv"), models=("linear",)) as user:
        await user.presses("4")
        mse = user.state.finished.selected.final.metrics["mse"].value
        assert f"Expect an error of {mse**0.5:.4g} on new rows" in user.reads
        assert "x Report" in user.screen.splitlines()[-1]
        assert "Words" not in user.reads


async def test_costs_are_put_as_a_threshold_and_the_share_of_cases_found():
    async with opened(**clinic(), **LOGISTIC, cost="miss=3,false-alarm=1") as user:
        await user.presses("4")
        assert re.search(r'threshold of 0.250\. It finds [\d.]+% of the "Yes"', user.reads)


async def test_a_diagnostic_that_does_not_apply_says_why_and_stays_out_of_the_report(no_figures):
    async with opened(**write_rows("rows.csv"), models=("linear",)) as user:
        await user.presses("4")
        await user.turns_to("Subgroups")
        await user.presses("enter")
        assert "Name a column to split the rows by" in user.reads
        await user.presses("x", "enter")
    assert "Name a column" not in Path("rows-run/report.md").read_text(encoding="utf-8")
    assert "subgroups" not in Path("rows-run/study.toml").read_text(encoding="utf-8")


async def test_sentences_that_do_not_fit_are_marked_as_cut_and_the_help_has_them_whole():
    study = write_rows("clinic.csv", ["No", "Yes"], header="a,risk,y") | {"predictions": ("risk",)}
    models = ("flag-gaps | clip margin=0.25 | logistic c=0.1,1",)
    async with opened(**study, models=models, metrics=("auc", "error", "f1", "precision")) as user:
        await user.presses("4")
        assert "corrected for" not in user.reads
        assert user.sees.splitlines()[6].endswith("… (?)")
        await user.presses("?")
        assert "corrected for" in user.reads


@pytest.mark.parametrize("by_key", [True, False])
async def test_tuning_for_a_sensitivity_keeps_the_metrics_of_a_default_run(by_key):
    threshold = None if by_key else "sensitivity=0.9"
    async with opened(**clinic(), effort="quick", threshold=threshold) as user:
        if by_key:
            await user.presses("4")
            await user.turns_to("Threshold")
            await user.presses("t")
            await user.enters("90")
        scored = set(user.state.finished.selected.final.metrics)
        assert scored == {"log-loss", "error", "auc", "sensitivity", "specificity"}
