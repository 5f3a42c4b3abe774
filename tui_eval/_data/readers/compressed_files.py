"""Unpacking gzip, bzip2, xz and zip files of one table."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from typing import IO, Any

from tui_eval._core.support import limits
from tui_eval._core.support.errors import InputError
from tui_eval._data.readers.source import Source, check_size, damaged
from tui_eval._data.table import listed

_SIGNATURES = {"gzip": rb"\x1f\x8b", "bzip2": rb"BZh\d1AY&SY", "xz": rb"\xfd7zXZ"}
_PIECE = 2**20
_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}
_ADDED_BY_MACOS = re.compile(r"__MACOSX/.*|(.*/)?\.DS_Store")
_FAULTS = (OSError, EOFError, NotImplementedError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)


def unpacked(source: Source) -> Source:
    """What a compressed file holds, in memory. Any other file is returned as it is."""
    with source.binary() as stream:
        start, kind = stream.read(10), "zip"
        try:
            if start.startswith(b"PK\x03\x04"):
                return _from_zip(stream) or source
            for kind, signature in _SIGNATURES.items():
                if re.match(signature, start):
                    return Source(_unpack(stream, kind), (kind,))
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
        try:
            return Source(archive.read(names[0]), ("zip",))
        except RuntimeError:
            raise InputError(
                "The archive has a password, or a kind of compression that cannot be read here, "
                "as Windows uses for large files. Unpack it, and name the file that it holds.",
                "data",
            ) from None


class _SmallReads:
    """Gives a decompressor little more than it has used, so that the position tells its rate."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def read(self, size: int) -> bytes:
        return self._stream.read(min(size, 16 + self._stream.tell() // 64))


def _unpack(stream: IO[bytes], kind: str) -> bytes:
    """These formats do not state their size, so a sixteenth of the limit has to foretell it."""
    packed_size, content = stream.seek(0, io.SEEK_END), io.BytesIO()
    stream.seek(0)
    for piece in _pieces(_SmallReads(stream), kind):
        content.write(piece)
        check_size(content.tell())
        if content.tell() > limits.FILE_BYTES / 16:
            check_size(int(0.9 * content.tell() * packed_size / stream.tell()))
    return content.getvalue()


def _pieces(packed: Any, kind: str) -> Iterator[bytes]:
    if kind == "gzip":
        with gzip.open(packed) as unpacking:
            yield from iter(lambda: unpacking.read(_PIECE), b"")
        return
    # lzma.open and bz2.open end in silence at padding, or at a later stream that is damaged.
    data = b""
    while data := data or packed.read(_PIECE):
        if data := data.lstrip(b"\0"):
            stream = lzma.LZMADecompressor() if kind == "xz" else bz2.BZ2Decompressor()
            while not stream.eof:
                if stream.needs_input and not (data := data or packed.read(_PIECE)):
                    raise EOFError("it ends too soon")
                yield stream.decompress(data, _PIECE)
                data = b""
            data = stream.unused_data
