"""A plan together with its question, of which the engine knows nothing."""

from dataclasses import dataclass, fields
from typing import Self

from tui_eval._engine.plan.plan import Plan
from tui_eval._questions.question import PLAIN, Question


@dataclass(frozen=True, eq=False, kw_only=True)
class PosedPlan(Plan):
    """The engine varies a plan with `replace`, which keeps the question."""

    question: Question

    @classmethod
    def of(cls, plan: Plan, question: Question) -> Self:
        return cls(**{f.name: getattr(plan, f.name) for f in fields(Plan)}, question=question)


def question_in(plan: Plan) -> Question:
    """A plan that was made straight from a dataset asks the plain question."""
    return plan.question if isinstance(plan, PosedPlan) else PLAIN
