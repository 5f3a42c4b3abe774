from dataclasses import dataclass
from typing import Literal

from tui_eval.api import Estimates, Evidence, option
from tui_eval_builtin.evaluators.bootstrap import (
    BootstrapEvaluator,
    joined_bounds,
    mean_over_samples,
)


@dataclass(frozen=True, kw_only=True)
class Bootstrap632(BootstrapEvaluator):
    """A blend of the out-of-bag error and the training error

    0.632·oob + 0.368·Ê. The first is pessimistic, the second optimistic, and 0.632 is the share
    of the rows that a sample holds. Ê is the training error of the fit on all rows or, with
    apparent=replicate, the mean of err(model b, sample b). Use it on small files, for models that
    do not memorise: where Ê is 0 it is too low, which bootstrap-632plus mends.

    Source: Efron (1983), Estimating the error rate of a prediction rule.

    French: bootstrap .632.
    """

    prose_name = "the .632 bootstrap"
    optimistic = True

    apparent: Literal["full", "replicate"] = option(
        "full", help="Take the training error from the fit on all rows, or from each sample's"
    )

    def estimate(self, evidence: Evidence) -> Estimates:
        out_of_bag = mean_over_samples(evidence.split_scores("held-out"))
        if self.apparent == "full":
            apparent = evidence.training_scores()
        else:
            apparent = mean_over_samples(evidence.split_scores("training"))
        estimate = 0.632 * out_of_bag + 0.368 * apparent
        return Estimates(estimate, joined_bounds(evidence, estimate))
