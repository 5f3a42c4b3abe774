from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tui_eval.api import (
    Bools,
    Ensemble,
    FittedModel,
    Floats,
    Model,
    Rows,
    Traits,
    fit_model,
    option,
)


@dataclass(frozen=True, kw_only=True)
class RandomSubspaces(Ensemble):
    """One family fitted on random subsets of the features, then averaged

    Each member sees every row, but only a share of the features. The prediction is the mean of the
    members' predictions or probabilities, or else their share of the votes. Use it when features
    are many and redundant. Unlike bagging, it also helps a stable base such as knn.

    Source: Ho (1998), The random subspace method for constructing decision forests.

    French: méthode des sous-espaces aléatoires.
    """

    default_base = "tree"

    size: int = option(20, minimum=1, grid="10,30", simpler="lower", help="Members")
    share: float = option(0.5, above=0, maximum=1, help="Share of the features for each member")

    def traits(self) -> Traits:
        base = self.base.traits()
        output = base.output
        return replace(
            base, output="probabilities" if output == "labels" else output, likelihood=False
        )

    def fit(self, rows: Rows) -> Model:
        rng = np.random.default_rng(rows.seed)
        features = np.unique(rows.columns.feature)
        count = max(1, round(self.share * len(features)))
        members = []
        for _ in range(self.size):
            # The levels of a category go together.
            seen = np.isin(rows.columns.feature, rng.choice(features, count, replace=False))
            part = replace(rows.take_columns(seen), seed=int(rng.integers(2**31)))
            members.append((seen, fit_model(self.base, part)))
        return _Mean(members)


@dataclass(frozen=True, eq=False)
class _Mean(Model):
    members: Sequence[tuple[Bools, FittedModel]]

    def predict(self, x: Floats) -> Floats:
        total = sum(model.predict(x[:, seen]) for seen, model in self.members)
        return np.asarray(total / len(self.members))
