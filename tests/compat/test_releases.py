"""A released fixture can be neither written again nor changed unnoticed."""

import re

import pytest

from tests.compat.make_fixtures import make_fixtures
from tests.compat.releases import CHECKSUMS, DIGESTS, checksums, digest, folder_of


def test_every_folder_of_fixtures_is_frozen():
    assert {folder.name for folder in folder_of("").glob("[0-9]*")} == set(DIGESTS)


@pytest.mark.parametrize("release", DIGESTS)
def test_no_released_fixture_was_changed_added_or_removed(release):
    folder = folder_of(release)
    assert checksums(folder).splitlines() == (folder / CHECKSUMS).read_text().splitlines()
    assert digest(folder / CHECKSUMS) == DIGESTS[release]


@pytest.mark.parametrize("release", DIGESTS)
def test_no_fixture_names_the_machine_that_wrote_it(release):
    absolute = re.compile(rb"/(tmp|home|root|usr|opt|var|Users)/")
    files = (path for path in folder_of(release).rglob("*") if path.is_file())
    assert [file.name for file in files if absolute.search(file.read_bytes())] == []


def test_the_generator_refuses_a_folder_that_exists(tmp_path):
    (tmp_path / "flats.csv").write_text("as released")
    with pytest.raises(SystemExit, match="never written again"):
        make_fixtures(tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["as released"]


def test_the_generator_refuses_a_past_release_whose_folder_was_removed(tmp_path):
    with pytest.raises(SystemExit, match="never written again"):
        make_fixtures(tmp_path / "0.1")
    assert not list(tmp_path.iterdir())
