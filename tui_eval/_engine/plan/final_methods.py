"""The choices for `--final`, and their options."""

from dataclasses import dataclass
from typing import TypeAlias

from tui_eval._core.study.options import option
from tui_eval._core.support import limits
from tui_eval._host.catalogue import OWN_ORIGIN, Catalogue, Component


@dataclass(frozen=True, kw_only=True)
class BiasCorrected:
    """Corrects the winner's score for having been chosen, with no refit.

    Resamples the held-out predictions, selects on each resample, and scores the rows left out.
    The interval joins those scores' percentiles with the winner's own interval around their mean.

    Source: Tsamardinos, Greasidou and Borboudakis (2018), Bootstrapping the out-of-sample
    predictions for efficient and accurate cross-validation.

    French: validation croisée corrigée du biais par bootstrap.
    """


@dataclass(frozen=True, kw_only=True)
class Nested:
    """Repeats the whole selection inside outer folds.

    It works with any way of selecting, and costs one more study per fold.

    Source: Stone (1974), Cross-validatory choice and assessment of statistical predictions; Varma
    and Simon (2006), Bias in error estimation when using cross-validation for model selection.

    French: validation croisée imbriquée.
    """

    folds: int = option(10, minimum=2, maximum=limits.SPLITS, help="Outer folds")


@dataclass(frozen=True, kw_only=True)
class SetAside:
    """Sets test rows aside before anything else.

    Simple to defend, but it selects on fewer rows and tests on few. Use it on large files.

    Source: Hastie, Tibshirani and Friedman (2009), The Elements of Statistical Learning, 7.2.

    French: ensemble de test.
    """

    fraction: float = option(0.25, above=0, below=1, help="Share of the rows to set aside")


@dataclass(frozen=True, kw_only=True)
class NoFinal:
    """Gives no final estimate. The winner's own score is then too good."""


@dataclass(frozen=True, kw_only=True)
class TestFile:
    """Scores the winner on a separate file, which never selects."""


FinalMethod: TypeAlias = BiasCorrected | Nested | SetAside | NoFinal | TestFile

_NAMED = {"bias-corrected": BiasCorrected, "nested": Nested, "holdout": SetAside, "none": NoFinal}
FINAL_METHODS = Catalogue([Component("final", *each, OWN_ORIGIN, "") for each in _NAMED.items()])
"""A catalogue of their own, as no plugin can add one."""
