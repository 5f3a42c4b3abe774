import pytest


@pytest.fixture(autouse=True)
def private_state_folder(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own journals."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
