"""Facts that cost a Hessian each, worked out only when they are asked for.

Behind a step, a family's grid is fitted on every training part, and its facts are read on none.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from tui_eval.api import Facts


class FactsByCandidate(Protocol):
    def __getitem__(self, candidate: int, /) -> Facts: ...


def deferred(facts: Callable[[int], Facts], count: int) -> FactsByCandidate:
    """Each candidate's facts, computed when first read.

    `facts` keeps the training rows alive. A single model may be kept for long, as in an ensemble,
    so its facts are computed at once.
    """
    return [facts(0)] if count == 1 else _Deferred(facts, count)


@dataclass(frozen=True, eq=False)
class _Deferred:
    facts: Callable[[int], Facts]
    count: int

    def __getitem__(self, candidate: int) -> Facts:
        return self.facts(candidate)

    def __reduce__(self) -> tuple[type, tuple[list[Facts]]]:
        return list, ([self.facts(candidate) for candidate in range(self.count)],)
