"""The default run's models, in rounds of growing cost.

docs/reference/default-run.md gives the reasons.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tui_eval._engine.plan.defaults.model_specs import LARGE, MEDIUM, SMALL, ModelSpecs
from tui_eval._engine.plan.defaults.shape import TableShape

_MANY_CLASSES = 8
_DEEP_SIZE_AND_RATE = {"quick": (400, 0.1), "standard": (800, 0.05), "thorough": (1600, 0.03)}


@dataclass(frozen=True)
class Portfolio:
    shape: TableShape
    effort: str
    has_lightgbm: bool = True
    under_costs: bool = False

    def rounds(self) -> list[list[str]]:
        """The specs of each round."""
        stages = [self._first(), self._for_counts(), self._second()]
        if self.effort != "quick":
            stages += [self._smooth(), self._varied_trees(), self._deep_trees()]
        if self.effort == "thorough":
            stages += [self._more_smooth(), self._more_trees()]
        rounds: list[list[str]] = []
        for stage in stages:
            earlier = [spec for specs in rounds for spec in specs]
            rounds.append([spec for spec in dict.fromkeys(stage) if spec and spec not in earlier])
        if self.under_costs:
            # The threshold that follows from costs is right only for calibrated probabilities.
            flexible = (spec for specs in rounds for spec in specs if ModelSpecs.is_of_trees(spec))
            rounds.append([f"calibrate folds=3 | {spec}" for spec in flexible])
        return [specs for specs in rounds if specs]

    @property
    def _models(self) -> ModelSpecs:
        return ModelSpecs(self.shape, self.has_lightgbm)

    def _first(self) -> Iterator[str]:
        yield self._models.linear()
        is_large = self.shape.rows >= LARGE
        trees = self._models.boosted(48, leaves=31, rate=0.2) if is_large else self._shallow()
        yield from (trees, self._models.with_trend(trees))

    def _for_counts(self) -> Iterator[str]:
        shape, models = self.shape, self._models
        yield models.poisson()
        if shape.rows < MEDIUM:
            trees = models.boosted(400, leaves=6, least=10, columns=0.8)
        else:
            trees = models.boosted(400 if shape.rows < LARGE else 100, leaves=16, columns=0.8)
        yield from (models.for_counts(trees, loss) for loss in ("poisson", "tweedie"))

    def _second(self) -> Iterator[str]:
        shape, models = self.shape, self._models
        if shape.rows < 100 * shape.features and shape.rows < 2 * MEDIUM:
            yield models.on_matrix("lasso")
        if shape.rows < 4 * shape.features and not shape.classes:
            yield models.on_matrix("pls")
        if shape.rows < SMALL:
            flexible = [models.kernel("1.5,4"), models.randomised(400, leaves=8)]
        else:
            flexible = [self._middling() if shape.rows < MEDIUM else self._deep()]
        yield from (*flexible, *map(models.with_trend, flexible))

    def _smooth(self) -> Iterator[str]:
        shape, models = self.shape, self._models
        yield models.spline()
        yield models.on_logs(models.spline())
        if SMALL <= shape.rows < MEDIUM:
            yield models.kernel("1.5")
        if shape.rows < MEDIUM:
            yield models.on_logs(models.kernel("1.5"))

    def _varied_trees(self) -> Iterator[str]:
        shape, models = self.shape, self._models
        if shape.rows < MEDIUM:
            yield models.extra_trees()
        if shape.rows < LARGE:
            yield models.on_logs(self._shallow())
            yield models.on_logs(models.with_trend(self._shallow()))
        if SMALL <= shape.rows < LARGE:
            yield models.randomised(1200, leaves=8)
        if SMALL <= shape.rows < MEDIUM and shape.levels and shape.classes < _MANY_CLASSES:
            yield models.randomised(640, leaves=16, ordered=True)
        if MEDIUM <= shape.rows < LARGE:
            yield self._middling()

    def _deep_trees(self) -> Iterator[str]:
        shape, models = self.shape, self._models
        if SMALL <= shape.rows < LARGE and shape.classes < _MANY_CLASSES:
            yield models.randomised(640, leaves=32)
        if shape.rows >= MEDIUM:
            yield models.on_logs(self._deep())
            yield self._deep(ordered=True)

    def _more_smooth(self) -> Iterator[str]:
        shape, models = self.shape, self._models
        yield models.on_logs(models.linear())
        if shape.rows >= MEDIUM:
            yield models.kernel("1.5")
            yield models.on_logs(models.kernel("1.5"))
        if MEDIUM <= shape.rows < LARGE:
            yield models.extra_trees()

    def _more_trees(self) -> Iterator[str]:
        shape, models = self.shape, self._models
        if shape.rows < MEDIUM:
            yield models.boosted(800, leaves=12, rate=0.03, least=5, columns=0.3, sample=0.7)
            yield models.boosted(800, leaves=16, rate=0.04, least=5, columns=0.6, ordered=True)
        yield models.on_logs(models.randomised(1600, leaves=16 if shape.rows < MEDIUM else 64))
        if shape.rows >= LARGE:
            yield models.randomised(640, leaves=255)

    def _shallow(self) -> str:
        return self._models.boosted(800, leaves=6, least=5, columns=0.8)

    def _middling(self) -> str:
        return self._models.boosted(480, leaves=16, rate=0.05, least=10, columns=0.5)

    def _deep(self, *, ordered: bool = False) -> str:
        size, rate = _DEEP_SIZE_AND_RATE[self.effort]
        is_large = self.shape.rows >= LARGE
        return self._models.boosted(
            size // 2 if is_large else size,
            leaves=128 if ordered or is_large else 64,
            rate=2 * rate if is_large else rate,
            least=20 if self.shape.classes or is_large else 3,
            columns=0.7 if ordered else 0.6,
            ordered=ordered,
        )
