import numpy as np
import pandas as pd
import pytest

import tui_eval
from tests.flats import command, read_csv
from tests.studies import catalogue
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.readers.typed_formats import table_from_frame
from tui_eval._questions.event.question import EventRisk
from tui_eval._workflow.prepare import prepare

ASKED = {"target": "y", "event": "died", "within": 5.0}


def cohort(rows=300, seed=0, slope=0.8):
    """Patients enter over twelve years, in order, and are followed until those end."""
    rng = np.random.default_rng(seed)
    x, entered = rng.normal(size=rows), np.sort(rng.uniform(0, 12, rows))
    dies, followed = rng.exponential(10 * np.exp(-slope * x)), 12 - entered
    day = pd.Timestamp("2008-01-01") + pd.to_timedelta((365 * entered).round(), "D")
    died = (dies <= followed).astype(int)
    return pd.DataFrame({"date": day, "x": x, "died": died, "y": np.minimum(dies, followed)})


def planned(frame, **options):
    study = Study(**{**ASKED, "models": ("logistic c=1",), **options})
    return prepare(study, catalogue(), table_from_frame(frame, study))


def kaplan_meier(frame, time=5):
    from scipy import stats

    data = stats.CensoredData.right_censored(frame.y, frame.died == 0)
    return float(stats.ecdf(data).cdf.evaluate(time))


def risk_of(dataset):
    return np.average(dataset.y == dataset.positive, weights=dataset.info.weights)


def test_the_date_of_entry_is_neither_a_feature_nor_the_time():
    plan = planned(frame := cohort())
    assert dict(plan.dataset.left_out) == {"date": "foretells censoring", "died": "event"}
    assert (plan.study.time, plan.dataset.summary().rows) == (None, 300)
    assert risk_of(plan.dataset) == pytest.approx(kaplan_meier(frame))
    with pytest.raises(InputError, match="Remove --time"):
        planned(frame, time="date")


def test_a_column_that_foretells_censoring_is_used_if_named_with_a_warning():
    dataset = planned(cohort(), features=("x", "date")).dataset
    assert [feature.name for feature in dataset.features] == ["x", "date"]
    assert "uneven-censoring" in [each.code for each in dataset.warnings]


def test_a_date_stays_where_every_row_was_followed_long_enough():
    frame = cohort(600)[:330]
    assert planned(frame, time="date").keeps_order


def test_a_strong_predictor_that_shortens_follow_up_a_little_stays():
    rng, x = np.random.default_rng(0), np.random.default_rng(1).normal(size=5000)
    dies, followed = rng.exponential(10 * np.exp(-x)), rng.exponential(15 * np.exp(-0.4 * x))
    frame = pd.DataFrame({"x": x, "died": 1 * (dies < followed), "y": np.minimum(dies, followed)})
    assert [feature.name for feature in planned(frame).dataset.features] == ["x"]


@pytest.mark.slow
def test_a_predictor_is_hardly_ever_blamed_for_random_censoring():
    study = Study(**ASKED, drop=("date",))
    tables = (table_from_frame(cohort(150, seed, slope=1.5), study) for seed in range(100))
    assert sum("x" in EventRisk.own_columns(table, study) for table in tables) <= 1


def test_the_time_to_another_event_is_no_feature():
    frame = cohort().drop(columns="date").assign(y=lambda f: np.ceil(f.y))
    rng = np.random.default_rng(1)
    frame = frame.assign(
        relapse=np.minimum(frame.y, rng.integers(1, 15, 300)), visits=rng.poisson(3, 300)
    )
    dataset = planned(frame).dataset
    assert [feature.name for feature in dataset.features] == ["x", "visits"]
    assert "second-outcome" in [each.code for each in dataset.warnings]


def test_random_censoring_costs_no_column():
    frame = cohort().drop(columns="date")
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(300, 40))).add_prefix("n")
    assert len(planned(frame.join(noise)).dataset.features) == 41


def test_sampling_weights_count_in_the_censoring_as_copies_do():
    frame = cohort().assign(w=np.resize([1, 3, 0, 2], 300))
    copies = frame.loc[frame.index.repeat(frame.w)]
    assert risk_of(planned(frame, weight="w").dataset) == pytest.approx(kaplan_meier(copies))


