"""A study's defaults. This folder is the only place where the engine names a method."""

from tui_eval._core.study.study import Task

METRIC: dict[Task, str] = {"regression": "mse", "classification": "error"}
METRICS_OF_A_TUNED_THRESHOLD = ("error", "sensitivity", "specificity")
METRICS_OF_PROBABILITIES = ("log-loss", "error", "auc")
METRICS_OF_A_COLUMN = {
    "labels": ("error",),
    "scores": ("auc",),
    "probabilities": METRICS_OF_PROBABILITIES,
}
EVALUATOR = "kfold"
EVALUATOR_IN_TIME = "time-ordered"
SEARCH = "grid"
COST = "cost"
RULE = "best"
RULE_OF_A_PREFERENCE = "first"
BY_DIAGNOSTIC = "subgroups"
METRIC_FOR_HEAVY_TAILS = "mae"
STEPS_FOR_HEAVY_TAILS = ("clip", "log-target")

EFFORT = "standard"
RACE = "race"
BLEND = "blend"
LIGHTGBM = "lightgbm"
LIGHTGBM_STAND_IN = "gradient-boosting"

INTERVALS_OF_RATES = ("wilson", "clopper-pearson")
RATE_INTERVAL = "wilson"
LOSS_INTERVAL = "hall"
PAIRS_INTERVAL = "delong"
RESAMPLED_INTERVAL = "percentile"
