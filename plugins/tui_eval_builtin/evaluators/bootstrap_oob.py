from dataclasses import dataclass

from tui_eval.api import Estimates, Evidence, NotApplicable
from tui_eval_builtin.evaluators.bootstrap import (
    BootstrapEvaluator,
    joined_bounds,
    mean_over_samples,
)
from tui_eval_builtin.evaluators.bootstrap_632plus import estimate_632plus


@dataclass(frozen=True, kw_only=True)
class OutOfBagBootstrap(BootstrapEvaluator):
    """Each bootstrap fit scored on the rows that it did not see

    The mean over samples b of err(model b, rows not in b), skipping samples that leave no row
    out. Use it as a steady estimate that memorising cannot fool. Each fit sees about 63% of the
    rows, so it is pessimistic, and its interval reaches down to that of .632+. It agrees with
    cross-validation as the rows grow.

    Source: Efron (1983), Estimating the error rate of a prediction rule.

    French: bootstrap « hors du sac », leave-one-out bootstrap.
    """

    prose_name = "the out-of-bag bootstrap"

    def estimate(self, evidence: Evidence) -> Estimates:
        estimate = mean_over_samples(evidence.split_scores("held-out"))
        try:
            less_pessimistic = estimate_632plus(evidence)
        except NotApplicable:
            less_pessimistic = estimate
        return Estimates(estimate, joined_bounds(evidence, estimate, less_pessimistic))
