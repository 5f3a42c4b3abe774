import json

import numpy as np
import pandas as pd
import pytest

from tests.flats import command


def sample(seed, rows=120, shift=0.0, noise=1.0):
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(2, rows))
    y = a + b + noise * rng.normal(size=rows)
    return pd.DataFrame(
        {
            "a": a + shift,
            "b": b,
            "w": rng.uniform(0.5, 2, rows),
            "subject": 1000 * seed + np.arange(rows) // 4,
            "day": pd.date_range("2020-01-01", periods=rows) + pd.Timedelta(days=120 * seed),
            "sold": np.where(y > 0.5, "=yes", "no"),
            "y": y,
        }
    )


class Desk:
    """A folder to work in, with samples from one source."""

    def write(self, name, seed, **options):
        frame = sample(seed, **options)
        frame.to_csv(name, index=False)
        return frame

    def run(self, out, *options, data="data.csv", features="a,b", target="y"):
        model = () if "--model" in options else ("--model", "linear" if target == "y" else "lda")
        named = ("--target", target, "--features", features, "--independent", *model)
        done = command("run", data, *named, *options, "--diagnostic", "none", "--out", out)
        assert done.status == 0, done.err
        return done

    def json(self, *words):
        done = command(*words, "--json")
        assert done.status == 0, done.err
        return json.loads(done.out)

    def codes(self, *words):
        return {warning["code"] for warning in self.json(*words)["warnings"]}


@pytest.fixture
def desk(tmp_path, monkeypatch, no_figures):
    monkeypatch.chdir(tmp_path)
    desk = Desk()
    desk.data = desk.write("data.csv", 0)
    return desk
