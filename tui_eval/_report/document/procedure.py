"""What a report says of a run that its result does not hold."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tui_eval._core.kinds.evaluator import Description, SplitsUsed
from tui_eval._core.splitting.splits import Resampling
from tui_eval._core.study.options import Value


@dataclass(frozen=True)
class Method:
    name: str
    params: Mapping[str, Value]
    source: str = ""
    """The publication that its documentation names."""
    description: str = ""
    """What its `describe()` returns."""


@dataclass(frozen=True, kw_only=True)
class Procedure:
    selector: Method
    """The evaluator or criterion whose scores chose the winner."""
    describe_evaluator: Callable[[SplitsUsed], Description]
    """The selector's words, where it is an evaluator."""
    resampling: Resampling | None
    """The selector's resampling, if it has one."""
    metrics: Mapping[str, Method]
    rule: Method
    interval: Method
    interval_uses_inflation: bool
    final: Method
    group: str | None
    time: str | None
    sensitivity: float | None
    versions: Mapping[str, str]
    units: int
    """The groups, or else the rows, that the selection had."""
    for_next_period: bool = False
    """Intervals were widened to hold the score of the next period."""
    given_splits: bool = False
    """A file gave the splits of the evaluator that selects."""
    test_rows: int | None = None
    steps: tuple[Method, ...] = ()
    """Each step that some candidate has, once for each way in which it describes itself."""
    search: Method | None = None
    """The search, if it is one that may drop candidates."""
    combiner: Method | None = None
    effort: str | None = None
    """The effort, where the models were the default ones."""
    was_cut_short: bool = False
    """The time limit ended the search."""
    costs: tuple[float, float] | None = None
    """The costs of a miss and of a false alarm."""
    uses_codes: bool = False
    """Some candidate takes categories as codes, or gaps as they are."""
    non_negative: bool = False
    """Predictions below 0 were raised to 0."""
    picked_by_hand: bool = False
