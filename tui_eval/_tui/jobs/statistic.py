"""The bootstrap of a statistic of the file's columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.study.study import Study
from tui_eval._tui.child.context import ChildContext

_BINS = 25


@dataclass(frozen=True, kw_only=True)
class Bootstrapped:
    columns: Sequence[str]
    value: float
    bias: float
    standard_error: float
    intervals: Mapping[str, Estimate]
    bin_edges: Sequence[float]
    bin_counts: Sequence[int]


def bootstrap(
    context: ChildContext, study: Study, statistic: str, columns: Sequence[str], samples: int
) -> Bootstrapped:
    """The statistic takes as many of the columns as it needs."""
    import numpy as np

    from tui_eval._workflow.statistic import bootstrap_columns

    columns = columns[: context.catalogue.find(statistic, "statistic").cls.columns]
    found = bootstrap_columns(
        context.table(study),
        columns,
        statistic,
        context.catalogue,
        samples=samples,
        seed=study.seed,
        confidence=study.confidence,
    )
    # The edges are given, as NumPy refuses to find its own between near-equal values.
    edges = np.linspace(found.replicates.min(), found.replicates.max(), _BINS + 1)
    return Bootstrapped(
        columns=columns,
        value=found.value,
        bias=found.bias,
        standard_error=found.standard_error,
        intervals=found.intervals,
        bin_edges=edges.tolist(),
        bin_counts=np.histogram(found.replicates, edges)[0].tolist(),
    )
