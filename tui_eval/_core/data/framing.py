"""What a question, such as a forecast, tells the engine and the fronts about its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True, eq=False, kw_only=True)
class Framing:
    """Each part that is left empty keeps the usual default. A study's own options come first."""

    sentence: str = ""
    """What is predicted, and from how much data. It opens every account of the run."""
    file_rows: int | None = None
    """How many of the file's rows are used, where the dataset's rows are not those."""
    roles: Mapping[str, str] = field(default_factory=dict)
    """By name, what the columns are that it uses in other ways than as features."""
    metrics: tuple[str, ...] = ()
    """Built-in specs, as are those below."""
    evaluator: str = ""
    rounds: Mapping[str, Sequence[Sequence[str]]] = field(default_factory=dict)
    """For each effort, the default run's models, round by round."""
    preferred: str = ""
    """A combiner that leads the default run, and wins unless it is well behind."""
    has_usual_diagnostics: bool = True
    """Otherwise they run only when named."""
    is_count: bool = False
    """The default run tries its models for counts, whatever the target's values look like."""
    equation_note: str = ""
    """How a model's own prediction becomes the answer, for one who predicts by hand."""
    baseline: str = ""
    """What the mean of the target, as models learn it, amounts to: "the mean rate", say."""
