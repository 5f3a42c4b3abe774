from dataclasses import dataclass

from tui_eval.api import Estimates, Evidence
from tui_eval_builtin.evaluators.bootstrap import (
    BootstrapEvaluator,
    joined_bounds,
    mean_over_samples,
)


@dataclass(frozen=True, kw_only=True)
class DirectBootstrap(BootstrapEvaluator):
    """Each bootstrap fit scored on all rows: optimistic

    The mean over samples b of err(model b, all rows). About 63% of those rows were in the sample,
    so the estimate is too low, and far too low for models that memorise. Use it to see why the
    other bootstraps exist; prefer bootstrap-632plus.

    Source: Efron and Tibshirani (1993), An Introduction to the Bootstrap, 17.6.

    French: bootstrap naïf, estimation directe.
    """

    prose_name = "the simple bootstrap"
    optimistic = True

    def estimate(self, evidence: Evidence) -> Estimates:
        estimate = mean_over_samples(evidence.split_scores("all"))
        return Estimates(estimate, joined_bounds(evidence, estimate))
