"""The checks of a family or an ensemble."""

import pickle
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tui_eval._core.kinds.family import Facts, Family, Model, has_route
from tui_eval._core.models.fitting import FittedModel, encoding_for, fit_model, fit_models
from tui_eval._core.models.pipeline import Pipeline
from tui_eval._core.splitting.resamplings import Bootstrap, Holdout, KFold, LeaveOneOut, TimeOrdered
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.pickling import is_of_a_plugin_file
from tui_eval._host.catalogue import OWN_ORIGIN
from tui_eval._store.parts.names import PartNames
from tui_eval._store.parts.payload import Payload, payload_of
from tui_eval._store.parts.tree import take_apart
from tui_eval.testing import _capabilities, _every_kind
from tui_eval.testing._check import (
    Fault,
    Requirement,
    Skip,
    Subject,
    agree,
    check,
    during,
    require_agreement,
)
from tui_eval.testing._fits import (
    SOLVER_TOLERANCE,
    PlainFit,
    block_of,
    by_split,
    exercise,
    grids,
    plain_fits,
    splits_of,
)
from tui_eval.testing._fresh_process import predict_in_fresh_process
from tui_eval.testing._samples import Sample
from tui_eval.testing._sampling_weights import (
    copies,
    require_heed,
    weighted,
    weights_check,
    weights_for,
)

_SHAPES = (
    "fit returns a subclass of Model, which may wrap another library's estimator. Its predict "
    "returns (rows,) numbers or class codes, or (rows, rows.classes) scores, with a column even "
    "for a class that the training part lacks. The faster routes put an axis over the candidates "
    "first."
)
_RESAMPLINGS = (
    (KFold(6), False),
    (KFold(6), True),
    (LeaveOneOut(), False),
    (Holdout(0.2, 2), False),
    (Bootstrap(3), True),
    (TimeOrdered(5, 2), False),
)
"""The resamplings to try, each with whether every row is predicted or only the held-out ones."""
_SPLITS_COMPARED = 6


@check(
    "model-pickle",
    "its fitted models can be saved",
    fix="Define the model's class at the top level of the module, and keep arrays and plain "
    "values in it, not a lambda, a generator or an open file. Keep all that it learnt in the "
    "model itself, not in a global variable.",
)
def model_pickles(subject: Subject) -> str:
    names = PartNames.installed()
    for fit in plain_fits(subject):
        asked = fit.parts[1]
        with during(fit.where):
            restored = pickle.loads(pickle.dumps(fit.model)).predict(asked)
            require_agreement(restored, fit.model.predict(asked), "a restored model differs")
            restored = Payload(b"".join(payload_of(fit.model, names)), names).load().predict(asked)
            require_agreement(restored, fit.model.predict(asked), "a saved model differs")
    # The tests of tui-eval reload its own models, and a class defined in a test may have no module.
    if subject.component.origin != OWN_ORIGIN and subject.component.version:
        fits = plain_fits(subject)
        answers = predict_in_fresh_process([(fit.model, fit.parts[1]) for fit in fits])
        for fit, answer in zip(fits, answers, strict=True):
            with during(fit.where):
                expected = fit.model.predict(fit.parts[1])
                require_agreement(answer, expected, "a saved model differs in a fresh process")
    return _how_saved([fit.model for fit in plain_fits(subject)], names)


def _how_saved(models: list[Model], names: PartNames) -> str:
    pickled = {type(part) for model in models for part in take_apart(model, names).pickled}
    if not pickled:
        return "They are saved as data, and load without --trust."
    if any(map(is_of_a_plugin_file, pickled)):
        cause = "they hold the code of a plugin file. Those of an installed package can be data"
    else:
        classes = ", ".join(sorted(kind.__name__ for kind in pickled))
        cause = f"they hold more than plain dataclasses of arrays: {classes}"
    return f"They are saved as a pickle, and load only with --trust, as {cause}."


@check(
    "leakage",
    "it learns nothing from the rows that it is tested on",
    fix="Learn every mean, scale and fill in fit, from the training rows. In predict_splits, "
    "weight rows by block.counts(split) and fill gaps with block.fills(split).",
)
def leakage(subject: Subject) -> None:
    for fit in plain_fits(subject):
        asked = fit.parts[1]
        with during(fit.where):
            require_agreement(
                np.concatenate([fit.model.predict(part) for part in np.split(asked, [1, 3])]),
                fit.model.predict(asked),
                "a row's prediction depends on the other rows asked about",
                SOLVER_TOLERANCE,
            )
    if has_route(_family_class(subject), "predict_splits"):
        for together in grids(plain_fits(subject)):
            with during(f"predict_splits, on {together[0].sample.title}"):
                _ignores_held_out_rows(together)


def _family_class(subject: Subject) -> type[Family]:
    return Pipeline if subject.component.kind == "step" else subject.component.cls


def _ignores_held_out_rows(together: list[PlainFit]) -> None:
    """Checks that a fast route does not learn from held-out rows.

    It changes the first test part, except for one row's features. That row's predictions must stay
    the same.
    """
    grid, dataset = [fit.family for fit in together], together[0].sample.dataset
    for resampling in (KFold(6), LeaveOneOut()):
        splits = splits_of(grid, together[0].sample, resampling)[:_SPLITS_COMPARED]
        tested = splits[0].held_out(len(dataset))
        x, y = dataset.x.copy(), dataset.y.copy()
        x[tested[1:]] += 5 * ~dataset.columns.is_level
        y[tested] = (y[tested] + 1) % len(dataset.classes) if dataset.classes else y[tested] + 5
        require_agreement(
            by_split(grid, replace(dataset, x=x, y=y), splits)[0][:, 0],
            by_split(grid, dataset, splits)[0][:, 0],
            f"under {resampling}, changing the held-out rows changed the fit",
            SOLVER_TOLERANCE,
        )


