"""The report's tables of what was tried: each grid, a blend's members, and what did not finish."""

from collections.abc import Mapping, Sequence

from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.study.options import Value, spell
from tui_eval._core.support.text import counted
from tui_eval._report.grids import rows_by_grid
from tui_eval._report.numbers import percent
from tui_eval._report.text_table import TextTable

MOST_GRIDS_IN_A_SENTENCE = 3
_MOST_VALUES, _MOST_UNFINISHED = 6, 15


def grid_text(rows: Sequence[CandidateResult]) -> str:
    """For example "pca (size = 1, 2), then ridge (alpha = 1)"."""
    steps = [
        _part(step.name, [row.steps[place].params for row in rows])
        for place, step in enumerate(rows[0].steps)
    ]
    return ", then ".join([*steps, _part(rows[0].family, [row.params for row in rows])])


def grids_table(result: Result) -> TextTable | None:
    grids = rows_by_grid(result).values()
    if len(grids) <= MOST_GRIDS_IN_A_SENTENCE or result.is_score_only:
        return None
    statuses = [s for s in ("dropped", "failed") if any(r.status == s for r in result.candidates)]
    rows = [
        [grid_text(own), str(len(own)), *(str(sum(r.status == s for r in own)) for s in statuses)]
        for own in grids
    ]
    return TextTable("The models and options that were tried.", ["model", "tried", *statuses], rows)


def members_table(result: Result) -> TextTable | None:
    if result.winner is None or not result.winner.members:
        return None
    members = sorted(result.winner.members, key=lambda member: -member[1])
    labels, weights = [result.candidates[i].label for i, _ in members], [w for _, w in members]
    return TextTable(
        "The members of the winning blend.",
        ["model", "weight"],
        list(zip(labels, map(percent, weights), strict=True)),
        values=[("model", labels), ("weight", weights)],
    )


def unfinished_table(result: Result) -> TextTable | None:
    """Failures, and then those that lasted longest in the race."""
    rows = [row for row in result.candidates if row.status in ("failed", "dropped")]
    rows.sort(key=lambda row: (row.status != "failed", -row.splits_done))
    if not rows:
        return None
    cut = f"The first {_MOST_UNFINISHED} of {len(rows):,}." if len(rows) > _MOST_UNFINISHED else ""
    return TextTable(
        "Candidates that did not finish.",
        ["model", "why"],
        [[row.label, _why_unfinished(row)] for row in rows[:_MOST_UNFINISHED]],
        names=2,
        footnote=cut,
        values=[
            ("model", [row.label for row in rows]),
            ("status", [row.status for row in rows]),
            ("after_splits", [None if row.reason else row.splits_done for row in rows]),
            ("reason", [row.reason for row in rows]),
        ],
    )


def _why_unfinished(row: CandidateResult) -> str:
    if row.status == "failed":
        return f"failed: {row.reason}"
    return f"dropped after {counted(row.splits_done, 'split')}"


def _part(name: str, settings: Sequence[Mapping[str, Value]]) -> str:
    options = dict.fromkeys(key for params in settings for key in params)
    tried = {key: list(dict.fromkeys(p[key] for p in settings if key in p)) for key in options}
    axes = [_axis(key, values) for key, values in tried.items() if values != [None]]
    return f"{name} ({'; '.join(axes)})" if axes else name


def _axis(option: str, values: Sequence[Value]) -> str:
    numbers = [value for value in values if isinstance(value, int | float)]
    if len(values) > _MOST_VALUES and len(numbers) == len(values):
        lowest, highest = spell(min(numbers), 4), spell(max(numbers), 4)
        return f"{len(values)} values of {option} from {lowest} to {highest}"
    return f"{option} = {', '.join(spell(value, 4) for value in values)}"
