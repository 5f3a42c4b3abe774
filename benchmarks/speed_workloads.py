"""The studies that are timed, each with its counterpart in scikit-learn."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import AdaBoostClassifier, BaggingClassifier
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import (
    Lasso,
    LassoCV,
    LogisticRegression,
    LogisticRegressionCV,
    Ridge,
    RidgeCV,
)
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import SplineTransformer, StandardScaler, scale
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from speed_timing import Arrays

from tui_eval._data.readers.square_wave import NUMBERS

Folds = list[tuple[np.ndarray, np.ndarray]]
Expert = Callable[[np.ndarray, np.ndarray, list, Folds], object]
"""Given x, y, the values of the option, and the splits."""


@dataclass(frozen=True, kw_only=True)
class Workload:
    title: str
    data: Callable[[], Arrays]
    model: str
    option: str
    """The one that the grid varies."""
    evaluator: str = "kfold"
    target: float | None = None
    steps: list[BaseEstimator]
    parameter: str
    """The last step's name for the option."""
    step_option: tuple[str, str] | None = None
    """An option of a step that the grid varies too, and the peer's name for it."""
    peer_splits: int = 10
    """How many of the splits scikit-learn is timed on."""
    seconds: float = 2
    """How long each side is repeated for: longer where the ratio is near its target."""
    tolerance: float = 1e-8
    """On the scores: relative for squared errors, absolute for error rates."""
    iterative: bool = False
    """scikit-learn is timed at its default tolerance, but its scores come from a tight one."""
    expert: tuple[str, Expert] | None = None


def numbers(rows: int, columns: int) -> Arrays:
    """Correlated columns, coefficients that fade, and noise as strong as half the signal."""
    rng = np.random.default_rng(0)
    x = rng.standard_normal((rows, columns))
    for column in range(1, columns):
        x[:, column] += 0.5 * x[:, column - 1]
    signal = x @ (rng.standard_normal(columns) / np.sqrt(np.arange(1, columns + 1)))
    return x, signal / signal.std() + 0.5 * rng.standard_normal(rows)


def classes(rows: int, columns: int) -> Arrays:
    x, y = numbers(rows, columns)
    return x, (y > 0).astype(np.intp)


def wave() -> Arrays:
    dataset = NUMBERS.dataset()
    return dataset.x, dataset.y


class SmoothingSpline(RegressorMixin, BaseEstimator):
    """scikit-learn's B-splines under the penalty ν∫f″², which it does not have itself."""

    def __init__(self, nu: float = 1.0, basis: int = 40) -> None:
        self.nu, self.basis = nu, basis

    def fit(self, x: np.ndarray, y: np.ndarray) -> "SmoothingSpline":
        knots = self.basis - 2
        self.splines_ = SplineTransformer(n_knots=knots, extrapolation="constant")
        design = self.splines_.fit_transform(x)
        # f″ is linear between knots, and at them it is the coefficients' second difference.
        differences = np.diff(np.eye(self.basis), 2, axis=0)
        overlap = (4 * np.eye(knots) + np.eye(knots, k=1) + np.eye(knots, k=-1)) / 6
        overlap[0, 0] = overlap[-1, -1] = 1 / 3
        penalty = differences.T @ overlap @ differences * ((knots - 1) / np.ptp(x)) ** 3
        self.weights_ = np.linalg.solve(design.T @ design + self.nu * penalty, design.T @ y)
        return self

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.splines_.transform(x) @ self.weights_


def ridge_cv(x: np.ndarray, y: np.ndarray, alphas: list, folds: Folds) -> object:
    """Its shortcut is for leave-one-out alone, and standardises on all rows."""
    return RidgeCV(alphas).fit(scale(x), y)


def lasso_cv(x: np.ndarray, y: np.ndarray, alphas: list, folds: Folds) -> object:
    return LassoCV(alphas=alphas, cv=folds).fit(scale(x), y)


def logistic_cv(x: np.ndarray, y: np.ndarray, cs: list, folds: Folds) -> object:
    search = LogisticRegressionCV(
        Cs=cs, cv=folds, l1_ratios=(0,), scoring="accuracy", use_legacy_attributes=False
    )
    return search.fit(scale(x), y)


def staged(x: np.ndarray, y: np.ndarray, sizes: list, folds: Folds) -> object:
    boosting = AdaBoostClassifier(n_estimators=max(sizes))
    return [list(boosting.fit(x[train], y[train]).staged_predict(x[test])) for train, test in folds]


ridge = partial(
    Workload,
    model="ridge alpha=log(1e-2,1e5,50)",
    option="alpha",
    steps=[StandardScaler(), Ridge()],
    parameter="alpha",
)
ensemble = partial(Workload, data=partial(classes, 2_000, 20), option="size")
SIZES = "size=10,25,50,100,200"

