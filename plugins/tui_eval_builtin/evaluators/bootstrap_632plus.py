from dataclasses import dataclass

import numpy as np

from tui_eval.api import Estimates, Evidence, Floats, NotApplicable
from tui_eval_builtin.evaluators.bootstrap import BootstrapEvaluator, joined_bounds


@dataclass(frozen=True, kw_only=True)
class Bootstrap632Plus(BootstrapEvaluator):
    """The .632 bootstrap, corrected for models that overfit

    0.368·Ê + 0.632·E₁ + (E₁′ − Ê)·0.368·0.632·R/(1 − 0.368·R). Ê is the training error, E₁ the
    mean of each row's mean out-of-bag loss, and γ the error if predictions were paired with rows
    at random. E₁′ = min(E₁, γ), and R = (E₁′ − Ê)/(γ − Ê) is how much the model overfits, from 0
    to 1. It is the bootstrap to prefer, above all on small files. It needs a loss for each row,
    which AUC, R² and F1 lack.

    Source: Efron and Tibshirani (1997), Improvements on cross-validation: the .632+ bootstrap
    method.

    French: bootstrap .632+.
    """

    prose_name = "the .632+ bootstrap"

    def estimate(self, evidence: Evidence) -> Estimates:
        estimate = estimate_632plus(evidence)
        return Estimates(estimate, joined_bounds(evidence, estimate))


def estimate_632plus(evidence: Evidence) -> Floats:
    metric = evidence.metric
    if not metric.has_losses(evidence.classes):
        raise NotApplicable(
            ".632+ needs a loss for each row, and this metric has none; use bootstrap-oob or kfold"
        )
    apparent = metric.to_loss(evidence.training_scores())  # Ê
    out_of_bag = metric.to_loss(evidence.held_out_scores())  # E₁
    no_information = evidence.no_information_losses()  # γ

    capped = np.minimum(out_of_bag, no_information)  # E₁′
    overfitting = np.divide(  # R
        capped - apparent,
        no_information - apparent,
        out=np.zeros_like(apparent),
        where=(out_of_bag > apparent) & (no_information > apparent),
    )
    plain = 0.368 * apparent + 0.632 * out_of_bag
    correction = (capped - apparent) * 0.368 * 0.632 * overfitting / (1 - 0.368 * overfitting)
    return metric.from_loss(plain + correction)
