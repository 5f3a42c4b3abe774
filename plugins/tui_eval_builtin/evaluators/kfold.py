import math
from dataclasses import dataclass

import numpy as np

from tui_eval.api import Description, Ints, KFold, Population, Resampling, Split, SplitsUsed, option
from tui_eval_builtin.evaluators.folds import FoldEvaluator

_ENOUGH_OF_EACH_CLASS = 200
_ENOUGH_GROUPS = 50


@dataclass(frozen=True, kw_only=True)
class CrossValidation(FoldEvaluator):
    """K-fold cross-validation: the usual choice

    Deals the rows into shuffled, stratified folds, and predicts each fold from a fit on the
    others. The metric is computed once on all these predictions pooled, not fold by fold, and
    averaged over repeats. Use it unless rows follow each other in time. Repeats steady the
    estimate on small files, but add no rows, so they do not narrow the interval. It agrees with
    the bootstrap as the rows grow. On a large file, enough saves fits: only the first folds are
    scored, as many as hold that many rows, 200 of each class and 50 groups.

    Source: Stone (1974), Cross-validatory choice and assessment of statistical predictions.

    French: validation croisée à k blocs.
    """

    folds: int = option(10, minimum=2, help="Parts to deal the rows into")
    repeats: int = option(1, minimum=1, help="Times to shuffle and deal afresh")
    enough: int | None = option(None, minimum=1, help="Rows to score; none is all of them")

    def resampling(self) -> Resampling:
        folds = KFold(self.folds, self.repeats)
        return folds if self.enough is None else FirstFolds(folds, self.enough)

    def describe(self, splits: SplitsUsed) -> Description:
        if splits.from_file:
            return Description("cross-validation")
        scored = math.ceil(splits.count / self.repeats)
        folds = min(self.folds, splits.units) if self.enough else scored
        repeated = f", repeated {self.repeats} times" if self.repeats > 1 else ""
        strata = "class" if splits.classes else "quintile of the target"
        as_far = "" if splits.group is None else " as far as the groups allowed"
        details = f"The folds were drawn at random, stratified by {strata}{as_far}."
        if scored < folds:
            details += (
                f" Only {scored} of the {folds} folds {'was' if scored == 1 else 'were'} scored, "
                f"which held {splits.rows_scored:,} observations."
            )
        return Description(f"{folds}-fold cross-validation{repeated}", {}, details)


@dataclass(frozen=True)
class FirstFolds(Resampling):
    """Of each repeat, the fewest folds that hold enough rows, rows of each class, and groups."""

    folds: KFold
    rows: int

    def draw(self, population: Population, rng: np.random.Generator) -> list[Split]:
        kept: list[Split] = []
        tested = np.zeros((self.folds.repeats, len(population)), dtype=bool)
        for split in self.folds.draw(population, rng):
            if not self._is_enough(population, np.flatnonzero(tested[split.repeat])):
                tested[split.repeat, split.held_out(len(population))] = True
                kept.append(split)
        return kept

    def _is_enough(self, population: Population, rows: Ints) -> bool:
        if len(rows) < self.rows or len(np.unique(population.units[rows])) < _ENOUGH_GROUPS:
            return False
        if not population.classes:
            return True
        by_class = np.bincount(population.y[rows], minlength=population.classes)
        return bool(by_class.min() >= _ENOUGH_OF_EACH_CLASS)
