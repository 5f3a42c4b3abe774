"""Warnings about options that do not go together as the user may think."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.splitting.resamplings import Periods
from tui_eval._core.support.notice import Notice
from tui_eval._core.support.text import first_and_rest
from tui_eval._engine.plan.plan import Plan
from tui_eval._engine.plan.threshold import Threshold

_FEWEST_COPIES = 3
_HARMLESS_SHARE = 0.01


def option_warnings(plan: Plan) -> Iterator[Notice]:
    yield from _picked_by_hand(plan)
    if not plan.study.score_only:
        yield from _time_ignored(plan)
        yield from _groups_overlap_in_time(plan)
        yield from _test_rows_not_later(plan)
    yield from _test_rows_in_data(plan)
    yield from _samples_as_folds(plan)
    yield from _threshold_ignored(plan)


def _picked_by_hand(plan: Plan) -> Iterator[Notice]:
    if plan.study.picked_by_hand:
        yield Notice(
            "picked-by-hand",
            "The model was picked by hand after a comparison on these data. The final estimate "
            "does not allow for that, and may be too good. Say so, or test it on unseen rows.",
        )


def _time_ignored(plan: Plan) -> Iterator[Notice]:
    if plan.dataset.info.times is None or plan.keeps_order:
        return
    remedy = "For later times, select by time-ordered."
    if plan.dataset.info.groups is not None:
        remedy = (
            "The estimate is for new groups over the same times. For later times of the same "
            "groups, pass --series in place of --group, and select by time-ordered."
        )
    yield Notice(
        "time-ignored",
        f"The rows have a time, but {plan.select_by} shuffles them and so trains on the "
        f"future. {remedy}",
    )


def _groups_overlap_in_time(plan: Plan) -> Iterator[Notice]:
    groups, times = plan.dataset.info.groups, plan.dataset.info.times
    # Given the times, periods train only on what an earlier group had done by then.
    if groups is None or not any(
        each.ordered and (times is None or not isinstance(each, Periods))
        for each in plan.resamplings.values()
    ):
        return
    in_time = groups if times is None else groups[times.argsort(kind="stable")]
    if np.count_nonzero(np.diff(in_time)) >= len(np.unique(groups)):
        yield Notice(
            "time-ignored",
            "Groups overlap in time, so keeping them whole trains on some of the future. To "
            "forecast the same groups, drop --group; to predict new ones, use shuffled folds.",
        )


def _test_rows_not_later(plan: Plan) -> Iterator[Notice]:
    times, test = plan.dataset.info.times, plan.test
    if times is None or test is None or test.info.times is None or not plan.keeps_order:
        return
    if early := np.count_nonzero(test.info.times <= times.max()):
        yield Notice(
            "time-ignored",
            f"{early:,} of the {len(test):,} test rows are not after the data's last time, so the "
            "final estimate is not that of a forecast, and may be too good. Test on later rows.",
        )


def _test_rows_in_data(plan: Plan) -> Iterator[Notice]:
    if plan.test is None:
        return
    known = Counter(_row_hashes(plan.dataset))
    copies = sum(row in known for row in _row_hashes(plan.test))
    # Columns with few values give equal rows by chance. Copies within the data show how often.
    by_chance = sum(count for count in known.values() if count > 1) / len(plan.dataset)
    if copies >= _FEWEST_COPIES + (2 * by_chance + _HARMLESS_SHARE) * len(plan.test):
        yield Notice(
            "leakage",
            f"{copies:,} of the {len(plan.test):,} test rows are in the data too, with the same "
            "features and target, so the final estimate is too good. Keep each row in one file.",
        )


def _row_hashes(dataset: Dataset) -> Iterator[int]:
    return (hash((x.tobytes(), y)) for x, y in zip(dataset.x, dataset.y.tolist(), strict=True))


def _samples_as_folds(plan: Plan) -> Iterator[Notice]:
    if plan.given_splits is None:
        return
    key, resampling = next(iter(plan.resamplings.items()))
    trains = (split.train for split in plan.given_splits if split.train is not None)
    if not resampling.overlapping and any(len(np.unique(rows)) < len(rows) for rows in trains):
        yield Notice(
            "splits-mismatch",
            f"The splits file repeats training rows, as bootstrap samples do, but {key} reads it "
            "as folds. Name a bootstrap evaluator first.",
        )


def _threshold_ignored(plan: Plan) -> Iterator[Notice]:
    if plan.study.threshold is None and plan.threshold == Threshold():
        return
    usable = ("probabilities", "scores") if plan.threshold.sensitivity else ("probabilities",)
    if unfit := [c for c in plan.candidates if c.traits.output not in usable]:
        which = "threshold" if plan.study.threshold else "threshold that the costs imply"
        labels = first_and_rest([c.family.label for c in unfit])
        model = next((c.family.label for c in unfit if c.traits.output == "scores"), None)
        remedy = "Leave such models out to compare like with like."
        if model and not plan.study.score_only:
            remedy = f"Put calibrate first, as in 'calibrate | {model}', or leave such models out."
        yield Notice(
            "not-applicable",
            f"The {which} does not apply to {labels}, for want of probabilities. {remedy}",
        )
