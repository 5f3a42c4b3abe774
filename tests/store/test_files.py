import errno
import os

import pytest

from tui_eval._core.support.errors import InputError, RunFailed
from tui_eval._store.files import replacing, write_file


def test_a_write_that_fails_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "kept.csv"
    path.write_text("old")
    with pytest.raises(RunFailed, match=r"kept\.csv.*No space left"), replacing(path) as stream:
        stream.write(b"half")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("kept.csv", "old")]


def test_a_replaced_file_keeps_its_links_and_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_file(link, b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(pipe, b"rows")
        assert reader.read() == b"rows"


@pytest.mark.parametrize("name", ["absent/file", "."])
def test_a_place_that_cannot_be_a_file_is_bad_input(tmp_path, name):
    with pytest.raises(InputError, match="Choose another place"):
        write_file(tmp_path / name, b"")
