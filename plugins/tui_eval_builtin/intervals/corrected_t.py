from dataclasses import dataclass

import numpy as np

from tui_eval.api import Bounds, Interval, NotApplicable, Spread, ordinary_unit
from tui_eval_builtin.intervals.quantiles import student_quantile


@dataclass(frozen=True, kw_only=True)
class CorrectedT(Interval):
    """A t interval over splits, widened because they overlap

    The estimate ± t·√((1/J + test rows/training rows)·s²), where s² is the variance of the scores
    of J splits and t is Student's quantile on J − 1. The usual interval over folds lacks the second
    term, and covers too little. Use it with repeated holdouts or folds, for any metric.

    Source: Nadeau and Bengio (2003), Inference for the generalization error.

    French: intervalle de Student corrigé pour le rééchantillonnage.
    """

    def bounds(self, spread: Spread) -> Bounds:
        scores = np.ma.masked_invalid(spread.split_scores())
        splits = scores.count(axis=-1).astype(np.float64)
        if splits.max() < 2:
            raise NotApplicable(
                "corrected-t needs the scores of two splits or more; "
                "add repeats, or choose another interval"
            )
        unit = ordinary_unit(np.abs(scores).max(axis=-1).filled(1))
        variance = (scores / unit[..., np.newaxis]).var(axis=-1, ddof=1).filled(np.nan)
        error = np.sqrt((1 / np.maximum(splits, 1) + spread.test_to_train) * variance) * unit
        margin = student_quantile(spread.confidence, splits - 1) * error
        return spread.scores - margin, spread.scores + margin
