"""Everything that decides a result, as the user spelled it. Imports nothing heavy."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Task: TypeAlias = Literal["regression", "classification"]


@dataclass(frozen=True, kw_only=True)
class Study:
    """A study's options. Each field is the command-line option of the same name.

    Options that repeat are plural here (`models` holds each `--model`). `None` and `()` stand
    for the default.
    """

    data: str | None = None

    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header_row: int | None = None
    missing: tuple[str, ...] = ()

    target: str | None = None
    features: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    task: Task | None = None
    positive: str | None = None
    group: str | None = None
    time: str | None = None

    models: tuple[str, ...] = ()
    evaluators: tuple[str, ...] = ()
    criteria: tuple[str, ...] = ()
    metrics: tuple[str, ...] = ()
    select_by: str | None = None
    rule: str | None = None
    interval: str | None = None
    final: str | None = None
    threshold: str | None = None
    test: str | None = None
    splits: str | None = None
    seed: int = 0
    confidence: float = 0.95
    fit_timeout: float | None = None


@dataclass(frozen=True, kw_only=True)
class Compute:
    """Where the work runs. It never changes a result."""

    jobs: int | None = None
    """Local workers. `None` is all cores, once the work repays starting them."""
    cluster: str | None = None
    debug: bool = False
    """Print the traceback of each plugin that fails."""
