import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest

from tests.data.files import read_values
from tui_eval._core.support import limits

PLAIN = b"a,b\n1,x\n2.5,y\n"


def zipped(content, names=("folder/a.csv",)):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._a.csv", "what macOS adds")
        archive.mkdir("folder")
        for name in names:
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture(params=[gzip.compress, bz2.compress, lzma.compress, zipped])
def pack(request):
    return request.param


@pytest.mark.slow
def test_a_compressed_file_reads_as_what_it_holds(tmp_path, pack):
    assert read_values(tmp_path, pack(PLAIN)) == {"a": [1, 2.5], "b": ["x", "y"]}


def test_a_compressed_file_that_was_cut_short_is_refused(tmp_path, pack):
    assert "damaged" in read_values(tmp_path, pack(PLAIN * 50)[:-12])


def test_the_size_limit_holds_for_what_comes_out(tmp_path, pack, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    assert "limit" in read_values(tmp_path, pack(PLAIN * 1000))


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_a_file_far_past_the_limit_is_refused_from_its_start(tmp_path, compress, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2**25)
    piece = compress(b"0" * 2**20)
    # Unpacking as far as the limit would meet the damage.
    assert "limit" in read_values(tmp_path, piece * 20 + piece[:-9] + b"damage" + piece * 200)


def test_an_archive_of_several_files_is_refused_with_their_names(tmp_path):
    assert '"a.csv", "b.csv"' in read_values(tmp_path, zipped(PLAIN, ("a.csv", "b.csv")))


@pytest.mark.parametrize("mode", ["w", "w:gz"])
def test_a_tar_archive_is_not_taken_for_text(tmp_path, mode):
    (tmp_path / "a.csv").write_bytes(PLAIN)
    with tarfile.open(tmp_path / "packed", mode) as archive:
        archive.add(tmp_path / "a.csv", "a.csv")
    assert "tar archive" in read_values(tmp_path, (tmp_path / "packed").read_bytes())


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_every_stream_is_read_whatever_pads_it(tmp_path, compress):
    content = compress(PLAIN) + bytes(40) + compress(b"3,z\n") + bytes(4)
    assert read_values(tmp_path, content)["a"] == [1, 2.5, 3]


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_a_later_stream_that_is_damaged_is_refused(tmp_path, compress):
    assert "damaged" in read_values(tmp_path, compress(PLAIN) + b"XX" + compress(b"3,z\n")[2:])


def test_a_zip_file_of_an_unknown_compression_is_not_called_damaged(tmp_path):
    content = bytearray(zipped(PLAIN))
    content[content.rindex(b"PK\x01\x02") + 10] = 9  # Deflate64
    assert "Unpack it" in read_values(tmp_path, bytes(content))
