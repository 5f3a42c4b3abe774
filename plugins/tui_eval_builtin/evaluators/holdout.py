from dataclasses import dataclass

from tui_eval.api import Description, Estimates, Evaluator, Evidence, Holdout, SplitsUsed, option


@dataclass(frozen=True, kw_only=True)
class HoldoutValidation(Evaluator):
    """Error on a share of the rows kept aside

    Fits on the other rows and scores these, drawn at random within each class or quantile of the
    target. Repeats are averaged. It costs one fit, but trains on fewer rows and tests on few, so
    it is pessimistic and noisy. Use it on large files; otherwise prefer kfold, or a criterion.
    With --final holdout it is the three-way split into training, validation and test rows.

    Source: Devroye, Györfi and Lugosi (1996), A Probabilistic Theory of Pattern Recognition, 22.

    French: validation (simple), ensemble de validation.
    """

    fraction: float = option(1 / 3, above=0, below=1, help="Share of the rows to keep aside")
    repeats: int = option(1, minimum=1, help="Times to split afresh")

    uses_full_fit = False

    def resampling(self) -> Holdout:
        return Holdout(self.fraction, self.repeats)

    def estimate(self, evidence: Evidence) -> Estimates:
        return Estimates(evidence.held_out_scores(), evidence.bounds())

    def describe(self, splits: SplitsUsed) -> Description:
        return Description("a holdout" if splits.from_file else "a random holdout")
