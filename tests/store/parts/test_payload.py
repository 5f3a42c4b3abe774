"""Parts keep their values and their names, and a damaged part is refused plainly."""

import hashlib
import json
import sys
from dataclasses import dataclass, field

import numpy as np
import pytest

from tests.flats import PRICE, command
from tui_eval._store.parts.names import PartNames
from tui_eval._store.parts.payload import Payload, payload_of
from tui_eval.api import Scaling, saved_as

pytestmark = pytest.mark.usefixtures("no_figures")

PACKAGE = """
from dataclasses import dataclass
import numpy as np
from tui_eval import api

@dataclass(frozen=True)
class Mean(api.Model):
    level: object
    def predict(self, x):
        return np.full(len(x), self.level.item())

@dataclass(frozen=True, kw_only=True)
class Level(api.Family):
    "The mean."
    def traits(self):
        return api.Traits(tasks=("regression",))
    def fit(self, rows):
        return Mean(np.{kind}(rows.y.mean()))

@api.hookimpl
def tui_eval_register(registry):
    registry.add_family("level", Level)
"""


@dataclass
class Before:
    value: object


@dataclass
class After:
    value: object
    added: list = field(default_factory=lambda: [7])


def reloaded(value, now=Before):
    content = b"".join(payload_of(value, PartNames({"part": Before}, set())))
    return Payload(content, PartNames({"part": now}, set())).load()


@pytest.mark.parametrize(
    "value",
    [
        (None, True, 10**30, -0.0, float("nan"), -float("inf"), "é\n\ud800", b"\xff\n"),
        {(1, "a"): [slice(1, None)], 2: np.float32(0.1)},
        np.arange(6, dtype=">i2").reshape(2, 3).T,
        np.empty((0, 3)),
        np.array(["é", "long"]),
        np.fromiter([("a", "b"), ()], object),
    ],
    ids=range(6),
)
def test_a_plain_value_comes_back_as_it_was(value):
    assert payload_of(Before(value), PartNames({"part": Before}, set()))[1] == b""
    assert repr(reloaded(Before(value)).value) == repr(value)


def test_a_class_may_be_renamed_and_gain_a_field():
    assert reloaded(Before(Before(1)), now=After) == After(After(1, [7]), [7])


def test_a_class_inside_a_pickle_may_be_renamed_too():
    holder = np.ma.array([Before(1)], dtype=object)
    assert type(reloaded(holder, now=After)[0]) is After


def test_a_part_that_holds_more_than_its_fields_loses_nothing():
    part = Before(None)
    part.extra = 3
    assert reloaded(part).extra == 3


def test_a_saved_name_cannot_be_taken_twice():
    with pytest.raises(ValueError, match=Scaling.__module__):
        saved_as("scaling")(Before)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"part":"hyperplanes"', b'"part":"os.system"', '"os.system", that nothing installed'),
        (b'"part":"hyperplanes"', b'"part":"scikit-model"', "never saved as data"),
        (b'"part":"hyperplanes"', b'"part":"family:sklearn:"', "never saved as data"),
        (b'"slopes":', b'"slants":', "cannot be loaded"),
        (b'"<f8",[', b'"<f8",[1000000,1000000,', "larger than the file"),
        (b'"<f8",[', b'"<f8",[-1,', "no valid shape"),
        (b'"<f8"', b'"|O8"', "no known type"),
        (b'{"array":0}', b'{"array":999}', "cannot be loaded"),
        (b'{"array":0}', b'{"pickled":0}', "cannot be loaded"),
        (b'{"array":0}', b'{"novel":0}', "no known kind"),
        (b'{"array":0}', b"[" * 10**5, "cannot be loaded"),
        (b'{"array":0}', b"3", "holds no winner"),
    ],
    ids=range(12),
)
def test_a_damaged_oversized_or_unknown_part_gets_a_plain_message(
    flats_csv, tmp_path, old, new, message
):
    assert command("run", flats_csv, *PRICE, "--out", tmp_path / "run").status == 0
    model = tmp_path / "run/winner.model"
    line, _, payload = model.read_bytes().partition(b"\n")
    payload = payload.replace(old, new, 1)
    header = json.loads(line) | {"sha256": hashlib.sha256(payload).hexdigest()}
    model.write_bytes(json.dumps(header).encode() + b"\n" + payload)
    assert command("predict", model.parent, flats_csv).is_refusal(message)


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(kind):
        (info := tmp_path / "site/level-1.0.dist-info").mkdir(parents=True)
        (info / "METADATA").write_text("Name: level\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text("[tui_eval]\nplugin = level_plugin\n")
        (info.parent / "level_plugin.py").write_text(PACKAGE.format(kind=kind))
        monkeypatch.syspath_prepend(info.parent)

    yield install
    del sys.modules["level_plugin"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "status", "told"),
    [("array", 0, "saved as data"), ("ma.array", 2, "dataclasses of arrays: MaskedArray")],
)
def test_a_plugins_plain_dataclass_is_data_and_its_check_says_so(
    flats_csv, tmp_path, install, kind, status, told
):
    install(kind)
    assert told in " ".join(command("plugins", "check", "level").out.split())
    options = ("--model", "level", "--jobs", "1", "--out", tmp_path / "run")
    assert command("run", flats_csv, *PRICE[:4], *options).status == 0
    del sys.modules["level_plugin"]
    assert command("predict", tmp_path / "run", flats_csv).status == status
    assert command("predict", tmp_path / "run", flats_csv, "--trust").status == 0
