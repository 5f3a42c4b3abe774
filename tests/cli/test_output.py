"""What reaches standard output or a terminal arrives whole and as text, or the command fails."""

import os
import pty
import resource

import pytest

from tests.flats import PRICE, command, flats, write_csv
from tests.processes import fresh_command


@pytest.fixture
def run(flats_csv, tmp_path, no_figures):
    assert command("run", flats_csv, *PRICE, "--out", tmp_path / "run").status == 0
    return tmp_path / "run"


@pytest.mark.slow
@pytest.mark.parametrize(("name", "unbuffered"), [("predict", "1"), ("show", "1"), ("show", "")])
def test_output_that_is_cut_short_is_a_failure(run, flats_csv, tmp_path, name, unbuffered):
    with (tmp_path / "cut").open("w") as file:
        done = fresh_command(
            *(name, run, flats_csv if name == "predict" else "--json"),
            env={"PYTHONUNBUFFERED": unbuffered, "PYTHONDONTWRITEBYTECODE": "1"},
            stdout=file,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500)),
        )
    assert done.status == 1
    assert done.err.splitlines() == ["Error: File too large."]


@pytest.mark.slow
def test_a_closed_standard_output_is_a_failure_and_no_bug(run):
    done = fresh_command("show", run, preexec_fn=lambda: os.close(1))
    assert (done.status, done.err) == (1, "Error: Bad file descriptor.\n")


@pytest.mark.slow
def test_escape_codes_are_spelt_out_on_a_terminal_and_kept_in_a_file(run, tmp_path):
    rows = write_csv(tmp_path / "new.csv", {**flats(2), "id": ["\x1b[2Ja", "b\x9b1m"]})
    args = ("predict", run, rows, "--keep", "id", "--output")
    screen, terminal = pty.openpty()
    try:
        assert command(*args, os.ttyname(terminal)).status == 0
        shown = ""
        while shown.count("\n") < 3:
            shown += os.read(screen, 1000).decode()
    finally:
        os.close(screen)
        os.close(terminal)
    assert [line.partition(",")[0] for line in shown.split()] == ["id", r"\x1b[2Ja", r"b\x9b1m"]
    command(*args, tmp_path / "out.csv")
    kept = (tmp_path / "out.csv").read_text("utf-8").split()
    assert [line.partition(",")[0] for line in kept] == ["id", "\x1b[2Ja", "b\x9b1m"]
