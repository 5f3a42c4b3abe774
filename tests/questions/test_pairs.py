"""Options that shape the question, two at a time: a pair works, or is refused with the cause."""

import functools
import itertools
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.compat.make_runs import visits
from tests.flats import command, read_csv

ACME = Path(__file__).parents[1] / "compat" / "0.2" / "plugins" / "acme.py"
WITHIN = 3
OPTIONS = {
    "independent": "--independent",
    "group": "--group patient",
    "time": "--time month --series shop",
    "horizon": "--horizon 2 --known dose",
    "weight": "--weight share",
    "exposure": "--exposure size",
    "event": f"--event ended=1 --competing 2 --within {WITHIN}",
    "text": "--text note",
    "numeric": "--numeric code",
}
REFUSED = [
    *({"horizon", other} for other in ("group", "weight", "exposure", "event", "text")),
    {"exposure", "event"},
]
# What is named overrules what would be found, and a forecast reads only known columns.
OVERRULED = {
    "independent": {"group", "time", "horizon"},
    "time": {"independent", "horizon", "weight", "exposure", "event", "text", "numeric"},
    "numeric": {"horizon"},
}


def table(seed, rows):
    """Two shops' months, which each seed takes three years further."""
    rng, frame = np.random.default_rng(seed), pd.DataFrame(visits(rows, seed))
    months = np.datetime64("2015-01") + 36 * seed + np.arange(rows) // 2
    return frame[["patient", "age", "dose", "note", "share"]].assign(
        shop=np.resize(["Albi", "Brest"], rows),
        month=months.astype("datetime64[D]"),
        code=rng.choice(["01", "02", "03"], rows),
        size=rng.uniform(0.5, 3, rows).round(2),
        ended=rng.choice(3, rows, p=[0.25, 0.6, 0.15]),
        y=frame["falls"] + 1,
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pairs")
    table(0, 72).to_csv(folder / "data.csv", index=False)
    table(1, 48).to_csv(folder / "new.csv", index=False)
    return folder


@functools.cache
def run(folder, *options):
    typed = shlex.split(" ".join(OPTIONS.get(each, each) for each in options))
    model = "text | " * ("text" in options) + ("logistic c=1" if "--event" in typed else "linear")
    features = [] if "--horizon" in typed else ["--features", "age,dose,code,note"]
    return command(
        *("run", folder / "data.csv", "--target", "y", *features, *typed, "--model", model),
        *("--diagnostic", "none", "--jobs", "1", "--json"),
    )


def final(result):
    return next(iter(result["selected"]["final"]["metrics"].values()))


@pytest.mark.parametrize("pair", itertools.combinations(OPTIONS, 2), ids="+".join)
def test_both_options_count_or_the_pair_is_refused(folder, pair):
    done = run(folder, *pair)
    if set(pair) in REFUSED:
        assert done.is_refusal("cannot go with", *(f"--{name}" for name in pair))
        return
    score = final(done.json)
    assert score["low"] < score["value"] < score["high"]
    for added, alone in itertools.permutations(pair):
        if alone not in OVERRULED.get(added, ()):
            assert score != final(run(folder, alone).json), f"--{added} changed nothing"


def event_weights(new):
    """Each row's weight over the Kaplan-Meier chance of being followed for as long as it was."""
    is_censored, chances = new["ended"] == 0, np.ones(len(new))
    for time in new["y"][is_censored].unique():
        lost = new["share"][is_censored & (new["y"] == time)].sum()
        later = new["share"][new["y"] > time].sum()
        chances[new["y"].clip(upper=WITHIN) > time] *= later / (lost + later)
    return np.where(is_censored & (new["y"] < WITHIN), 0, new["share"] / chances)


@pytest.mark.slow
@pytest.mark.parametrize("other", ["group", "time", "text", "exposure", "event"])
def test_a_weighted_test_file_and_check_match_a_plain_calculation(
    folder, tmp_path, no_figures, other
):
    file, new = folder / "new.csv", table(1, 48)
    paths = shlex.join(["--test", str(file), "--out", str(tmp_path / "run")])
    tested = run(folder, "weight", other, paths).json
    rows = read_csv(command("predict", tmp_path / "run", file).out)
    predicted = np.array([float(row.get("risk") or row["prediction"]) for row in rows])
    y, weights = new["y"], new["share"]
    losses = (y - predicted) ** 2
    if other == "exposure":
        losses = 2 * (y * np.log(y / predicted) - y + predicted)
    if other == "event":
        losses = (predicted - ((new["ended"] == 1) & (y <= WITHIN))) ** 2
        weights = event_weights(new)
    checked = command("check", tmp_path / "run", file, "--json").json
    expected = pytest.approx(np.average(losses, weights=weights))
    assert (final(tested)["value"], final(checked)["value"]) == (expected, expected)


@pytest.mark.parametrize("flag", ["--weight", "--group", "--time", "--prediction"])
@pytest.mark.parametrize("column", ["ended", "y"])
def test_the_outcome_of_an_event_takes_no_other_role(folder, flag, column):
    assert run(folder, "event", f"{flag} {column}").is_refusal(f'"{column}" is the', flag)


def test_series_with_no_time_are_said_to_change_nothing(folder):
    def codes(*options):
        return [warning["code"] for warning in run(folder, *options).json["warnings"]]

    assert "unused-option" in codes("independent", "--series shop")
    assert "unused-option" not in codes("--series shop")


def test_a_known_column_that_is_dropped_is_refused_by_those_names(folder):
    assert run(folder, "horizon", "--drop dose").is_refusal("--known and --drop", '"dose"')


def test_an_exposure_of_text_is_refused_with_no_word_of_training(folder):
    done = run(folder, "--exposure shop")
    assert done.is_refusal('"Albi" is not a number.')


@pytest.mark.slow
def test_a_range_around_a_risk_is_refused_as_such(folder, tmp_path, no_figures):
    run(folder, "event", shlex.join(["--out", str(tmp_path)]))
    assert command("predict", tmp_path, folder / "new.csv", "--coverage", "0.9").is_refusal("risk")


@pytest.mark.slow
def test_check_says_how_many_rows_have_a_known_outcome(folder, tmp_path, no_figures):
    run(folder, "event", shlex.join(["--out", str(tmp_path)]))
    known = np.count_nonzero(event_weights(table(1, 48)))
    assert f"on {known} of 48 new rows" in command("check", tmp_path, folder / "new.csv").out


@pytest.mark.slow
def test_check_and_compare_ask_for_the_plugin_of_a_runs_metric(folder, tmp_path, no_figures):
    plugin, one, other = ["--plugin", str(ACME)], tmp_path / "one", tmp_path / "other"
    for out in (one, other):
        run(folder, "exposure", shlex.join([*plugin, "--metric=acme.pinball", f"--out={out}"]))
    for asked in (("check", one, folder / "new.csv"), ("compare", one, other)):
        assert command(*asked).is_refusal("acme.pinball", "--plugin")
        assert command(*asked, *plugin, "--json").json["metric"] == "acme.pinball"
