from dataclasses import dataclass

from tui_eval.api import Estimates, Evidence
from tui_eval_builtin.evaluators.bootstrap import (
    BootstrapEvaluator,
    joined_bounds,
    mean_over_samples,
)


@dataclass(frozen=True, kw_only=True)
class OptimismBootstrap(BootstrapEvaluator):
    """Training error plus the bootstrap's measure of its optimism

    Ê + the mean over samples b of [err(model b, all rows) − err(model b, sample b)], where Ê is
    the training error. Use it for smooth models with few parameters, such as linear and logistic
    regression. It stays far too low for models that memorise, such as 1-NN and full trees.

    Source: Efron (1983), Estimating the error rate of a prediction rule.

    French: bootstrap avec correction du biais (de l'optimisme).
    """

    prose_name = "the optimism-corrected bootstrap"
    optimistic = True

    def estimate(self, evidence: Evidence) -> Estimates:
        optimism = evidence.split_scores("all") - evidence.split_scores("training")
        corrected = evidence.training_scores() + mean_over_samples(optimism)
        estimate = corrected.clip(*evidence.metric.limits(evidence.classes))
        return Estimates(estimate, joined_bounds(evidence, estimate))