def test_found_groups_stay_whole():
    frame = cohort().drop(columns="date").assign(patient=np.arange(300) // 2)
    frame["age"] = 40 + frame.patient * 7 % 31
    plan = planned(frame)
    assert plan.study.group == "patient"
    assert (plan.dataset.info.groups == plan.dataset.info.positions // 2).all()


def test_only_rows_with_the_same_time_are_copies():
    frame = cohort().drop(columns="date").assign(x=lambda f: f.x.round())
    info = planned(pd.concat([frame, frame]), independent=True, found=("copies",)).dataset.info
    assert len(np.unique(info.groups)) == len(np.unique(info.positions % 300))


def test_a_test_file_is_weighted_by_its_own_censoring():
    study, test = Study(**ASKED, models=("logistic",)), cohort(seed=1)[100:]
    tables = (table_from_frame(each, study) for each in (cohort(), test))
    assert risk_of(prepare(study, catalogue(), *tables).test) == pytest.approx(kaplan_meier(test))


@pytest.mark.parametrize(
    ("codes", "event"),
    [(["no", "yes"], "died"), ([False, True], "died"), ([1, 2], "died=2"), (["A", "D"], "died=d")],
)
def test_any_spelling_of_the_codes_gives_the_same_rows(codes, event):
    frame = cohort()
    recoded = frame.assign(died=np.array(codes)[frame.died])
    assert planned(recoded, event=event).dataset.fingerprint == planned(frame).dataset.fingerprint


def test_a_row_with_no_code_is_left_out_and_counted():
    frame = cohort().astype({"died": float})
    frame.loc[:9, "died"] = np.nan
    dataset = planned(frame).dataset
    assert (dataset.summary().rows, dataset.rows_left_out) == (290, (("no code", 10),))
    assert risk_of(dataset) == pytest.approx(kaplan_meier(frame[10:]))


def test_a_competing_event_is_a_known_no():
    frame = cohort()[:150].assign(died=lambda f: f.died * np.resize([1, 2], 150))
    result = tui_eval.run(frame, **ASKED, competing=2, models="logistic c=1e-9")
    expected = ((frame.died == 1) & (frame.y <= 5)).mean()
    assert result.winner.predict(frame).mean() == pytest.approx(expected, abs=1e-6)
    curve = result.to_dict()["selected"]["diagnostics"]["risk-curve"]
    assert curve["rows"][-1]["risk"] == pytest.approx(expected)
    assert "Aalen–Johansen" in curve["notes"][0]


@pytest.mark.parametrize(
    ("died", "options", "words"),
    [
        ([1, 2], {}, '--event "died=2"'),
        ([0, 1, 2], {"event": "died=1"}, "--competing"),
        ([0, 1], {"event": "died=7"}, 'no code "7"'),
        ([0, 1], {"competing": ("7",)}, 'no code "7"'),
        ([0, 1], {"within": None}, "supports --within 3 or --within 5 or --within 10"),
        ([0, 1], {"within": 50.0}, "No row was followed to 50"),
        ([0, 1], {"within": 1e-9}, "No row has the event"),
        ([0, 1], {"within": float("nan")}, "above 0"),
        ([0, 1], {"event": None}, "--within needs --event"),
        ([0, 1], {"target": "died"}, "no length of time"),
        ([0, 1], {"target": "x"}, "the time is negative"),
        ([0, 1], {"features": ("x", "died")}, "is the outcome"),
        ([0, 1], {"positive": "1"}, "--positive cannot go with --event"),
        ([0, 1], {"horizon": 3}, "--event cannot go with --horizon"),
    ],
)
def test_what_cannot_be_answered_is_refused(died, options, words):
    with pytest.raises(InputError, match=words):
        planned(cohort().assign(died=np.resize(died, 300)), **options)


@pytest.mark.parametrize("name", ["futime", "OS_MONTHS", "follow-up (days)", "survival time"])
def test_a_plain_follow_up_time_stops_a_run_for_two_classes(name):
    frame, plain = cohort().rename(columns={"y": name}), {"event": None, "within": None}
    with pytest.raises(InputError, match='--event "died" --within T'):
        planned(frame, target="died", **plain)
    assert planned(frame, target="died", read_without=("named-roles",), **plain)
    assert planned(frame.rename(columns={name: "Time"}), target="died", **plain)


@pytest.mark.slow
def test_costs_diagnostics_the_report_and_predict_work_on_the_risk(tmp_path):
    cohort().to_csv(data := tmp_path / "cohort.csv", index=False)
    options = ["--target", "y", "--event", "died", "--within", 5, "--cost", "miss=3,false-alarm=1"]
    done = command(
        "run", data, *options, "--model", "logistic c=1", "--out", tmp_path / "run", "--json"
    )
    found = done.json["selected"]["diagnostics"]
    assert done.json["metric"] == "cost"
    assert all(found[name]["rows"] for name in ("risk-curve", "calibration", "decision-curve"))
    report = (tmp_path / "run" / "report.md").read_text("utf-8")
    assert "Kaplan–Meier curve" in report and "The weights assume" in report
    assert command("run", tmp_path / "run" / "study.toml", "--json").json == done.json
    rows = read_csv(command("predict", tmp_path / "run", data).out)
    assert list(rows[0]) == ["risk"]
    risks = [float(row["risk"]) for row in rows]
    assert np.mean(risks) == pytest.approx(kaplan_meier(cohort()), abs=0.03)
