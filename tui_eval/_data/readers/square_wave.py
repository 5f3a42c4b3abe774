"""The lesson's generated data, whose truth is known. Importing this loads nothing heavy."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from tui_eval._core.support.errors import InputError
from tui_eval._core.support.text import printable

if TYPE_CHECKING:
    from tui_eval._core.data.dataset import Dataset
    from tui_eval._core.support.arrays import Floats, Targets

_END, _POINTS = 2.5, 500
_FEWEST_ROWS, _MOST_ROWS = 30, 5000
_LEAST_NOISE = 0.01  # With none, a target of 0 and 1 would be read as two classes.
_TYPICAL_SEED = 27  # Its cross-validated ν and errors are near the medians of 150 draws.
_SETTINGS = ("rows", "noise", "sample")
_SHARED_MODELS = {
    "neighbours": "knn k=1,3,5,7,9,13,17,21",
    "trees": "tree depth=1..10",
    "bagging": "bagging base=tree base.min-leaf=5 size=1,3,10,30",
}


@dataclass(frozen=True, kw_only=True)
class SquareWave:
    """A sample in which x is uniform on (0, 2.5), and y is ⌊2x⌋ mod 2 plus noise."""

    name: str
    rows: int
    noise: float
    """The deviation of Gaussian noise or, for classes, the chance that a label is flipped."""
    sample: int = 1
    classes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not _FEWEST_ROWS <= self.rows <= _MOST_ROWS:
            raise InputError(f"The rows must be from {_FEWEST_ROWS} to {_MOST_ROWS:,}.", "data")
        least, most = (0, 0.5) if self.classes else (_LEAST_NOISE, 10)
        if not least <= self.noise <= most:
            raise InputError(f"The noise must be from {least} to {most}.", "data")
        if self.sample < 1:
            raise InputError("Samples are numbered from 1.", "data")

    def with_setting(self, setting: str, value: float) -> Self:
        if setting == "noise":
            return replace(self, noise=value)
        if not float(value).is_integer():
            raise InputError(f"The {setting} must be a whole number.", "data")
        whole = int(value)
        return replace(self, rows=whole) if setting == "rows" else replace(self, sample=whole)

    @property
    def source(self) -> str:
        """What a study names as its data to get this very sample."""
        usual = WAVES[self.name]
        changed = (name for name in _SETTINGS if getattr(self, name) != getattr(usual, name))
        return " ".join([f"demo:{self.name}", *(f"{n}={getattr(self, n)}" for n in changed)])

    @property
    def models(self) -> dict[str, str]:
        """Grids worth trying, by their names in words. The first is the default."""
        if not self.classes:
            return {"splines": "spline basis=40 nu=log(1e-7,1e2,37)", **_SHARED_MODELS}
        return _SHARED_MODELS | {"boosting": "boosting size=1,3,10,30,100,300", "one cut": "lda"}

    def draw(self, rows: int, seed: int) -> tuple[Floats, Targets]:
        import numpy as np

        rng = np.random.default_rng(seed)
        x = rng.uniform(0, _END, rows)
        if self.classes:
            return x[:, None], (rng.random(rows) < self._mean(x)).astype(np.intp)
        return x[:, None], self._mean(x) + rng.normal(0, self.noise, rows)

    def dataset(self) -> Dataset:
        import numpy as np

        from tui_eval._core.data.dataset import Dataset, Feature, Truth
        from tui_eval._core.scores.row_info import RowInfo

        x, y = self.draw(self.rows, _TYPICAL_SEED + self.sample - 1)
        midpoints = (np.arange(_POINTS) + 0.5) * _END / _POINTS
        variance = 0 if self.classes else self.noise**2
        return Dataset(
            x=x,
            y=y,
            features=(Feature("x"),),
            target="y",
            classes=self.classes,
            positive=1 if self.classes else None,
            info=RowInfo(positions=np.arange(self.rows)),
            truth=Truth(midpoints, self._mean(midpoints), variance, self.classes, self.draw),
            suggested_models=(next(iter(self.models.values())),),
        )

    def _mean(self, x: Floats) -> Floats:
        wave = 2 * x // 1 % 2
        return abs(wave - self.noise) if self.classes else wave


NUMBERS = SquareWave(name="square-wave", rows=80, noise=0.3)
CLASSES = SquareWave(name="square-wave-classes", rows=120, noise=0.15, classes=("off", "on"))
WAVES = {wave.name: wave for wave in (NUMBERS, CLASSES)}


def wave_named(source: str) -> SquareWave | None:
    """Reads a source such as "demo:square-wave rows=200 noise=0.5". `None` for any other data."""
    name, *settings = source.split() or [""]
    wave = WAVES.get(name.removeprefix("demo:")) if name.startswith("demo:") else None
    if wave is None:
        return None
    for word in settings:
        setting, _, text = word.partition("=")
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if setting not in _SETTINGS or math.isnan(value):
            raise InputError(
                f'This demo has no setting "{printable(word)}". It takes rows, noise and sample, '
                f'as in "{name} rows=200 noise=0.2 sample=2".',
                "data",
            )
        wave = wave.with_setting(setting, value)
    return wave
