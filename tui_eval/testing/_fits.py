"""A family's candidates fitted on each sample, plainly and by its faster routes."""

import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_eval._core.data.dataset import Dataset
from tui_eval._core.data.preprocessing import prepare
from tui_eval._core.data.rows import Rows
from tui_eval._core.kinds.family import Facts, Family, Model, has_route
from tui_eval._core.models.fitting import FittedModel, encoding_for, fit_model, fit_models
from tui_eval._core.splitting.block import Block
from tui_eval._core.splitting.resamplings import Bootstrap, KFold
from tui_eval._core.splitting.splits import Resampling, Split
from tui_eval._core.support.arrays import Floats
from tui_eval._core.support.seeds import fingerprint
from tui_eval._engine.execution.fit_predict import predict_block
from tui_eval._engine.execution.job import Job, Outputs
from tui_eval._engine.resampling.draw_splits import draw_splits
from tui_eval._engine.resampling.subset import RowSubset
from tui_eval.testing._check import Fault, Subject, during, require_type
from tui_eval.testing._samples import Sample
from tui_eval.testing._settings import candidates, samples

SOLVER_TOLERANCE = 1e-5


@dataclass(frozen=True, eq=False)
class PlainFit:
    where: str
    sample: Sample
    family: Family
    model: FittedModel

    @cached_property
    def parts(self) -> tuple[Rows, Floats]:
        """The sample's training rows and test features, encoded as the family takes them."""
        return self.sample.encoded_parts(encoding_for([self.family]))


@dataclass(frozen=True, eq=False)
class Attempts:
    fits: list[PlainFit]
    refusals: list[tuple[Sample, str]]
    """Where `fit` raised `ValueError` on purpose, and why."""


def attempt_fits(subject: Subject) -> Attempts:
    """Each candidate on each sample of a task that it declares."""
    attempts = Attempts([], [])
    for plain in samples(subject):
        for candidate in candidates(subject, plain):
            family, where = candidate.instance, f"{candidate.label}, on {plain.title}"
            with during(where):
                sample = plain.never_negative if family.traits().log_link else plain
                if sample.dataset.task not in family.traits().tasks:
                    continue
                rows = sample.encoded_parts(encoding_for([family]))[0]
                before = fingerprint(rows.x, rows.y, rows.weights)
                try:
                    attempts.fits.append(PlainFit(where, sample, family, fit_model(family, rows)))
                except ValueError as error:
                    if not is_refusal(error):
                        raise
                    attempts.refusals.append((sample, f"{where}: {error}"))
                if fingerprint(rows.x, rows.y, rows.weights) != before:
                    raise Fault("fit wrote to rows that were read-only")
    return attempts


def is_refusal(error: ValueError) -> bool:
    """Whether the family raised this `ValueError` on purpose, with a `raise` statement.

    NumPy raises the same type for arrays that do not broadcast, which is a fault.
    """
    line = traceback.extract_tb(error.__traceback__)[-1].line or ""
    return type(error) is ValueError and line.startswith("raise")


def plain_fits(subject: Subject) -> list[PlainFit]:
    return subject.once(attempt_fits).fits


def grids(fits: Sequence[PlainFit]) -> Iterator[list[PlainFit]]:
    """The fits, in the groups that a study would fit together."""
    together: dict[object, list[PlainFit]] = {}
    for fit in fits:
        key = (fit.sample, fit.family.traits().output, encoding_for([fit.family]))
        together.setdefault(key, []).append(fit)
    yield from together.values()


def refuses(family: Family, rows: Rows) -> bool:
    try:
        fit_model(family, rows)
    except ValueError as error:
        return is_refusal(error)
    return False


def splits_of(grid: Sequence[Family], sample: Sample, resampling: Resampling) -> list[Split]:
    """The resampling's splits, less those that leave a candidate too few rows to fit."""

    def is_served(split: Split) -> bool:
        rows = prepare(sample.dataset, split.counts(len(sample.dataset)), seed=0)[0]
        is_smaller = len(rows) < len(sample.parts[0])
        return not (is_smaller and any(refuses(family, rows) for family in grid))

    return list(
        filter(is_served, draw_splits(RowSubset(sample.dataset, seed=0), resampling).splits)
    )


def by_split(
    grid: Sequence[Family], dataset: Dataset, splits: Sequence[Split], *, all_rows: bool = False
) -> list[Floats]:
    """Each split's predictions, as the engine gets them from `predict_splits`."""
    if not splits:
        return []
    block = block_of(grid, dataset, splits, all_rows=all_rows)
    job = Job(rows=None, grid=tuple(grid), splits=splits, seeds=range(0), outputs=Outputs())
    answers = [values for _, values in predict_block(block, job, lambda: None)]
    ends = np.cumsum([len(block.asked(split)) for split in range(len(block))])
    return np.split(np.concatenate(answers, axis=1), ends[:-1], axis=1)


def block_of(
    grid: Sequence[Family], dataset: Dataset, splits: Sequence[Split], *, all_rows: bool
) -> Block:
    return Block(
        dataset, splits, range(len(splits)), all_rows=all_rows, encoding=encoding_for(grid)
    )


def exercise(subject: Subject) -> dict[str, Floats]:
    """Fits afresh by every route. All are fitted before any predicts, to expose shared state."""
    fits = attempt_fits(subject).fits
    answers = {}
    for fit in fits:
        with during(fit.where):
            require_type(fit.model.model, Model, "fit")
            require_type(fit.model.facts(), Facts, "facts")
            answers[fit.where] = fit.model.predict(fit.parts[1])
            if not np.isfinite(answers[fit.where]).all():
                raise Fault("it predicted NaN or an infinite value")
    for together in grids(fits):
        answers |= _by_fast_routes([fit.family for fit in together], together[0].sample)
    return answers


def _by_fast_routes(grid: Sequence[Family], sample: Sample) -> dict[str, Floats]:
    answers, family = {}, type(grid[0])
    if has_route(family, "fit_grid"):
        with during(where := f"fit_grid, on {sample.title}"):
            rows, asked = sample.encoded_parts(encoding_for(grid))
            answers[where] = fit_models(grid, rows).predict(asked)
    if has_route(family, "predict_splits"):
        for resampling in (KFold(6), Bootstrap(2)):
            with during(where := f"predict_splits under {resampling}, on {sample.title}"):
                splits = splits_of(grid, sample, resampling)
                each = by_split(grid, sample.dataset, splits, all_rows=resampling.overlapping)
                answers |= {f"{where}, split {split}": own for split, own in enumerate(each)}
    return answers
