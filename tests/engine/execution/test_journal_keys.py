"""A journalled fit is reused only where the same libraries would make it again."""

import importlib.metadata
import os
import sys

import pytest

from tests.flats import PRICE, command
from tests.processes import fresh_command


@pytest.mark.slow
def test_fits_are_made_again_after_an_upgrade_and_the_journal_still_serves(
    flats_csv, tmp_path, no_figures
):
    args = ("run", flats_csv, *PRICE, "--out", tmp_path / "run", "--json")
    first = command(*args)
    (newer := tmp_path / "site/scipy-99.0.dist-info").mkdir(parents=True)
    (newer / "METADATA").write_text("Metadata-Version: 2.1\nName: scipy\nVersion: 99.0\n")
    path = os.pathsep.join([str(newer.parent), *sys.path])
    upgraded = fresh_command(*args, env={"PYTHONPATH": path})
    assert upgraded.json == first.json
    assert "journal" not in upgraded.err
    assert "Fits reused from the journal" in command(*args).err


@pytest.mark.parametrize("library", ["numpy", "scipy", "scikit-learn", "lightgbm"])
def test_each_numerical_library_is_part_of_a_fits_key(monkeypatch, library):
    from tui_eval._host.versions import fit_environment, numerical_libraries

    before, version = fit_environment("linear"), importlib.metadata.version
    with monkeypatch.context() as patch:
        patch.setattr("importlib.metadata.version", lambda n: "99" if n == library else version(n))
        numerical_libraries.cache_clear()
        after = fit_environment("linear")
    numerical_libraries.cache_clear()
    assert after != before
    assert fit_environment("linear") == before
