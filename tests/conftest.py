import pytest


@pytest.fixture(autouse=True)
def private_state_folder(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own journals."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


@pytest.fixture
def flats_csv(tmp_path):
    from tests.flats import flats, write_csv

    return write_csv(tmp_path / "flats.csv", flats())


@pytest.fixture
def no_figures(monkeypatch):
    """Drawing takes most of the time of saving a small run."""
    monkeypatch.setattr("tui_eval._report.figures.comparison_figures", lambda result: [])
    monkeypatch.setattr("tui_eval._report.figures.winner_figures", lambda result: [])
