import numpy as np
import pytest
from tui_eval_builtin.families.linear.ridge import Ridge
from tui_eval_builtin.steps.calendar import Calendar
from tui_eval_builtin.steps.log_target import LogTarget
from tui_eval_builtin.steps.select import Select

from tests.samples import generated
from tests.spies import GIVEN, Counted, Watcher, families, fitted, mixed
from tui_eval._core.data.preprocessing import prepare
from tui_eval._core.models.fitting import encoding_for, fit_models
from tui_eval._core.models.pipeline import Pipeline, unpack


@pytest.mark.parametrize(
    "spec",
    [
        "log-target | flag-gaps | select size=2,4 | ridge alpha=1,100",
        "calendar | target-encode levels=0,10 | clip | pca size=1,3 | knn k=3,5",
        "log-target | target-encode | bagging base=tree size=2,3",
    ],
)
def test_a_grid_behind_steps_gives_what_each_candidate_gives_alone(spec):
    dataset = mixed()
    grid, counts = families(spec, dataset), np.random.default_rng(0).poisson(1, len(dataset))
    rows, preprocessing = prepare(dataset, counts, 0, encoding_for(grid))
    fast, plain = (fit_models(grid, rows, plainly=plainly) for plainly in (False, True))
    asked = preprocessing.apply(dataset.x)
    assert fast.predict(asked) == pytest.approx(plain.predict(asked))


def test_a_step_is_fitted_once_and_the_family_keeps_its_grid_route(monkeypatch):
    sizes, route = [], Ridge.fit_grid
    counting = classmethod(lambda cls, grid, rows: sizes.append(len(grid)) or route(grid, rows))
    monkeypatch.setattr(Ridge, "fit_grid", counting)
    dataset = generated()
    grid = [
        Pipeline(Counted(), each) for each in families("pca size=1,2 | ridge alpha=1..5", dataset)
    ]
    GIVEN.clear()
    fit_models(grid, prepare(dataset, np.ones(60, int), 0)[0])
    assert (len(GIVEN), sizes) == (1, [5, 5])


def test_codes_and_gaps_pass_through_a_step_that_does_not_mind_them():
    fitted(Pipeline(Calendar(), Watcher(codes=True, gaps=True)), mixed())
    columns = GIVEN[-1].columns
    assert columns.take(columns.is_code).names == [
        "colour",
        "shop",
        "weekday of day",
        "month of day",
    ]
    assert np.isnan(GIVEN[-1].x[0, 0])


def test_a_step_that_needs_the_matrix_keeps_many_levels_from_the_model_behind_it():
    assert not Pipeline(Select(size=2), Watcher(codes=True)).traits().codes


def test_a_flexible_model_behind_log_target_costs_one_more_fit_on_the_past():
    GIVEN.clear()
    fitted(Pipeline(LogTarget(), Watcher()), mixed(rows=80, in_file_order=True))
    assert [rows.origin.tolist() for rows in GIVEN] == [list(range(80)), list(range(60))]


def test_a_fitted_pipeline_can_be_taken_apart_to_be_explained():
    dataset = mixed(rows=20)
    model, rows, predict = fitted("log-target | flag-gaps | clip | linear", dataset)
    parts = unpack(model, rows)
    scale, _, limits = parts.steps
    colours = ["colour=blue", "colour=green", "colour=red"]
    assert parts.rows.columns.names == ["number", *colours, "other", "day", "number is missing"]
    assert limits.highest[4] == dataset.x[:, 4].max()
    by_hand = scale.factor * np.exp(parts.model.predict(parts.rows.x))
    assert by_hand == pytest.approx(predict(dataset.x))
