"""All that a plugin may import. `docs/reference/plugin-reference.md` describes each name."""

from tui_eval._core.data.rows import Columns, Rows, Scaling
from tui_eval._core.data.variable import Variable
from tui_eval._core.explanations.equation import Equation, Term
from tui_eval._core.explanations.finding import Cell, Chart, Finding
from tui_eval._core.kinds.combiner import Combiner, Members
from tui_eval._core.kinds.criterion import Criterion, CriterionContext, FitSummary
from tui_eval._core.kinds.diagnostic import Diagnostic, DiagnosticContext
from tui_eval._core.kinds.evaluator import (
    CROSS_VALIDATION_INFLATION,
    Description,
    Estimates,
    Evaluator,
    Evidence,
    Fit,
    SimpleEvaluator,
    SplitsUsed,
)
from tui_eval._core.kinds.family import (
    DataShape,
    Ensemble,
    Facts,
    Family,
    GridModel,
    LinearModel,
    Model,
    Traits,
)
from tui_eval._core.kinds.interval import Bounds, Interval, Spread
from tui_eval._core.kinds.metric import Metric
from tui_eval._core.kinds.registry import Registry, hookimpl
from tui_eval._core.kinds.rule import Rule, Standings
from tui_eval._core.kinds.search import Interim, Search
from tui_eval._core.kinds.statistic import Statistic
from tui_eval._core.kinds.step import Downstream, FittedStep, Step, StepTraits
from tui_eval._core.models.fitting import FittedModel, fit_model, member_fitter, refit
from tui_eval._core.results.outcomes import roc_curve
from tui_eval._core.scores.bounds import hoeffding_margin, vc_margin
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.scores.losses import LossSummary
from tui_eval._core.scores.prediction_set import PredictionSet
from tui_eval._core.scores.predictions import Predictions, weighted_mean
from tui_eval._core.scores.row_info import MEAN_CHANGE, ROOT_MEAN_SQUARE_CHANGE
from tui_eval._core.scores.weights import effective_size, weight_below, weighted_quantiles
from tui_eval._core.splitting.block import Block
from tui_eval._core.splitting.inner_splits import inner_folds
from tui_eval._core.splitting.resamplings import (
    Bootstrap,
    Holdout,
    KFold,
    LeaveOneOut,
    Periods,
    TimeOrdered,
)
from tui_eval._core.splitting.rolling_origins import RollingOrigins
from tui_eval._core.splitting.splits import Population, Resampling, Split
from tui_eval._core.study.options import Value, option
from tui_eval._core.support.arrays import Bools, Floats, Ints, Targets, chunks, ordinary_unit
from tui_eval._core.support.errors import NotApplicable, suggest
from tui_eval._core.support.saved_names import saved_as

__all__ = [
    "CROSS_VALIDATION_INFLATION",
    "MEAN_CHANGE",
    "ROOT_MEAN_SQUARE_CHANGE",
    "Block",
    "Bools",
    "Bootstrap",
    "Bounds",
    "Cell",
    "Chart",
    "Columns",
    "Combiner",
    "Criterion",
    "CriterionContext",
    "DataShape",
    "Description",
    "Diagnostic",
    "DiagnosticContext",
    "Downstream",
    "Ensemble",
    "Equation",
    "Estimate",
    "Estimates",
    "Evaluator",
    "Evidence",
    "Facts",
    "Family",
    "Finding",
    "Fit",
    "FitSummary",
    "FittedModel",
    "FittedStep",
    "Floats",
    "GridModel",
    "Holdout",
    "Interim",
    "Interval",
    "Ints",
    "KFold",
    "LeaveOneOut",
    "LinearModel",
    "LossSummary",
    "Members",
    "Metric",
    "Model",
    "NotApplicable",
    "Periods",
    "Population",
    "PredictionSet",
    "Predictions",
    "Registry",
    "Resampling",
    "RollingOrigins",
    "Rows",
    "Rule",
    "Scaling",
    "Search",
    "SimpleEvaluator",
    "Split",
    "SplitsUsed",
    "Spread",
    "Standings",
    "Statistic",
    "Step",
    "StepTraits",
    "Targets",
    "Term",
    "TimeOrdered",
    "Traits",
    "Value",
    "Variable",
    "chunks",
    "effective_size",
    "fit_model",
    "hoeffding_margin",
    "hookimpl",
    "inner_folds",
    "member_fitter",
    "option",
    "ordinary_unit",
    "refit",
    "roc_curve",
    "saved_as",
    "suggest",
    "vc_margin",
    "weight_below",
    "weighted_mean",
    "weighted_quantiles",
]
