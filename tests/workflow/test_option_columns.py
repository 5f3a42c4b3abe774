"""Evaluators and metrics whose options are columns, and evaluators' own tables."""

import numpy as np
import pandas as pd
import pytest

import tui_eval
from tests.flats import command
from tests.tui.driver import opened
from tui_eval._core.support.errors import InputError
from tui_eval.testing import assert_conforms

PLUGIN = '''
from dataclasses import dataclass
import numpy as np
from tui_eval import api

@dataclass(frozen=True, kw_only=True)
class Money(api.Metric):
    """Each mistake times what is at stake"""
    stake: str = api.option("stake", column="numbers", help="What a mistake costs")

    def losses(self, p):
        misses = p.labels != p.truth if p.classes else np.abs(p.values - p.truth)
        return misses * p.info.columns[self.stake]

@dataclass(frozen=True)
class Sites(api.Resampling):
    site: str

    def clusters(self, population):
        firsts = np.unique(population.units, return_index=True)[1][population.units]
        return np.unique(population.columns[self.site][firsts], return_inverse=True)[1]

    def draw(self, population, rng):
        sites = self.clusters(population)
        return [api.Split(test=np.flatnonzero(sites == each)) for each in np.unique(sites)]

@dataclass(frozen=True, kw_only=True)
class BySite(api.Evaluator):
    """Each site in turn"""
    site: str = api.option("site", column="labels", help="The site")

    def resampling(self):
        return Sites(self.site)

    def estimate(self, evidence):
        return api.Estimates(evidence.held_out_scores(), evidence.bounds())

    def tabulate(self, held_out, estimates):
        sites = held_out.predictions.info.columns[self.site]
        rows = [{"site": s, "": estimates(np.flatnonzero(sites == s))} for s in np.unique(sites)]
        return api.Finding(rows=rows)

@api.hookimpl
def tui_eval_register(registry):
    registry.add_metric("money", Money)
    registry.add_evaluator("by-site", BySite)
'''
SITES = ["Albi", "Brest", "Caen", "Dax"]


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "sites.py").write_text(PLUGIN)
    return str(tmp_path / "sites.py")


def loans(seed=0):
    rng = np.random.default_rng(seed)
    x, amount = rng.normal(size=60), rng.uniform(1, 9, 60)
    y = x + np.arange(60) % 4 + rng.normal(size=60)
    return pd.DataFrame({"x": x, "Loan amount": amount, "town": np.resize(SITES, 60), "y": y})


def run(frame, plugin, **options):
    options = {"target": "y", "features": ["x"], "models": "linear", **options}
    return tui_eval.run(frame, plugins=plugin, jobs=1, **options).to_dict()


def misses(train, test):
    return (np.polyval(np.polyfit(train.x, train.y, 1), test.x) - test.y).abs()


def misses_by_site(frame):
    return pd.concat(misses(frame[frame.town != s], frame[frame.town == s]) for s in SITES)


@pytest.mark.parametrize("final", ["bias-corrected", "nested"])
def test_the_columns_follow_their_rows_and_outer_folds_keep_to_them(plugin, final):
    frame = loans()
    frame.loc[3, "y"] = np.nan
    options = {"metrics": "money stake=loan_amount", "evaluators": "by-site site=town"}
    result, known = run(frame, plugin, final=final, **options), frame.dropna()
    expected = (misses_by_site(known) * known["Loan amount"]).mean()
    assert result["selected"]["final"]["metrics"]["money"]["value"] == pytest.approx(expected)


def test_intervals_count_a_resampling_s_clusters_as_they_count_groups(plugin):
    by_site = run(loans(), plugin, evaluators="by-site site=town", final="nested")
    by_group = run(loans(), plugin, group="town", final="nested")
    ours, theirs = (each["selected"]["final"]["metrics"]["mse"] for each in (by_site, by_group))
    assert ours == pytest.approx(theirs)


def test_a_test_file_brings_its_own_values(plugin):
    frame, test, metric = loans(), loans(1), "money stake=loan_amount"
    final = run(frame, plugin, test=test, metrics=metric)["selected"]["final"]
    expected = (misses(frame, test) * test["Loan amount"]).mean()
    assert final["metrics"]["money"]["value"] == pytest.approx(expected)
    with pytest.raises(InputError, match=r"In the test file.*loan_amount"):
        run(frame, plugin, test=test[["x", "y"]], metrics=metric)


@pytest.mark.parametrize("evaluator", ["kfold", "bootstrap-oob samples=20"])
def test_a_metric_of_labels_that_reads_a_column_has_an_interval(plugin, evaluator):
    frame = loans().assign(y=lambda f: f.y > 1.5)
    options = {"models": "logistic c=1", "metrics": "money stake=loan_amount"}
    result = run(frame, plugin, evaluators=evaluator, **options)
    final = result["selected"]["final"]["metrics"]["money"]
    assert final["low"] < final["value"] < final["high"]
    assert "plugin-failed" not in str(result["warnings"])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"metrics": "money stake=twon"}, 'no column "twon". Did you mean'),
        ({"metrics": "money stake=town"}, '"town", row'),
        ({"evaluators": "by-site site=town", "final": "holdout"}, "--final nested"),
    ],
)
def test_what_cannot_work_is_refused(plugin, options, words):
    with pytest.raises(InputError, match=words):
        run(loans(), plugin, **options)


@pytest.mark.slow
def test_an_evaluator_s_table_is_in_the_json_the_terminal_and_the_report(plugin, tmp_path):
    (frame := loans()).to_csv(data := tmp_path / "loans.csv", index=False)
    options = ["--target", "y", "--features", "x", "--model", "linear", "--metric", "mae"]
    options += ["--plugin", plugin, "--evaluator", "kfold", "--evaluator", "by-site site=town"]
    rows = command("run", data, *options, "--json").json["selected"]["diagnostics"]["by-site"][
        "rows"
    ]
    expected = misses_by_site(frame).groupby(frame.town).mean().to_dict()
    assert {row["site"]: row[""]["mae"]["value"] for row in rows} == pytest.approx(expected)
    assert all(row[""]["mae"]["low"] is not None for row in rows)
    assert "Brest" in command("run", data, *options, "--out", tmp_path / "run").out
    assert f"| Brest | {expected['Brest']:.3f}" in (tmp_path / "run" / "report.md").read_text(
        "utf-8"
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["money", "by-site"])
def test_they_pass_the_checks_on_made_up_columns(plugin, name):
    assert_conforms(name, plugins=[plugin])


@pytest.mark.slow
async def test_the_app_offers_the_columns_and_shows_the_table(plugin, tmp_path):
    loans().to_csv(data := tmp_path / "loans.csv", index=False)
    study = {"target": "y", "models": ("linear",), "evaluators": ("by-site site=town",)}
    async with opened(plugins=(plugin,), data=str(data), **study) as user:
        await user.presses("2", "right")
        await user.moves_to("Tested by")
        await user.presses("enter")
        await user.moves_to("by-site")
        await user.presses("enter", "ctrl+u")
        await user.waits_for("(x, Loan_amount, town, y)")
        await user.presses("escape", "escape", "r", "4")
        await user.turns_to("by-site")
        assert "Brest" in user.sees
