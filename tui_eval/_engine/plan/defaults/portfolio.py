"""The default run's models, in rounds of growing cost. docs/default-run.md gives the reasons."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from tui_eval._engine.plan.defaults.shape import TableShape

_SMALL, _MEDIUM, _LARGE = 1_000, 5_000, 100_000
"""Rows."""
_WIDE = 300
"""Features."""
_MANY_CLASSES = 8
_MOST_LEVELS_TO_SPLIT = 255
"""Beyond, LightGBM's own splits of a category overfit."""
_MOST_LEVELS_AS_COLUMNS = 100


@dataclass(frozen=True)
class Portfolio:
    shape: TableShape
    effort: str
    has_lightgbm: bool = True
    under_costs: bool = False

    def rounds(self) -> list[list[str]]:
        """Specs. Each effort's rounds begin with those of the one before, but for their sizes."""
        stages = [self._first(), self._second()]
        if self.effort != "quick":
            stages += [self._smooth(), self._varied_trees(), self._deep_trees()]
        if self.effort == "thorough":
            stages += [self._more_smooth(), self._more_trees()]
        rounds = [[spec for spec in dict.fromkeys(stage) if spec] for stage in stages]
        if self.under_costs:
            # A threshold that follows from costs is right only for calibrated probabilities.
            flexible = (specs[-1] for specs in rounds[:2] if specs)
            rounds.append([f"calibrate folds=3 | {spec}" for spec in flexible])
        return [specs for specs in rounds if specs]

    def _first(self) -> Iterator[str]:
        shape = self.shape
        yield self._linear()
        if shape.rows >= 4 * _MEDIUM:
            yield self._boosted(50, leaves=31, rate=0.2)
        else:
            yield self._boosted(600, leaves=6, least=5, columns=0.8)

    def _second(self) -> Iterator[str]:
        shape = self.shape
        if shape.rows < _MEDIUM and shape.features > shape.rows / 20:
            yield self._on_matrix("lasso")
        if shape.features > shape.rows / 4 and not shape.classes:
            yield self._on_matrix("pls")
        if shape.rows < _SMALL:
            yield self._kernel("1.5,4")
            yield self._randomised(400, leaves=8)
        elif shape.rows < _MEDIUM:
            yield self._boosted(400, leaves=16, rate=0.05, least=10, columns=0.5)
        else:
            yield self._deep()

    def _smooth(self) -> Iterator[str]:
        yield self._spline()
        yield self._log(self._spline())
        if _SMALL <= self.shape.rows < _MEDIUM:
            yield self._kernel("1.5")
        if self.shape.rows < _MEDIUM:
            yield self._log(self._kernel("1.5"))

    def _varied_trees(self) -> Iterator[str]:
        shape = self.shape
        if shape.rows < _MEDIUM:
            yield self._extra_trees()
        if shape.rows < _LARGE:
            yield self._log(self._boosted(800, leaves=6, least=5, columns=0.8))
        if _SMALL <= shape.rows < 4 * _MEDIUM and shape.classes < _MANY_CLASSES:
            yield self._randomised(1000, leaves=8)
        if shape.levels and _SMALL <= shape.rows < _MEDIUM:
            yield self._randomised(600, leaves=16, ordered=True)

    def _deep_trees(self) -> Iterator[str]:
        shape = self.shape
        if _SMALL <= shape.rows < _LARGE:
            yield self._randomised(600, leaves=32)
        if shape.rows >= _MEDIUM:
            yield self._log(self._deep())
            yield self._deep(ordered=True)

    def _more_smooth(self) -> Iterator[str]:
        shape = self.shape
        yield self._log(self._linear())
        if shape.rows >= _MEDIUM:
            yield self._kernel("1.5")
            yield self._log(self._kernel("1.5"))
        if _MEDIUM <= shape.rows < _LARGE:
            yield self._extra_trees()

    def _more_trees(self) -> Iterator[str]:
        shape = self.shape
        yield self._log(self._randomised(1200, leaves=16))
        if shape.rows < _MEDIUM:
            yield self._boosted(800, leaves=12, rate=0.03, least=5, columns=0.3, more="sample=0.7")
        elif shape.rows < _LARGE:
            yield self._boosted(2000, leaves=16, rate=0.05, least=5, columns=0.5)
        else:
            yield self._randomised(600, leaves=255)

    def _linear(self) -> str:
        shape = self.shape
        if not shape.classes:
            return self._on_matrix("ridge")
        return self._on_matrix("logistic" if shape.rows < _SMALL else "logistic c=log(1e-3,1,4)")

    def _spline(self) -> str:
        shape = self.shape
        terms = 8 * shape.numbers * shape.outputs
        if not 0 < terms <= 1_200 or shape.rows * terms > 20_000_000:
            return ""
        penalties = "log(1e-2,1e1,4)" if shape.classes else "log(1e-3,1e2,6)"
        return self._on_matrix(
            f"spline basis=8 penalty=first scale=true nu={penalties}", clip=False
        )

    def _kernel(self, widths: str) -> str:
        shape = self.shape
        if shape.rows * (shape.classes or 1) >= _LARGE:
            return ""
        penalties = "log(1e-3,1,4)" if shape.classes else "log(1e-6,1e1,8)"
        return self._on_matrix(f"kernel width={widths} alpha={penalties}")

    def _extra_trees(self) -> str:
        columns = _share(0.5, self.shape)
        return self._on_matrix(f"extra-trees size=60 columns={columns:g}", clip=False)

    def _deep(self, *, ordered: bool = False) -> str:
        rows = self.shape.rows
        size, rate = {"quick": (300, 0.1), "standard": (800, 0.05), "thorough": (1400, 0.04)}[
            self.effort
        ]
        if rows >= _LARGE:
            size, rate = size // 2, rate * 2
        leaves = 128 if ordered or rows >= _LARGE else 64
        return self._boosted(
            size,
            leaves=leaves,
            rate=rate,
            least=20 if self.shape.classes else 3,
            columns=0.7 if ordered else 0.6,
            ordered=ordered,
        )

    def _randomised(self, size: int, *, leaves: int, ordered: bool = False) -> str:
        if not self.has_lightgbm:
            return ""
        return self._boosted(size, leaves=leaves, least=5, ordered=ordered, more="extra-trees=true")

    def _boosted(
        self,
        size: int,
        *,
        leaves: int,
        rate: float = 0.1,
        least: int = 20,
        columns: float = 1.0,
        ordered: bool = False,
        more: str = "",
    ) -> str:
        shape = self.shape
        if not self.has_lightgbm:
            return self._on_matrix("gradient-boosting", clip=False)
        if shape.rows < _SMALL or shape.classes >= _MANY_CLASSES:
            size = min(size, 200)
        halvings = 4 if shape.rows < _MEDIUM else 2
        sizes = ",".join(str(size >> halved) for halved in range(halvings, -1, -1))
        options = {
            "leaves": (leaves, 31),
            "rate": (rate, 0.1),
            "min-leaf": (min(least, 1 + shape.rows // 10), 20),
            "columns": (_share(columns, shape), 1),
            "bins": (63 if shape.rows < _MEDIUM and shape.numbers > 20 else 255, 255),
            "categories": ("order" if ordered and shape.levels else "split", "split"),
        }
        named = [f"{name}={value}" for name, (value, usual) in options.items() if value != usual]
        steps = ["calendar"] * shape.has_dates
        if not ordered and max(shape.levels, default=0) > _MOST_LEVELS_TO_SPLIT:
            steps.append(f"target-encode levels={_MOST_LEVELS_TO_SPLIT}")
        return " | ".join([*steps, " ".join(["lightgbm", *named, *more.split(), f"size={sizes}"])])

    def _on_matrix(self, model: str, *, clip: bool = True) -> str:
        """Behind the steps that give a family of 0/1 columns all that the table holds."""
        shape = self.shape
        steps = {
            "calendar": shape.has_dates,
            "flag-gaps": shape.has_gaps,
            f"target-encode levels={_MOST_LEVELS_AS_COLUMNS}": shape.has_codes,
            "clip": clip and shape.numbers > 0,
        }
        return " | ".join([*(step for step, is_needed in steps.items() if is_needed), model])

    def _log(self, spec: str) -> str:
        return f"log-target | {spec}" if spec and self.shape.is_skewed else ""


def _share(columns: float, shape: TableShape) -> float:
    """Of the columns, for a tree to see: all of a few, and of very many only about 3√p."""
    if shape.features <= 4:
        return 1.0
    if shape.features > _WIDE // 3:
        return min(columns, float(f"{3 / math.sqrt(shape.features):.1g}"))
    return columns
