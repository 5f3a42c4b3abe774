import gc

import pytest


@pytest.fixture(autouse=True)
def rare_collections():
    """As `launch` has them. At the usual pace they take a good part of each test's time."""
    usual = gc.get_threshold()
    gc.set_threshold(50_000, 20)
    yield
    gc.set_threshold(*usual)


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    """Relative names keep temporary paths off the screen."""
    monkeypatch.chdir(tmp_path)