@check(
    "fit-grid",
    "fit_grid agrees with fit",
    fix="Return the candidates in the grid's order, each as fit gives it alone, with the same "
    "facts. The grid may vary any option, and rows.weights may differ from 1.",
)
def grid_route(subject: Subject) -> None:
    if not has_route(_family_class(subject), "fit_grid"):
        raise Skip("it has no fit_grid")
    for together in grids(plain_fits(subject)):
        rows, asked = together[0].parts
        # Out of order and with weights, as a user's grid under the bootstrap may be.
        together = [*together[1:], together[0]]
        rows = rows.reweighted(np.resize([1, 2, 1, 3], len(rows)), seed=rows.seed)
        grid = [fit.family for fit in together]
        with during(f"On {together[0].sample.title}"):
            fast, plain = fit_models(grid, rows), fit_models(grid, rows, plainly=True)
            answers = zip(together, fast.predict(asked), plain.predict(asked), strict=True)
        for place, (fit, ours, theirs) in enumerate(answers):
            with during(fit.where):
                require_agreement(ours, theirs, "the predictions differ", SOLVER_TOLERANCE)
                _require_same_facts(fast.facts(place), plain.facts(place))


def _require_same_facts(fast: Facts, plain: Facts) -> None:
    for fact in ("dof", "vc_dimension"):
        ours, theirs = getattr(fast, fact), getattr(plain, fact)
        if not agree(ours, theirs, SOLVER_TOLERANCE):
            raise Fault(f"{fact} is {ours} from GridModel.facts, and {theirs} from Model.facts")


@check(
    "predict-splits",
    "predict_splits agrees with a plain fit on each split",
    fix="Gaps, levels and scaling differ between training parts: see block.fills and "
    "block.counts. For a split that the route cannot serve, yield refit(grid, block, split).",
)
def splits_route(subject: Subject) -> None:
    if not has_route(subject.component.cls, "predict_splits"):
        raise Skip("it has no predict_splits")
    for together in grids(plain_fits(subject)):
        _require_plain_splits([fit.family for fit in together], together[0].sample)


def _require_plain_splits(grid: list[Family], sample: Sample) -> None:
    for resampling, all_rows in _RESAMPLINGS:
        splits = splits_of(grid, sample, resampling)
        block = block_of(grid, sample.dataset, splits, all_rows=all_rows)
        with during(f"Under {resampling}, on {sample.title}"):
            fast = by_split(grid, sample.dataset, splits, all_rows=all_rows)
            for split, ours in enumerate(fast[:_SPLITS_COMPARED]):
                rows, asked = block.prepared(split)
                theirs = fit_models(grid, rows, plainly=True).predict(asked)
                require_agreement(ours, theirs, f"split {split} differs", SOLVER_TOLERANCE)


@weights_check(
    "Use rows.weights in every sum, mean and scaling, and in predict_splits multiply "
    "block.counts(split) by block.weights."
)
def sampling_weights(subject: Subject) -> None:
    for fit in plain_fits(subject):
        with during(fit.where):
            require_heeding_fit(fit, lambda model, asked: model.predict(asked))
    for together in grids(plain_fits(subject)):
        grid, sample = [fit.family for fit in together], together[0].sample
        sample = replace(sample, dataset=weighted(sample.dataset))
        with during(f"With weights, on {sample.title}"):
            rows, asked = sample.encoded_parts(encoding_for(grid))
            fast, plain = (fit_models(grid, rows, plainly=p).predict(asked) for p in (False, True))
            require_agreement(fast, plain, "fit_grid and fit differ", SOLVER_TOLERANCE)
            if has_route(subject.component.cls, "predict_splits"):
                _require_plain_splits(grid, sample)


def require_heeding_fit(fit: PlainFit, answer: Callable[[FittedModel, Floats], Floats]) -> None:
    """`answer` says what a model has learnt, given the rows to predict."""
    rows, asked = fit.parts
    under_weights = replace(rows, weights=weights_for(len(rows)), weighted=True)
    require_heed(
        answer(fit.model, asked),
        answer(fit_model(fit.family, under_weights), asked),
        lambda: answer(fit_model(fit.family, rows.take(copies(len(rows)))), asked),
    )


def common_checks(shapes: str) -> tuple[Requirement, ...]:
    """The checks for both families and steps. `shapes` says what shape the answers must have."""
    return (
        _every_kind.options,
        _every_kind.keeps_input(exercise),
        _capabilities.tasks,
        _every_kind.answers(exercise, shapes),
        _every_kind.repeats(exercise, "np.random.default_rng(rows.seed)"),
        _every_kind.pickles,
        model_pickles,
        leakage,
        _capabilities.probabilities,
        _capabilities.weights,
    )


CHECKS = (
    *common_checks(_SHAPES),
    _capabilities.likelihood,
    _capabilities.coefficients,
    grid_route,
    splits_route,
    sampling_weights,
)
