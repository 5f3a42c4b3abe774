import gc
import os
import uuid
from pathlib import Path

import pytest


def pytest_configure():
    # Many tests start processes, each of which would compile the package again.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # The test processes fill the cores, so spare threads would only spin in their way.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    # By default the collector walks every imported library many times in each test of the app.
    gc.set_threshold(100_000)


def pytest_sessionfinish():
    """Pytest's last collections would walk all that the tests left, for over ten seconds."""
    gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Each test that drives the app is slow. Its plots are drawn without it."""
    app = Path(__file__).parent / "tui"
    for item in items:
        if item.path.is_relative_to(app) and not item.path.is_relative_to(app / "plots"):
            item.add_marker(pytest.mark.slow)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Tests of the app spend a quarter of their time waiting for it to settle."""
    return (os.cpu_count() or 1) + 1


@pytest.fixture(autouse=True)
def private_state_folder(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own journals."""
    # Not `mktemp`, which lists every earlier test's folder each time.
    folder = tmp_path_factory.getbasetemp() / "state" / uuid.uuid4().hex
    monkeypatch.setenv("XDG_STATE_HOME", str(folder))


@pytest.fixture
def flats_csv(tmp_path):
    from tests.flats import flats, write_csv

    return write_csv(tmp_path / "flats.csv", flats())


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes most of the time of saving a small run."""
    monkeypatch.setattr(
        "tui_eval._report.document.drawing.draw", lambda *given, **named: b"<svg></svg>"
    )
