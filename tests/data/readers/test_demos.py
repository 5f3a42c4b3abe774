import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.dataset.roles import build_dataset
from tui_eval._data.readers.demos import DEMOS
from tui_eval._data.readers.formats import read_table
from tui_eval._data.readers.square_wave import NUMBERS, wave_named


def demo(name, **options):
    return build_dataset(read_table(f"demo:{name}", Study(**options)), Study(**options))


@pytest.mark.parametrize(
    ("name", "rows", "classes"),
    list(zip(DEMOS, [80, 120, 569, 442, 178, 1797, 576], [0, 2, 2, 0, 3, 10, 0], strict=True)),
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
    assert dataset.fingerprint == NUMBERS.dataset().fingerprint
    assert dataset.truth.x[[0, -1]] == pytest.approx([0.0025, 2.4975])
    assert dataset.truth.mean.tolist() == np.repeat([0, 1, 0, 1, 0], 100).tolist()
    assert demo("square-wave", target="x").truth is None


def test_the_square_wave_keeps_the_rows_that_earlier_releases_saved_studies_on():
    rng = np.random.default_rng(27)
    x = rng.uniform(0, 2.5, 80)
    dataset = demo("square-wave")
    assert dataset.x[:, 0].tolist() == x.tolist()
    assert dataset.y.tolist() == (np.floor(2 * x) % 2 + rng.normal(0, 0.3, 80)).tolist()


def test_each_wave_has_the_rows_and_the_noise_that_its_source_names():
    def noise_of(wave):
        return wave.y - np.isin(np.floor(wave.x[:, 0] / 0.5), [1, 3])

    numbers = demo("square-wave rows=5000 noise=0.5")
    assert (len(numbers), numbers.truth.noise_variance) == (5000, 0.25)
    assert noise_of(numbers).std() == pytest.approx(0.5, rel=0.03)
    classes = demo("square-wave-classes rows=5000 noise=0.2 sample=2")
    assert abs(noise_of(classes)).mean() == pytest.approx(0.2, abs=0.015)
    assert set(classes.truth.mean) == {0.2, 0.8}
    assert not np.isin(classes.x, numbers.x).any()
    source = "demo:square-wave rows=200 noise=0.1234567 sample=3"
    assert wave_named(source).source == source


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("rows=1e9", "from 30 to 5,000"),
        ("rows=inf", "whole number"),
        ("noise=0", "from 0.01 to 10"),
        ("noise=lots", "takes rows, noise and sample"),
        ("seed=1", "takes rows, noise and sample"),
        ("sample=-40", "numbered from 1"),
    ],
)
def test_a_wrong_setting_of_a_wave_is_refused(setting, message):
    with pytest.raises(InputError, match=message):
        demo(f"square-wave {setting}")


def test_the_names_of_the_demos_load_nothing_heavy():
    code = "import sys, tui_eval._data.readers.demos; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
