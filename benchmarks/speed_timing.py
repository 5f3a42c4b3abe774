"""Running a study from arrays in memory, and timing it."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tui_eval._core.data.dataset import Dataset, Feature
from tui_eval._core.results.result import Result
from tui_eval._core.scores.row_info import RowInfo
from tui_eval._core.splitting.splits import Split
from tui_eval._core.study.study import Compute, Study
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.plan.planning import make_plan
from tui_eval._engine.run import run
from tui_eval._host.loading import load_plugins

CATALOGUE = load_plugins()
Arrays = tuple[np.ndarray, np.ndarray]


class Row(NamedTuple):
    cells: Sequence[str]
    met: bool | None
    """`None` where there is no target."""
    target: str = ""


def print_table(header: tuple[str, ...], rows: Iterable[Row]) -> int:
    """Prints each row as it comes, in Markdown.

    The rows that miss their target are then named on standard error, and make it return 1.
    """
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|")
    missed = []
    for row in rows:
        print(f"| {' | '.join(row.cells)} |", flush=True)
        if row.met is not None and not row.met:
            missed.append(row)
    for row in missed:
        print("Missed:", " | ".join(filter(None, [*row.cells, row.target])), file=sys.stderr)
    return int(bool(missed))


def plan_for(
    data: Arrays, model: str, evaluator: str, splits: Sequence[Split] | None = None
) -> Plan:
    """Whole-number targets are two classes. The first is positive: scikit-learn gives it ties."""
    x, y = data
    classifies = y.dtype.kind == "i"
    dataset = Dataset(
        x=x,
        y=y,
        features=tuple(Feature(f"x{column}") for column in range(x.shape[1])),
        target="y",
        info=RowInfo(positions=np.arange(len(y))),
        classes=("a", "b") if classifies else (),
        positive=0 if classifies else None,
    )
    study = Study(models=(model,), evaluators=(evaluator,), final="none", diagnostics=("none",))
    return make_plan(dataset, study, CATALOGUE, splits=splits)


def table_for(
    data: Arrays, model: str, evaluator: str, splits: Sequence[Split] | None = None, jobs: int = 1
) -> Result:
    result = run(plan_for(data, model, evaluator, splits), Compute(jobs=jobs))
    if failed := [row for row in result.candidates if row.status != "ok"]:
        raise RuntimeError(f"{failed[0].label} failed: {failed[0].reason}")
    return result


def timed(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    return timed_in_turn(work, clock=clock)[0]


def timed_in_turn(
    *works: Callable[[], object], clock: Callable[[], float] = time.process_time, seconds: float = 2
) -> list[float]:
    """For each, the best of five runs, or of as many as start within `seconds` of its own time.

    They take turns, so that a change in the machine's speed reaches them all.
    """
    times: list[list[float]] = [[] for _ in works]
    for _ in range(5):
        for work, own in zip(works, times, strict=True):
            if sum(own) < seconds:
                start = clock()
                work()
                own.append(clock() - start)
    return [min(own) for own in times]


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.0f} ms" if seconds < 1 else f"{seconds:.{int(seconds < 100)}f} s"
