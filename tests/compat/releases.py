"""The releases that have fixtures, and the checksums that freeze them."""

import hashlib
from pathlib import Path

CHECKSUMS = "SHA256SUMS"
DIGESTS = {
    "0.1": "b8f8ea22272ba2fd41e14c493852cbf1984b53b5edbb851c3c00f5351ccd481b",
    "0.2": "42e46e2012ebdd4261ed95772e9eb2a887f5bd1bc44dd619cedae9263f4b2140",
    "0.3": "ef3db74f96d53ae3defdda8b7480d767e9ca099b5ee1401c958f53a7e24f7f93",
}
"""The SHA-256 of each release's list of checksums, oldest first. No line here ever changes."""


def folder_of(release):
    return Path(__file__).parent / release


def digest(file):
    return hashlib.sha256(file.read_bytes()).hexdigest()


def checksums(folder):
    """Of every other file in the folder, as `sha256sum --check` reads them."""
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    return "".join(f"{digest(folder / n)}  {n}\n" for n in sorted(names) if n != CHECKSUMS)
