"""Saying whom a plan's final estimate is for, why, and how to ask about others."""

from collections.abc import Iterator
from dataclasses import replace
from shlex import quote

import numpy as np

from tui_eval._core.results.applies_to import AppliesTo
from tui_eval._core.study.found import Found
from tui_eval._core.support.text import counted
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.resampling.period import period_of


def applies_to(plan: Plan) -> AppliesTo:
    study, found = plan.study, Found.of(plan.study.found)
    if (period := period_of(plan)) is not None:
        is_found = study.time is not None and study.time == found.time
        whom = AppliesTo(kind="times", column=study.time, found=is_found, period=period)
        why = _why_times(plan)
    elif study.group is not None:
        whom = AppliesTo(kind="groups", column=study.group, found=study.group == found.group)
        why = _why_groups(plan)
    else:
        whom, why = AppliesTo(), _why_rows(plan, found)
    others = "; ".join(_others(plan, whom, found))
    return replace(whom, reason=f"{why} For {others}." if others else why)


def _why_times(plan: Plan) -> str:
    study = plan.study
    if study.time is None:
        return "The rows were taken in the file's order, and models learnt from earlier ones only."
    why = f'The rows follow "{study.time}"'
    if study.series and plan.dataset.history:
        why += f" in {len(np.unique(plan.dataset.history.series)):,} series"
    if study.score_only:
        return f"{why}, so the interval allows for change from one period to the next."
    of_groups = f', and never from the same "{study.group}"' if study.group else ""
    return f"{why}, so models learnt from earlier ones only{of_groups}."


def _why_groups(plan: Plan) -> str:
    assert plan.dataset.info.groups is not None
    sizes = np.unique_counts(plan.dataset.info.groups).counts
    fewest, most = int(sizes.min()), int(sizes.max())
    rows = counted(most, "row") if fewest == most else f"{fewest:,} to {most:,} rows"
    fate = "counted as one in the interval" if plan.study.score_only else "were kept together"
    return f'Each "{plan.study.group}" has {rows}, so its rows {fate}.'


def _why_rows(plan: Plan, found: Found) -> str:
    groups = plan.dataset.info.groups
    if plan.split_columns and plan.test is None and plan.given_splits is None:
        columns = " and ".join(f'"{name}"' for name in plan.split_columns)
        return f"They are rows like those that {plan.select_by} holds out, by {columns}."
    if found.copies and groups is not None:
        copies = counted(len(groups) - len(np.unique(groups)), "row repeats", "rows repeat")
        return f"{copies} another, so copies were kept on one side of each split."
    if plan.given_splits is not None:
        return "They are rows like those that the splits file holds out."
    if plan.test is not None and (shared := found.group or found.time):
        return (
            f'The test file shares its "{shared}" with the data, so they are more rows like these.'
        )
    return "The rows were taken as independent."


def _others(plan: Plan, whom: AppliesTo, found: Found) -> Iterator[str]:
    """Each kind of new rows that the table could speak of too, with the option that asks for it."""
    study = plan.study
    if plan.test is not None or plan.given_splits is not None or plan.split_columns:
        return
    time, group = study.time or found.time, study.group or found.group
    offers = []
    # Where both were named and the time went unused, `time-ignored` says what to do.
    if time and whom.kind != "times" and not (study.time and study.group and not whom.found):
        # An evaluator that shuffles would overrule the time.
        in_order = " and no --evaluator" if whom.kind == "rows" else ""
        offers.append(
            ("later times", f"--time {quote(time)}{'' if study.score_only else in_order}")
        )
    if group and whom.kind != "groups" and not study.group:
        offers.append((f'a new "{group}"', f"--group {quote(group)}"))
    if whom.found or found.copies:
        offers.append(("more rows like these", "--independent"))
    if whom.kind == "rows" and not offers:
        offers = [("new subjects", "--group COL"), ("later times", "--time COL")]
    for place, (others, option) in enumerate(offers):
        yield f"for {others}, {option}" if place else f"{others}, pass {option}"
