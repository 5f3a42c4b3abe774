import contextlib
import io

import pytest

from tests.flats import flats, write_csv
from tui_eval._cli import main
from tui_eval._data.readers import csv_files, formats


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stderr", "is_large", "shows"),
    [(Terminal, True, True), (Terminal, False, False), (io.StringIO, True, False)],
)
def test_a_terminal_shows_how_much_of_a_large_file_is_read(
    tmp_path, monkeypatch, stderr, is_large, shows
):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(csv_files, "BLOCK_CHARACTERS", 10_000)
    if is_large:
        monkeypatch.setattr(formats, "_QUICKLY_READ_BYTES", 10_000)
    data = write_csv(tmp_path / "flats.csv", flats(1000))
    with contextlib.redirect_stderr(stderr()) as err:
        assert main(["bootstrap", str(data), "--column", "area", "--samples", "50"]) == 0
    assert [word in err.getvalue() for word in ("Reading", " 0%", "100%")] == [shows] * 3
