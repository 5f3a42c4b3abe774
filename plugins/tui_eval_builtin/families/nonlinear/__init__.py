"""Nonlinear families."""

from tui_eval.api import Registry, hookimpl
from tui_eval_builtin.families.nonlinear.extra_trees import ExtraTrees
from tui_eval_builtin.families.nonlinear.forest import Forest
from tui_eval_builtin.families.nonlinear.gradient_boosting import GradientBoosting
from tui_eval_builtin.families.nonlinear.knn import Knn
from tui_eval_builtin.families.nonlinear.lightgbm import LightGbm
from tui_eval_builtin.families.nonlinear.mlp import Mlp
from tui_eval_builtin.families.nonlinear.naive_bayes import NaiveBayes
from tui_eval_builtin.families.nonlinear.scikit_learn import ScikitLearn
from tui_eval_builtin.families.nonlinear.svm import Svm
from tui_eval_builtin.families.nonlinear.tree import Tree


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.add_family("knn", Knn)
    registry.add_family("tree", Tree)
    registry.add_family("forest", Forest)
    registry.add_family("extra-trees", ExtraTrees)
    registry.add_family("gradient-boosting", GradientBoosting)
    registry.add_family("lightgbm", LightGbm)
    registry.add_family("mlp", Mlp)
    registry.add_family("naive-bayes", NaiveBayes)
    registry.add_family("svm", Svm)
    registry.add_family("sklearn:", ScikitLearn)
