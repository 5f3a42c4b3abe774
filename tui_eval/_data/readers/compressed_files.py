"""Unpacking gzip, bzip2, xz and zip files of one table."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from typing import IO, Any

from tui_eval._core.support import limits
from tui_eval._core.support.errors import InputError
from tui_eval._data.readers.source import Source, check_size, damaged
from tui_eval._data.table import listed

_STREAMS: dict[str, tuple[bytes, Any]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh\d1AY&SY", bz2.open),
    "xz": (rb"\xfd7zXZ", lzma.open),
}
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_ADDED_BY_MACOS = re.compile(r"__MACOSX/.*|(.*/)?\.DS_Store")
_FAULTS = (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def unpacked(source: Source) -> Source:
    """What a compressed file holds, in memory. Any other file is returned as it is."""
    with source.binary() as stream:
        start, kind = stream.read(10), "zip"
        try:
            if start.startswith(b"PK\x03\x04"):
                return _from_zip(stream) or source
            for kind, (signature, open_stream) in _STREAMS.items():
                if re.match(signature, start):
                    return Source(_unpack(stream, open_stream), (kind,))
        except _FAULTS as error:
            raise damaged(kind, error) from None
    return source


def _from_zip(stream: IO[bytes]) -> Source | None:
    """None for a workbook, which is a zip file too."""
    with zipfile.ZipFile(stream) as archive:
        members = [m for m in archive.infolist() if not m.is_dir()]
        check_size(sum(member.file_size for member in members))
        names = [m.filename for m in members if not _ADDED_BY_MACOS.fullmatch(m.filename)]
        if _WORKBOOK_PARTS.intersection(names):
            return None
        if len(names) != 1:
            held = f"several files: {listed(names)}" if names else "no file"
            raise InputError(f"The archive holds {held}. Unpack it, and name one file.", "data")
        return Source(archive.read(names[0]), ("zip",))


class _SmallReads:
    """Gives a decompressor little more than it has used, so that the position tells its rate."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def read(self, size: int) -> bytes:
        return self._stream.read(min(size, 16 + self._stream.tell() // 64))


def _unpack(stream: IO[bytes], open_stream: Any) -> bytes:
    """These formats do not state their size, so a sixteenth of the limit has to foretell it."""
    packed_size, content = stream.seek(0, io.SEEK_END), io.BytesIO()
    stream.seek(0)
    with open_stream(_SmallReads(stream)) as unpacking:
        while piece := unpacking.read(2**20):
            content.write(piece)
            check_size(content.tell())
            if content.tell() > limits.FILE_BYTES / 16:
                check_size(int(0.9 * content.tell() * packed_size / stream.tell()))
    return content.getvalue()