WORKLOADS = {
    "ridge-kfold": ridge(
        title="Ridge, 10-fold, 20,000 × 100, 50 alphas",
        data=partial(numbers, 20_000, 100),
        target=150,
        peer_splits=2,
        expert=("RidgeCV", ridge_cv),
    ),
    "ridge-loo": ridge(
        title="Ridge, leave-one-out, 2,000 × 20, 50 alphas",
        data=partial(numbers, 2_000, 20),
        evaluator="loo",
        target=300,
        peer_splits=20,
        expert=("RidgeCV", ridge_cv),
    ),
    "square-wave": Workload(
        title="Square wave, 5,000 bootstrap samples, 80 rows, 30 ν",
        data=wave,
        model="spline basis=40 nu=log(1e-7,1e2,30)",
        option="nu",
        evaluator="bootstrap-oob samples=5000",
        target=200,
        steps=[SmoothingSpline()],
        parameter="nu",
        peer_splits=50,
    ),
    "ridge-bootstrap": ridge(
        title="Ridge, 1,000 bootstrap samples, 1,000 × 20, 50 alphas",
        data=partial(numbers, 1_000, 20),
        evaluator="bootstrap-oob samples=1000",
        target=200,
        peer_splits=20,
    ),
    "ridge-wide": ridge(
        title="Ridge, 10-fold, 200 × 20,000, 50 alphas",
        data=partial(numbers, 200, 20_000),
        target=20,
        peer_splits=1,
    ),
    "pls-wide": Workload(
        title="`pls`, 10-fold, 200 × 20,000, 10 sizes",
        data=partial(numbers, 200, 20_000),
        model="pls size=1..10",
        option="size",
        steps=[PLSRegression()],
        parameter="n_components",
        peer_splits=1,
    ),
    "lasso-wide": Workload(
        title="Lasso, 10-fold, 200 × 20,000, 10 alphas",
        data=partial(numbers, 200, 20_000),
        model="lasso alpha=log(0.05,0.5,10)",
        option="alpha",
        steps=[StandardScaler(), Lasso()],
        parameter="alpha",
        peer_splits=1,
        tolerance=1e-6,
        iterative=True,
    ),
    "logistic-wide": Workload(
        title="Logistic, 10-fold, 200 × 20,000, 10 values of c",
        data=partial(classes, 200, 20_000),
        model="logistic c=log(1e-5,1,10)",
        option="c",
        steps=[StandardScaler(), LogisticRegression()],
        parameter="C",
        peer_splits=1,
        iterative=True,
    ),
    "select": ridge(
        title="`select size=5..50` before ridge, 10-fold, 2,000 × 200, 20 alphas",
        data=partial(numbers, 2_000, 200),
        model="select size=5..50 | ridge alpha=log(1e-2,1e5,20)",
        step_option=("select.size", "selectkbest__k"),
        steps=[SelectKBest(f_regression), StandardScaler(), Ridge()],
        target=30,
        peer_splits=1,
    ),
    "lasso": Workload(
        title="Lasso, 10-fold, 20,000 × 100, 50 alphas",
        data=partial(numbers, 20_000, 100),
        model="lasso alpha=log(1e-4,1,50)",
        option="alpha",
        target=60,
        steps=[StandardScaler(), Lasso()],
        parameter="alpha",
        peer_splits=1,
        tolerance=1e-6,
        iterative=True,
        expert=("LassoCV", lasso_cv),
    ),
    "knn": Workload(
        title="k-NN, 10-fold, 5,000 × 20, k = 1..50",
        data=partial(classes, 5_000, 20),
        model="knn k=1..50",
        option="k",
        target=30,
        steps=[StandardScaler(), KNeighborsClassifier()],
        parameter="n_neighbors",
        peer_splits=2,
    ),
    "logistic": Workload(
        title="Logistic, 10-fold, 5,000 × 50, 20 values of c",
        data=partial(classes, 5_000, 50),
        model="logistic c=log(1e-4,1e4,20)",
        option="c",
        target=8,
        steps=[StandardScaler(), LogisticRegression()],
        parameter="C",
        iterative=True,
        expert=("LogisticRegressionCV", logistic_cv),
    ),
    "boosting": ensemble(
        title="Boosted stumps, 10-fold, 2,000 × 20, 10 to 200 members",
        model=f"boosting {SIZES}",
        target=15,
        seconds=8,
        steps=[AdaBoostClassifier(random_state=0)],
        parameter="n_estimators",
        peer_splits=2,
        tolerance=5e-3,
        expert=("staged_predict", staged),
    ),
    "bagging": ensemble(
        title="Bagged trees, 10-fold, 2,000 × 20, 10 to 200 members",
        model=f"bagging base=tree {SIZES}",
        target=1.7,
        steps=[BaggingClassifier(random_state=0)],
        parameter="n_estimators",
        peer_splits=1,
        tolerance=0.05,  # The two draw different bags.
    ),
    "tree": Workload(
        title="Tree depths, 10-fold, 5,000 × 20, depths 1..20",
        data=partial(classes, 5_000, 20),
        model="tree depth=1..20",
        option="depth",
        target=8,
        steps=[DecisionTreeClassifier(random_state=0)],
        parameter="max_depth",
        peer_splits=2,
        tolerance=0.02,  # The two break ties between splits differently.
    ),
    "sklearn": Workload(
        title="`sklearn:` SVC, 10-fold, 500 × 20, 10 values of C",
        data=partial(classes, 500, 20),
        model="sklearn:sklearn.svm.SVC C=log(1e-2,1e2,10)",
        option="C",
        target=1,
        seconds=10,
        steps=[SVC()],
        parameter="C",
    ),
}
