from dataclasses import dataclass

from tui_eval.api import Criterion, CriterionContext, FitSummary, NotApplicable, vc_margin

_VACUOUS = (
    "The VC bound promises nothing for some candidates: it needs far more rows than their VC "
    "dimension. Estimate the error with an evaluator such as kfold."
)


@dataclass(frozen=True, kw_only=True)
class VapnikChervonenkis(Criterion):
    """The VC bound: a worst-case ceiling on the error rate

    Ê + √((8/N)(d·ln(2eN/d) + ln(4/η))), for two classes, training error Ê, N rows and confidence
    1 − η. The VC dimension d is the most points that the family can label in every way: features
    + 1 for a linear classifier.

    The growth function counts the labellings that a family can make of N points. Lines in the
    plane make N² − N + 2: all 8 of three points, but 14 of the 16 of four, and so not XOR. By
    Sauer's lemma it is at most (eN/d)^d for N ≥ d, which is where the margin comes from.

    It holds for any data, so it is very loose: with d = 3 and N = 40 the margin is 1.86. Use it
    to understand capacity, or on very many rows.

    Source: Vapnik and Chervonenkis (1971), On the uniform convergence of relative frequencies of
    events to their probabilities.

    French: borne de Vapnik-Chervonenkis, risque garanti.
    """

    def score(self, fit: FitSummary, context: CriterionContext) -> float:
        if fit.classes != 2:
            raise NotApplicable("the VC bound is for a target with two classes")
        if fit.vc_dimension is None:
            raise NotApplicable("this family has no known VC dimension; use an evaluator")
        if fit.vc_dimension >= fit.rows:
            context.warn("vacuous-bound", _VACUOUS)
            raise NotApplicable("there is no bound unless the rows outnumber the VC dimension")
        bound = fit.training_error + vc_margin(fit.rows, fit.vc_dimension, context.confidence)
        if bound >= 1:
            context.warn("vacuous-bound", _VACUOUS)
        return bound

    def describe(self) -> str:
        return "the Vapnik-Chervonenkis bound"
