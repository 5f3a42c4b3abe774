"""What the coverage benchmark simulates. One cell is one study, repeated on fresh data."""

from collections.abc import Iterator
from dataclasses import dataclass

SIZES = (40, 100, 500)
BOOTSTRAPS = tuple(f"bootstrap-{kind}" for kind in ("632plus", "632", "oob", "optimism", "direct"))
RIDGE, LOGISTIC, KNN, TREE = "ridge alpha=1", "logistic c=1", "knn k=5", "tree depth=none"
GRIDS = {
    RIDGE: "ridge alpha=0.1,1,10,30",
    LOGISTIC: "logistic c=0.03,1",
    KNN: "knn k=1,5,9,15,25",
    TREE: "tree depth=1,3,none",
}
LEARNERS = {
    "Gaussian noise": (RIDGE, KNN, TREE),
    "20% errors": (LOGISTIC, KNN, TREE),
    "Heavy tails": (RIDGE, KNN),
    "2% errors": (LOGISTIC, KNN),
    "Groups": (RIDGE,),
    "Groups, classes": (KNN,),
    "Time order": (RIDGE,),
}


@dataclass(frozen=True)
class Cell:
    scenario: str
    rows: int
    models: tuple[str, ...]
    shown: tuple[str, ...]
    """The labels of the candidates to report, besides the winner if there is a final estimate."""
    evaluators: tuple[str, ...]
    final: str = "none"
    metrics: tuple[str, ...] = ()

    @property
    def winner(self) -> str:
        return "best of " + ", ".join(spec.split()[0] for spec in self.models)


def _beside_the_usual(rows: int, *ours: str) -> tuple[str, ...]:
    return (*ours, "usual-t", f"usual-normal rows={rows}")


def _folds_and_selection() -> Iterator[Cell]:
    for scenario, learners in LEARNERS.items():
        ours = ("time-ordered", "kfold") if scenario == "Time order" else ("kfold", "holdout")
        grids = tuple(GRIDS[learner] for learner in learners)
        for rows in SIZES:
            evaluators = _beside_the_usual(rows, *ours)
            yield Cell(scenario, rows, grids, learners, evaluators, "bias-corrected")


def _ridge_alone() -> Iterator[Cell]:
    """The final estimate of the learner whose losses show the noise's tails most plainly."""
    for scenario in ("Gaussian noise", "Heavy tails"):
        for rows in (100, 500):
            evaluators = _beside_the_usual(rows, "kfold")
            yield Cell(scenario, rows, (GRIDS[RIDGE],), (), evaluators, "bias-corrected")


def _many_fits() -> Iterator[Cell]:
    """Leave-one-out and the bootstraps. Learners that must refit get fewer cells and samples."""
    for scenario, learner, sizes, samples, with_loo in (
        ("Gaussian noise", RIDGE, SIZES, 200, True),
        ("Gaussian noise", KNN, (40, 100), 25, True),
        ("20% errors", KNN, (40, 100), 25, True),
        ("Heavy tails", RIDGE, SIZES, 50, True),
        ("2% errors", KNN, (100,), 25, True),
        ("Groups", RIDGE, SIZES, 50, True),
        ("Gaussian noise", TREE, (40, 100), 25, True),
        ("20% errors", LOGISTIC, (40, 100), 25, True),
        ("20% errors", LOGISTIC, (500,), 25, False),
        ("20% errors", TREE, (40, 100), 25, True),
    ):
        bootstraps = tuple(f"{name} samples={samples}" for name in BOOTSTRAPS)
        evaluators = ("loo", *bootstraps) if with_loo else bootstraps
        for rows in sizes:
            yield Cell(scenario, rows, (learner,), (learner,), evaluators)


def _nested() -> Iterator[Cell]:
    for scenario, learner, sizes in (
        ("Gaussian noise", RIDGE, SIZES),
        ("20% errors", KNN, (40, 100)),
    ):
        for rows in sizes:
            evaluators = _beside_the_usual(rows, "kfold")
            yield Cell(scenario, rows, (GRIDS[learner],), (), evaluators, "nested")


def _other_metrics() -> Iterator[Cell]:
    of_classes = ("auc", "f1", "balanced-accuracy", "precision", "sensitivity", "brier", "log-loss")
    for scenario, learner, metrics in (
        ("Gaussian noise", RIDGE, ("r2",)),
        ("20% errors", "lda", of_classes),
        ("2% errors", "lda", of_classes),
    ):
        yield Cell(scenario, 100, (learner,), (learner,), ("kfold", "usual-t"), metrics=metrics)


def _under_costs() -> Iterator[Cell]:
    evaluators = ("kfold", "holdout", "bootstrap-oob samples=25")
    for scenario, miss in (("5% positives", 20), ("50% positives", 2)):
        metrics = (f"cost miss={miss}", "balanced-accuracy", "precision", "f1", "pr-auc", "brier")
        yield Cell(scenario, 300, ("logistic c=0.3,3",), (), evaluators, "bias-corrected", metrics)


CELLS = [
    Cell("Coin flips", 100, ("one-feature column=0..99",), (), ("kfold",), "bias-corrected"),
    *_folds_and_selection(),
    Cell("Groups of 20", 500, (RIDGE,), (RIDGE,), _beside_the_usual(500, "kfold", "holdout")),
    *_ridge_alone(),
    *_many_fits(),
    *_nested(),
    *_other_metrics(),
    *_under_costs(),
]
