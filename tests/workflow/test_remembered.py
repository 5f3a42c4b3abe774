import os
import time
from dataclasses import replace

import pytest

from tests.flats import flats, write_csv
from tui_eval._core.results.events import Chosen, Progress
from tui_eval._core.study.study import Compute, Study
from tui_eval._core.support.errors import Cancelled
from tui_eval._host.loading import load_plugins
from tui_eval._store import state
from tui_eval._workflow.prepare import prepare
from tui_eval._workflow.remembered import run_remembered

pytestmark = pytest.mark.slow


@pytest.fixture
def study(flats_csv):
    return Study(data=str(flats_csv), target="price", features=("area",), models=("knn k=1..3",))


def remembered(study, **more):
    return run_remembered(prepare(study, load_plugins()), Compute(jobs=1), **more)


def fits_made(study):
    events = []
    remembered(study, on_event=events.append)
    last = [event for event in events if isinstance(event, Progress)][-1]
    return last.fits_total - last.fits_reused


def test_studies_on_the_same_data_share_their_fits(study, flats_csv):
    all_fits = fits_made(study)
    assert fits_made(replace(study, metrics=("mae",), rule="one-se")) == 0
    assert fits_made(replace(study, models=("knn k=1..4",))) == 10 + 1
    write_csv(flats_csv, flats(seed=1))
    assert fits_made(study) == all_fits > 30


def test_a_run_is_offered_again_only_if_it_was_cut_short(study):
    def stop(event):
        if isinstance(event, Chosen):
            assert state.unfinished_runs() == []
            raise Cancelled

    with pytest.raises(Cancelled):
        remembered(study, on_event=stop)
    (offer,) = state.unfinished_runs()
    assert offer.study == study
    assert fits_made(offer.study) == 0
    assert state.unfinished_runs() == []


def test_a_run_needs_no_state_folder(study, flats_csv):
    told = []
    assert remembered(study, folder=flats_csv / "not a folder", tell=told.append).winner
    assert "cannot be resumed" in told[0]


def test_old_journals_and_those_past_the_twentieth_are_pruned(tmp_path):
    for hours in [*range(25), 40 * 24]:
        path = tmp_path / "runs" / f"used{hours}.sqlite"
        path.parent.mkdir(exist_ok=True)
        path.touch()
        os.utime(path, (0, time.time() - 3600 * hours))
    state.journal_path("used24", tmp_path)
    left = {file.name for file in (tmp_path / "runs").iterdir()}
    assert left == {f"used{hours}.sqlite" for hours in [*range(19), 24]}
