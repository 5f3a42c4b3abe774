from dataclasses import dataclass

import numpy as np

from tui_eval.api import Estimates, Evaluator, Evidence, KFold, NotApplicable

_REPEATS = 5


@dataclass(frozen=True, kw_only=True)
class FiveByTwo(Evaluator):
    """Five repeats of two-fold cross-validation

    The mean of the ten scores, ± t·√(Σsᵢ²/5). sᵢ² is the variance of repeat i's two scores, and t
    is Student's quantile on 5 degrees of freedom. The two training parts of a repeat share no row,
    so their scores are nearly independent. Dietterich tests one difference between two models
    with this variance; put around the mean of one model's ten scores, it errs on the wide side.
    Each fit sees half of the rows, so the estimate is pessimistic on small files.

    Source: Dietterich (1998), Approximate statistical tests for comparing supervised
    classification learning algorithms.

    French: validation croisée 5×2.
    """

    def resampling(self) -> KFold:
        return KFold(folds=2, repeats=_REPEATS)

    def estimate(self, evidence: Evidence) -> Estimates:
        from scipy.special import stdtrit

        scores = evidence.split_scores()
        mean = scores.mean(axis=-1)
        if not evidence.complete:
            return Estimates(mean)
        if scores.shape[-1] != 2 * _REPEATS:
            raise NotApplicable("it needs ten splits, in five pairs; the splits file has others")
        variances = scores.reshape(-1, _REPEATS, 2).var(axis=-1, ddof=1)
        margin = stdtrit(_REPEATS, (1 + evidence.confidence) / 2) * np.sqrt(variances.mean(axis=-1))
        return Estimates(mean, (mean - margin, mean + margin))
