from dataclasses import dataclass

from tui_eval.api import Description, LeaveOneOut, SplitsUsed
from tui_eval_builtin.evaluators.folds import FoldEvaluator


@dataclass(frozen=True, kw_only=True)
class LeaveOneOutValidation(FoldEvaluator):
    """Leave-one-out: each row predicted from all the others

    Cross-validation with one fold for each row, or each group. It is nearly unbiased and involves
    no chance. Use it on small files, or with linear families, which need not refit. Predictions
    are pooled, so R² and AUC are defined, but AUC comes out too low: leaving a row out tilts the
    fit against its class.

    Source: Lachenbruch and Mickey (1968), Estimation of error rates in discriminant analysis.

    French: validation croisée par exclusion d'une observation (leave-one-out).
    """

    def resampling(self) -> LeaveOneOut:
        return LeaveOneOut()

    def describe(self, splits: SplitsUsed) -> Description:
        unit = "one" if splits.group is None or splits.from_file else "one-group"
        return Description(f"leave-{unit}-out cross-validation")
