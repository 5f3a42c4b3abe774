"""The coverage benchmark's outcomes as Markdown."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from coverage_cells import BOOTSTRAPS, GRIDS


class Key(NamedTuple):
    scenario: str
    rows: int
    learner: str
    metric: str
    method: str


Outcomes = Mapping[Key, np.ndarray]
"""(draws, 4): the true score, the estimate, and its two ends."""

MAIN_METRICS = ("mse", "error")
USUAL = ("usual-t", "usual-normal")
FINALS = ("bias-corrected", "nested")
WIDEST = {"kfold": 1.6, "loo": 1.6, "bootstrap-632plus": 2.0} | dict.fromkeys(FINALS, 1.75)


def coverage(draws: np.ndarray) -> float:
    """A missing interval counts as a miss."""
    truth, _, low, high = draws.T
    return float(np.mean((low <= truth) & (truth <= high)))


def mean_width(draws: np.ndarray) -> np.floating:
    return np.nanmean(draws[:, 3] - draws[:, 2])


def bias(draws: np.ndarray) -> float:
    return float(np.nanmean(draws[:, 1] - draws[:, 0]))


def entry(outcomes: Outcomes, key: Key) -> str:
    """Coverage, and the width over the per-row normal interval's. Bold marks a missed target."""
    if key not in outcomes:
        return ""
    covered, is_ours = coverage(outcomes[key]), key.method not in USUAL
    target = 0.92 if key.rows >= 100 and key.method != "holdout" else 0.88
    text = _marked(f"{100 * covered:.1f}", is_ours and covered < target)
    normal = outcomes.get(key._replace(method="usual-normal"))
    if normal is None or not is_ours:
        return text
    ratio = mean_width(outcomes[key]) / mean_width(normal)
    too_wide = key.rows >= 100 and ratio > WIDEST.get(key.method, np.inf)
    return f"{text} ({_marked(f'{ratio:.2f}', too_wide)})"


def print_tables(outcomes: Outcomes) -> None:
    main = [key for key in outcomes if key.metric in MAIN_METRICS and key.scenario != "Coin flips"]
    fixed = [key for key in main if key.learner in GRIDS]
    in_time = [key for key in fixed if key.scenario == "Time order"]
    others = [key for key in fixed if key not in in_time]
    _print_intervals("Folds and holdouts", outcomes, others, ("kfold", "loo", "holdout", *USUAL))
    _print_intervals("Bootstraps", outcomes, others, BOOTSTRAPS)
    _print_intervals("Time order", outcomes, in_time, ("time-ordered", "kfold", *USUAL))
    _print_widened(outcomes)
    winners = [key for key in main if key.learner not in GRIDS]
    _print_intervals("Final estimates", outcomes, winners, FINALS)
    under_costs = [key for key in outcomes if key.scenario.endswith("positives")]
    by_metric = [key for key in outcomes if key.metric not in MAIN_METRICS]
    by_metric = [key for key in by_metric if key not in under_costs]
    _print_intervals("Other metrics", outcomes, by_metric, ("kfold", "usual-t"))
    _print_widths("Under costs", outcomes, [key for key in under_costs if key.method == "kfold"])
    print_table(
        "Coin flips",
        ("Estimate", "Mean", "Bias", "Coverage"),
        (
            (key.method, f"{d[:, 1].mean():.3f}", f"{bias(d):+.3f}", f"{100 * coverage(d):.1f}")
            for key, d in outcomes.items()
            if key.scenario == "Coin flips"
        ),
    )


def with_width(draws: np.ndarray) -> str:
    return f"{100 * coverage(draws):.1f} ({mean_width(draws):.3f})"


def _print_widths(title: str, outcomes: Outcomes, keys: Sequence[Key]) -> None:
    methods = ("bias-corrected", "kfold", "holdout", "bootstrap-oob")
    print_table(
        title,
        ("Data", "True score", *methods),
        (
            (
                key.scenario,
                f"{key.metric} {np.nanmean(outcomes[key][:, 0]):.3f}",
                *(with_width(outcomes[key._replace(method=method)]) for method in methods),
            )
            for key in keys
        ),
    )


def _print_widened(outcomes: Outcomes) -> None:
    """Whether an interval as narrow as the target asks could cover on groups."""

    def widened(draws: np.ndarray) -> np.ndarray:
        values = draws[:, [1]]
        return np.c_[draws[:, :2], values + WIDEST["kfold"] * (draws[:, 2:] - values)]

    print_table(
        "The per-row interval on groups",
        ("Data", "Rows", "Coverage", f"Coverage at {WIDEST['kfold']} times the width"),
        (
            (
                key.scenario,
                str(key.rows),
                *(f"{100 * coverage(d):.1f}" for d in (draws, widened(draws))),
            )
            for key, draws in outcomes.items()
            if key.scenario in ("Groups", "Groups of 20")
            and key.method == "usual-normal"
            and key.learner in GRIDS
        ),
    )


def _print_intervals(
    title: str, outcomes: Outcomes, keys: Sequence[Key], methods: Sequence[str]
) -> None:
    lines = {key._replace(method=""): key for key in keys if key.method in methods}
    print_table(
        title,
        ("Data", "Rows", "Model", "True score", *(m.removeprefix("bootstrap-") for m in methods)),
        (
            (
                key.scenario,
                str(key.rows),
                key.learner,
                f"{key.metric} {np.nanmean(outcomes[key][:, 0]):.3f}",
                *(entry(outcomes, key._replace(method=method)) for method in methods),
            )
            for key in lines.values()
        ),
    )


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    if not (lines := list(rows)):
        return
    print(f"\n### {title}\n")
    for cells in (header, ["---"] * len(header), *lines):
        print("|", " | ".join(cells), "|")


def _marked(text: str, missed: bool) -> str:
    return f"**{text}**" if missed else text
