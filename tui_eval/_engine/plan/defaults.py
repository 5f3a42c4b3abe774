"""The only place where the engine names a method."""

from tui_eval._core.study import Task

MODELS: dict[Task, tuple[str, ...]] = {
    "regression": ("linear", "ridge", "lasso", "knn", "tree", "forest", "gradient-boosting"),
    "classification": ("logistic", "lda", "knn", "tree", "forest", "gradient-boosting"),
}
METRIC: dict[Task, str] = {"regression": "mse", "classification": "error"}
METRICS_OF_A_TUNED_THRESHOLD = ("error", "sensitivity", "specificity")
METRICS_OF_A_COLUMN = {
    "labels": ("error",),
    "scores": ("auc",),
    "probabilities": ("log-loss", "error", "auc"),
}
EVALUATOR = "kfold"
SEARCH = "grid"
COST = "cost"
RULE = "best"

RATE_INTERVAL = "wilson"
LOSS_INTERVAL = "hall"
PAIRS_INTERVAL = "delong"
RESAMPLED_INTERVAL = "percentile"
