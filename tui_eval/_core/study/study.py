"""Everything that decides a result, as the user spelled it. Imports nothing heavy."""

# `declare` returns a `dataclasses.field`.
# ruff: noqa: RUF009

from dataclasses import dataclass
from typing import Literal, TypeAlias

from tui_eval._core.study.reading_rules import RULES, ReadingRules
from tui_eval._core.study.study_option import Group, declare, declared_options

Task: TypeAlias = Literal["regression", "classification"]
_TASKS = {"regression": "Predict a number", "classification": "Predict one of a few classes"}
_EFFORTS = {
    "quick": "A linear model and a few boosted ones",
    "standard": "Smooth models and more kinds of trees too",
    "thorough": "More models still, longer boosting, and more rows scored",
}
_SCORE = ("score",)


@dataclass(frozen=True, kw_only=True)
class Study:
    """A study's options, each declared here alone: see `declare`.

    Options that repeat are plural here (`models` holds each `--model`). `None` and `()` stand
    for the default.
    """

    data: str | None = None

    sheet: str | None = declare(None, Group.READING, "NAME", "The sheet of a workbook.", "detected")
    separator: str | None = declare(
        None, Group.READING, "CHAR", "What separates columns, such as ; or tab.", "detected"
    )
    decimal: str | None = declare(
        None, Group.READING, "MARK", 'The decimal mark, "." or ",".', "detected"
    )
    date_order: str | None = declare(
        None,
        Group.READING,
        "ORDER",
        "Settles dates that could be read two ways: dmy, mdy or ymd.",
        "detected",
        choices={"dmy": "31/01/2024", "mdy": "01/31/2024", "ymd": "24/01/31"},
    )
    encoding: str | None = declare(
        None, Group.READING, "NAME", "Such as utf-8, utf-16 or cp1252.", "detected"
    )
    header_row: int | None = declare(
        None, Group.READING, "N", "The line of the names, or 0 for none.", "detected"
    )
    missing: tuple[str, ...] = declare(
        (), Group.READING, "TEXT", "Another spelling of a missing value.", "empty, NA, ?"
    )
    read_without: tuple[str, ...] = declare(
        (), Group.READING, "RULE", "Turns off a rule of reading, such as extra-rows.", choices=RULES
    )

    target: str | None = declare(None, Group.COLUMNS, "COL", "The column to predict.", also=_SCORE)
    horizon: int | None = declare(
        None, Group.COLUMNS, "H", "Forecast the target 1 to H steps ahead, for every series."
    )
    features: tuple[str, ...] = declare(
        (), Group.COLUMNS, "A,B", "Columns to use, even identifiers and constants.", "all usable"
    )
    drop: tuple[str, ...] = declare((), Group.COLUMNS, "A,B", "Columns to leave out.")
    categorical: tuple[str, ...] = declare(
        (), Group.COLUMNS, "A,B", "Columns of codes, whose labels are kept as typed."
    )
    numeric: tuple[str, ...] = declare(
        (), Group.COLUMNS, "A,B", "Columns that are quantities, though they look like codes."
    )
    text: tuple[str, ...] = declare(
        (), Group.COLUMNS, "A,B", "Columns of free text, whose words are read.", "detected"
    )
    task: Task | None = declare(
        None, Group.COLUMNS, "TASK", "What the target is.", "inferred", choices=_TASKS, also=_SCORE
    )
    positive: str | None = declare(
        None,
        Group.COLUMNS,
        "CLASS",
        "The class that sensitivity and a threshold are about.",
        "the rarer of two",
        also=_SCORE,
    )
    group: str | None = declare(
        None,
        Group.COLUMNS,
        "COL",
        "Rows of one group never straddle a split.",
        "found",
        also=_SCORE,
    )
    time: str | None = declare(
        None,
        Group.COLUMNS,
        "COL",
        "When each row was recorded. Models are then tested on later times.",
        "detected",
        also=_SCORE,
    )
    weight: str | None = declare(
        None,
        Group.COLUMNS,
        "COL",
        "How much each row counts, in fits and in scores, as a survey's weights say.",
        "all alike",
        also=_SCORE,
    )
    exposure: str | None = declare(
        None,
        Group.COLUMNS,
        "COL",
        "The target is a count over this much time or size, such as years insured.",
        also=_SCORE,
    )
    event: str | None = declare(
        None,
        Group.COLUMNS,
        "COL[=VALUE]",
        "The target is how long each row was followed, and 1 or VALUE here marks the event.",
        also=_SCORE,
    )
    within: float | None = declare(
        None, Group.COLUMNS, "T", "Predict the risk of the event by this time.", also=_SCORE
    )
    competing: tuple[str, ...] = declare(
        (),
        Group.COLUMNS,
        "VALUE",
        "The code of another event that rules the event out, such as death from another cause.",
        also=_SCORE,
    )
    independent: bool = declare(
        False,
        Group.COLUMNS,
        "",
        "The rows are independent: look for no groups, time or copies.",
        also=_SCORE,
    )
    found: tuple[str, ...] = declare(
        (),
        Group.COLUMNS,
        "WHAT",
        "What an earlier run found, as its study records it: group=COL, time=COL or copies.",
        also=_SCORE,
    )
    predictions: tuple[str, ...] = declare(
        (),
        Group.COLUMNS,
        "COL",
        "An existing score or forecast to compare. It is no feature.",
        flag="--prediction",
        also=_SCORE,
    )
    score_only: bool = declare(
        False, Group.COLUMNS, "", "Fit nothing, and judge the --prediction columns, as score does."
    )
    naive: tuple[int, ...] = declare(
        (),
        Group.EVALUATION,
        "LAG",
        "Compare with the target so many distinct times earlier.",
        "past the gap of time-ordered",
        also=_SCORE,
    )
    series: tuple[str, ...] = declare(
        (),
        Group.COLUMNS,
        "A,B",
        "The columns that say which series a row is in, such as its shop and its product.",
        also=_SCORE,
    )
    known: tuple[str, ...] = declare(
        (),
        Group.COLUMNS,
        "A,B",
        "In a forecast, the columns whose future values are known, such as a planned price.",
    )
    by: tuple[str, ...] = declare(
        (), Group.COLUMNS, "COL", "Score the winner on each level of this column.", also=_SCORE
    )

    models: tuple[str, ...] = declare(
        (),
        Group.MODELS,
        "SPEC",
        "A family and its grid: 'knn k=1..30'.",
        flag="--model",
        kinds=("family", "ensemble", "combiner"),
    )
    effort: str | None = declare(
        None,
        Group.MODELS,
        "LEVEL",
        "How hard a run with no --model tries: quick, standard or thorough.",
        "standard",
        choices=_EFFORTS,
    )
    time_limit: float | None = declare(
        None,
        Group.MODELS,
        "SECONDS",
        "A run with no --model keeps the rounds of its search that end within this time.",
        "no limit",
    )
    search: str | None = declare(
        None,
        Group.MODELS,
        "SPEC",
        "grid fits every candidate on every split; race drops those clearly behind.",
        "grid with --model, else race",
        kinds=("search",),
    )
    rounds: tuple[int, ...] = declare(
        (),
        Group.MODELS,
        "N",
        "How many of the models, in their order, enter the race in its next round.",
        "all at once",
        flag="--round",
    )
    non_negative: bool = declare(
        False,
        Group.MODELS,
        "",
        "Predict nothing below 0 if no target is, as a run with no --model does.",
    )
    evaluators: tuple[str, ...] = declare(
        (),
        Group.EVALUATION,
        "SPEC",
        "Estimates each candidate's error on new rows, such as loo or 'kfold folds=5'.",
        "kfold",
        flag="--evaluator",
        kinds=("evaluator",),
    )
    criteria: tuple[str, ...] = declare(
        (),
        Group.EVALUATION,
        "SPEC",
        "Ranks candidates from one fit on all rows, such as bic or cp.",
        flag="--criterion",
        kinds=("criterion",),
    )
    metrics: tuple[str, ...] = declare(
        (),
        Group.EVALUATION,
        "NAME",
        "How predictions are scored. The first one selects.",
        "mse; for classes log-loss, or error with --model",
        flag="--metric",
        kinds=("metric",),
        also=_SCORE,
    )
    select_by: str | None = declare(
        None,
        Group.EVALUATION,
        "NAME",
        "The evaluator or criterion that picks the winner.",
        "the first evaluator",
    )
    rule: str | None = declare(
        None,
        Group.EVALUATION,
        "NAME",
        "How the winner follows from the scores: best, one-se or first.",
        "best",
        kinds=("rule",),
    )
    interval: str | None = declare(
        None,
        Group.EVALUATION,
        "SPEC",
        "Overrules the interval that suits the metric.",
        kinds=("interval",),
        also=_SCORE,
    )
    final: str | None = declare(
        None,
        Group.EVALUATION,
        "SPEC",
        "How the winner's error is estimated, as the score that picked it flatters it: "
        "bias-corrected, nested, holdout or none.",
        kinds=("final",),
    )
    threshold: str | None = declare(
        None,
        Group.EVALUATION,
        "P",
        "The probability from which a row is called positive, or sensitivity=0.9 to tune it.",
        "0.5",
        also=_SCORE,
    )
    cost: str | None = declare(
        None,
        Group.EVALUATION,
        "COSTS",
        "What each mistake costs, as in miss=10,false-alarm=1. It sets the threshold, and selects.",
        also=_SCORE,
    )
    test: str | None = declare(
        None,
        Group.EVALUATION,
        "FILE",
        "A test file. It never selects, and gives the final estimate.",
    )
    splits: str | None = declare(
        None, Group.EVALUATION, "FILE", "A JSON file of splits, in place of drawn ones."
    )
    seed: int = declare(
        0, Group.EVALUATION, "N", "Seeds all that is random.", "0", also=("score", "bootstrap")
    )
    confidence: float = declare(
        0.95, Group.EVALUATION, "C", "Of every interval.", "0.95", also=("score", "bootstrap")
    )
    fit_timeout: float | None = declare(
        None, Group.EVALUATION, "SECONDS", "A slower fit fails its candidate."
    )
    picked_by_hand: bool = declare(
        False,
        Group.EVALUATION,
        "",
        "The model was picked after a comparison on these rows. The report says so.",
    )

    diagnostics: tuple[str, ...] = declare(
        (),
        Group.DIAGNOSTICS,
        "SPEC",
        "A diagnostic to add and print in full, such as importance. none drops the defaults.",
        "those that need no new fit",
        flag="--diagnostic",
        kinds=("diagnostic",),
        also=_SCORE,
    )

    @property
    def reading_rules(self) -> ReadingRules:
        return ReadingRules.without(self.read_without)


OPTIONS = declared_options(Study)


@dataclass(frozen=True, kw_only=True)
class Compute:
    """Where the work runs. It never changes a result."""

    jobs: int | None = None
    """Local workers. `None` is all cores, once the work repays starting them."""
    cluster: str | None = None
    debug: bool = False
    """Print the traceback of each plugin that fails."""
