import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

from tui_eval._core.study.study import Study
from tui_eval._data.dataset.roles import build_dataset
from tui_eval._data.readers.demos import DEMOS, square_wave
from tui_eval._data.readers.formats import read_table


def demo(name, **options):
    return build_dataset(read_table(f"demo:{name}", Study(**options)), Study(**options))


@pytest.mark.parametrize(
    ("name", "rows", "classes"),
    list(zip(DEMOS, [80, 569, 442, 178, 1797], [0, 2, 0, 3, 10], strict=True)),
)
def test_each_demo_needs_no_option(name, rows, classes):
    dataset = demo(name)
    assert (len(dataset), len(dataset.classes), dataset.warnings) == (rows, classes, ())


def test_a_demo_names_its_classes_rightly():
    dataset = demo("breast-cancer")
    assert dataset.classes[dataset.positive] == "malignant"
    assert ((dataset.y == dataset.positive) == (load_breast_cancer().target == 0)).all()


def test_the_square_wave_is_fixed_and_knows_its_truth():
    dataset = demo("square-wave", seed=5)
    assert dataset.fingerprint == square_wave().fingerprint
    assert dataset.truth.x[[0, -1]] == pytest.approx([0.0025, 2.4975])
    assert dataset.truth.mean.tolist() == np.repeat([0, 1, 0, 1, 0], 100).tolist()
    assert demo("square-wave", target="x").truth is None


def test_the_square_wave_has_its_stated_noise():
    wave = square_wave(rows=20_000, seed=1)
    noise = wave.y - np.isin(np.floor(wave.x[:, 0] / 0.5), [1, 3])
    assert noise.var() == pytest.approx(wave.truth.noise_variance, rel=0.03)
    assert noise.std() == pytest.approx(0.3, rel=0.02)


def test_the_names_of_the_demos_load_nothing_heavy():
    code = "import sys, tui_eval._data.readers.demos; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
