import pytest


@pytest.fixture(autouse=True)
def working_folder(tmp_path, monkeypatch):
    """Relative names keep temporary paths off the screen."""
    monkeypatch.chdir(tmp_path)
