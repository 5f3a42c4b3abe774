"""The specs of the default run's models, with the steps and options that suit a table's shape."""

from __future__ import annotations

import math
from dataclasses import dataclass

from tui_eval._engine.plan.defaults.shape import TableShape

SMALL, MEDIUM, LARGE = 1_000, 5_000, 100_000
"""The numbers of rows at which the choice of models changes."""

_MANY_FEATURES = 100
_MOST_LEVELS_AS_COLUMNS = 100
_MOST_LEVELS_TO_SPLIT = 255
"""With more levels than this, LightGBM's own splits of a category overfit."""
_MOST_TREES = 4_000
"""The most trees in one boosted model. It grows a tree for each class in each round."""
_MOST_POISSON_WORK = 2e9
"""The products in one Newton step, of which a grid takes about thirty."""
_SPLINE_BASIS, _MOST_SPLINE_TERMS, _MOST_SPLINE_CELLS = 8, 1_000, 20_000_000


@dataclass(frozen=True)
class ModelSpecs:
    """Each method gives a spec, or "" where the model does not suit the table."""

    shape: TableShape
    has_lightgbm: bool

    @staticmethod
    def is_of_trees(spec: str) -> bool:
        return any(name in spec for name in ("lightgbm", "extra-trees", "gradient-boosting"))

    def linear(self) -> str:
        if not self.shape.classes:
            return self.on_matrix("ridge")
        return self.on_matrix(
            "logistic" if self.shape.rows < SMALL else "logistic c=log(1e-3,10,5)"
        )

    def poisson(self) -> str:
        shape = self.shape
        columns = shape.numbers + sum(min(each, _MOST_LEVELS_AS_COLUMNS) for each in shape.levels)
        is_cheap = shape.rows * columns * min(columns, shape.rows) <= _MOST_POISSON_WORK
        return self.on_matrix("poisson") if shape.is_count and is_cheap else ""

    def for_counts(self, boosted: str, objective: str) -> str:
        """A boosted model's spec, under a loss for counts or for amounts that are often 0."""
        return f"{boosted} objective={objective}" * (self.shape.is_count and self.has_lightgbm)

    def spline(self) -> str:
        shape = self.shape
        terms = _SPLINE_BASIS * shape.numbers * shape.outputs
        if not 0 < terms <= _MOST_SPLINE_TERMS or shape.rows * terms > _MOST_SPLINE_CELLS:
            return ""
        penalties = "log(1e-2,10,4)" if shape.classes else "log(1e-3,100,6)"
        options = f"basis={_SPLINE_BASIS} penalty=first scale=true nu={penalties}"
        return self.on_matrix(f"spline {options}", clip=False)

    def kernel(self, widths: str) -> str:
        if self.shape.rows * max(self.shape.classes, 1) >= LARGE:
            return ""
        penalties = "log(1e-3,1,4)" if self.shape.classes else "log(1e-6,10,8)"
        return self.on_matrix(f"kernel width={widths} alpha={penalties}")

    def extra_trees(self) -> str:
        return self.on_matrix(f"extra-trees size=60 columns={self._share(0.5)}", clip=False)

    def randomised(self, size: int, *, leaves: int, ordered: bool = False) -> str:
        """Boosted trees with random thresholds, which sum to a smoother function."""
        return self.boosted(size, leaves=leaves, least=5, ordered=ordered, is_random=True)

    def boosted(
        self,
        size: int,
        *,
        leaves: int,
        rate: float = 0.1,
        least: int = 20,
        columns: float = 1.0,
        sample: float = 1.0,
        ordered: bool = False,
        is_random: bool = False,
    ) -> str:
        shape = self.shape
        if not self.has_lightgbm:
            return self.on_matrix("gradient-boosting", clip=False)
        while size > 100 and (size * shape.outputs > _MOST_TREES or size > 2 * shape.rows):
            size //= 2
        halvings = range(5 if shape.rows < LARGE else 2, -1, -1)
        with_defaults = {
            "leaves": (leaves, 31),
            "rate": (rate, 0.1),
            "min-leaf": (min(least, 1 + shape.rows // 10), 20),
            "columns": (self._share(columns), 1),
            "sample": (sample, 1),
            "bins": (63 if shape.rows < MEDIUM and shape.numbers > 20 else 255, 255),
            "extra-trees": ("true" if is_random else "false", "false"),
            "categories": ("order" if ordered and shape.levels else "split", "split"),
            "size": (",".join(str(size >> times) for times in halvings if size >> times >= 10), ""),
        }
        options = (f"{name}={own}" for name, (own, usual) in with_defaults.items() if own != usual)
        steps = ["text"] if shape.texts else []
        if shape.has_dates or shape.has_seasons:
            steps.append(self._calendar)
        if not ordered and max(shape.levels, default=0) > _MOST_LEVELS_TO_SPLIT:
            steps.append(f"target-encode levels={_MOST_LEVELS_TO_SPLIT}")
        return " | ".join([*steps, f"lightgbm {' '.join(options)}"])

    def on_matrix(self, model: str, *, clip: bool = True) -> str:
        """The spec with the steps that a model needs if it takes only filled, numeric columns.

        They bring it the texts, dates, gaps and many-level categories that it would lose.
        """
        shape = self.shape
        steps = {
            "text": shape.texts > 0,
            self._calendar: shape.has_dates or shape.has_seasons,
            "flag-gaps": shape.has_gaps,
            f"target-encode levels={_MOST_LEVELS_AS_COLUMNS}": shape.has_codes,
            "clip margin=0.25": clip and shape.numbers > 0,
        }
        return " | ".join([*(step for step, is_needed in steps.items() if is_needed), model])

    def on_logs(self, spec: str) -> str:
        if not spec or not self.shape.is_skewed:
            return ""
        # Trees stay near the targets that they saw. A curve can overshoot, and exp magnifies that.
        return f"log-target{'' if self.is_of_trees(spec) else ' cap=true'} | {spec}"

    def with_trend(self, spec: str) -> str:
        """For a model that cannot itself continue a trend past the times that it saw."""
        return (
            f"trend | {spec}" if spec and self.shape.follows_time and not self.shape.classes else ""
        )

    @property
    def _calendar(self) -> str:
        return "calendar season=true" if self.shape.has_seasons else "calendar"

    def _share(self, columns: float) -> float:
        """The share of the features that a tree tries: all of a few, and about 3√p of many."""
        features = self.shape.features
        if features > _MANY_FEATURES:
            return min(columns, float(f"{3 / math.sqrt(features):.1g}"))
        return columns if features > 4 else 1
