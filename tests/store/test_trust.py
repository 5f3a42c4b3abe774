"""No file runs code unless the user says that they trust it."""

import hashlib
import json
import os
import pickle
import sys

import numpy as np
import pytest

import tui_eval.api
from tests.compat.releases import folder_of
from tests.flats import PRICE, command
from tui_eval._store.model_file import read_model
from tui_eval._store.study_file import open_study

pytestmark = pytest.mark.usefixtures("no_figures")

OLD_MODEL = folder_of("0.2") / "models/price-ridge.model"


class Calls:
    def __init__(self, function, *arguments):
        self.reduced = function, arguments

    def __reduce__(self):
        return self.reduced


def write_model(path, payload, **changes):
    """With a first line that is in order, and that admits to no code."""
    header = json.loads(OLD_MODEL.read_bytes().partition(b"\n")[0])
    header |= {"sha256": hashlib.sha256(payload).hexdigest(), "read_without": [], **changes}
    path.write_bytes(json.dumps(header).encode() + b"\n" + payload)
    return path


@pytest.fixture
def run(flats_csv, tmp_path):
    assert command("run", flats_csv, *PRICE, "--out", tmp_path / "run").status == 0
    return tmp_path / "run"


@pytest.mark.parametrize(
    ("version", "before"), [(1, b""), (2, b'{"arrays": [], "root": {"pickled": 0}}\n')]
)
def test_a_pickle_that_would_create_a_folder_runs_only_under_trust(run, flats_csv, version, before):
    made = run / "made"
    payload = before + pickle.dumps([Calls(os.mkdir, str(made))])
    write_model(run / "winner.model", payload, format=version)
    assert command("predict", run, flats_csv).is_refusal(".mkdir", "--trust")
    with pytest.raises(tui_eval.InputError, match="trust=True"):
        tui_eval.load_winner(run)
    assert not made.exists()
    assert command("predict", run, flats_csv, "--trust").is_refusal("holds no winner")
    assert made.is_dir()


@pytest.mark.parametrize(
    "payload",
    [
        pickle.dumps(Calls(np.ndarray, (1,), np.dtype(object), b"\1" * 8)),
        pickle.dumps(Calls(np.ndarray, (2**40,))),
        pickle.dumps(Calls(np.float64(1).__reduce__()[0], np.dtype(object), b"\1" * 8)),
        # Sets an attribute of one of our classes.
        b"ctui_eval._core.rows\nScaling\n(N}Vapply\nNstb.",
        # An index and a length that are far beyond the file.
        b"Nr\xff\xff\xff\x7f.",
        b"\x80\x05\x96\xff\xff\xff\xff\xff\x00\x00\x00.",
    ],
    ids=range(6),
)
def test_the_allowed_names_of_an_old_pickle_cannot_be_put_to_other_use(tmp_path, payload):
    with pytest.raises(tui_eval.InputError, match="cannot be loaded"):
        read_model(write_model(tmp_path / "winner.model", payload), pytest.fail)
    assert callable(tui_eval.api.Scaling.apply)


def test_a_private_module_of_another_version_is_not_something_to_install(tmp_path):
    libraries = {"scikit-learn": "1.6.1"}
    model = write_model(tmp_path / "m", b"c_loss\nCyHalfSquaredError\n.", libraries=libraries)
    with pytest.raises(tui_eval.InputError) as refusal:
        read_model(model, pytest.fail, trust=True)
    assert "saved with scikit-learn 1.6.1. Run its study again" in str(refusal.value)
    assert "Install" not in str(refusal.value)


@pytest.mark.slow
def test_an_estimator_is_named_in_the_refusal_and_predicts_under_trust(flats_csv, tmp_path):
    spec, run = "sklearn:sklearn.linear_model.Ridge", tmp_path / "run"
    done = command("run", flats_csv, *PRICE[:4], "--model", spec, "--jobs", "1", "--out", run)
    assert done.err.rstrip().endswith("--trust")
    assert command("predict", run, flats_csv).is_refusal("sklearn.linear_model._ridge.Ridge")
    assert len(tui_eval.load_winner(run, trust=True).predict(flats_csv)) == 40
    assert command("run", run / "study.toml", "--jobs", "1").status == 0


def test_a_study_file_that_names_a_plugin_runs_it_only_under_trust(flats_csv, tmp_path):
    made, study, plugin = tmp_path / "made", tmp_path / "study.toml", tmp_path / "mine.py"
    plugin.write_text(f"import os\nos.mkdir({str(made)!r})")
    study.write_text('data = "flats.csv"\ntarget = "price"\nmodels = "linear"\nplugins = "mine.py"')
    for words in (["run"], ["score"], []):
        assert command(*words, study).is_refusal("mine.py", "--trust")
    with pytest.raises(tui_eval.InputError, match="trust=True"):
        tui_eval.run(study)
    assert not made.exists()
    for consent in (["--trust"], ["--plugin", plugin]):
        assert command("run", study, "--jobs", "1", *consent).status == 0
        made.rmdir()


@pytest.mark.slow
@pytest.mark.parametrize(
    "spec",
    [
        "sklearn:stranger.Estimator",
        "clip|SKLEARN:stranger.Step | ridge",
        "bagging base = tree, sklearn:stranger.Estimator",
        "sklearn:sklearn.conftest.Estimator",
        "sklearn:sklearn.utils.all_estimators",
        "sklearn:sklearn.cluster.FeatureAgglomeration memory = cache | ridge",
    ],
)
def test_a_spec_beyond_scikit_learns_estimators_needs_trust_unless_it_is_typed(tmp_path, spec):
    (study := tmp_path / "study.toml").write_text(f'models = "{spec}"')
    with pytest.raises(tui_eval.InputError, match="would run code"):
        open_study(str(study))
    assert "sklearn.conftest" not in sys.modules
    assert open_study(str(study), trust=True).study.models == (spec,)
    assert open_study(str(study), {"models": spec}).study.models == (spec,)
