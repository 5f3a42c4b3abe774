"""Cutting a study into jobs, in the same way however many workers there are."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tui_eval._core.kinds.family import has_route
from tui_eval._core.support.arrays import chunks
from tui_eval._core.support.seeds import derive_seed, fingerprint
from tui_eval._engine.execution.job import Job, Outputs
from tui_eval._engine.plan.plan import Candidate
from tui_eval._engine.resampling.split_set import SplitSet
from tui_eval._engine.resampling.subset import RowSubset
from tui_eval._host.versions import fit_environment

_RECORD_LAYOUT = 1
_MOST_CANDIDATES = 256
_MOST_HELD_OUT_CELLS = 64_000_000
_MOST_TRAINING_CELLS = 25_000_000


@dataclass(frozen=True, eq=False)
class Task:
    """Some candidates on a block of splits, as the engine files them. A worker gets its `job`."""

    subset: RowSubset
    candidates: Sequence[Candidate]
    split_set: SplitSet | None
    block: range
    outputs: Outputs
    thresholds: Mapping[Candidate, float | None]
    """Each candidate's decision threshold.

    It is empty where no output depends on one, and may lack a candidate that failed.
    """
    plainly: bool = False

    @property
    def grid(self) -> int:
        return self.candidates[0].grid

    def job(self) -> Job:
        split_set, block = self.split_set, self.block
        thresholds = np.array([self.thresholds.get(c, np.nan) for c in self.candidates])
        seed = full_fit_seed(self.subset) if split_set is None else split_set.seed
        return Job(
            rows=self.subset.rows,
            grid=tuple(candidate.family.instance for candidate in self.candidates),
            splits=None if split_set is None else split_set.splits[block.start : block.stop],
            seeds=range(seed + block.start, seed + block.stop),
            outputs=self.outputs,
            thresholds=thresholds if self.thresholds else None,
            plainly=self.plainly,
        )

    def journal_keys(self) -> list[str]:
        source = (_RECORD_LAYOUT, self.subset.whole.fingerprint, self.subset.key)
        where = fingerprint(*source, self.split_set and self.split_set.key, self.block)
        if self.subset.whole.non_negative and (self.outputs.overlapping or self.outputs.tallying):
            # These records hold scores, which unlike raw predictions depend on the floor of 0.
            where = fingerprint(where, "non-negative")
        specs = {candidate: candidate.family.spec for candidate in self.candidates}
        threshold = self.thresholds.get
        return [
            fingerprint(where, spec, c.family.version, fit_environment(spec), threshold(c))
            for c, spec in specs.items()
        ]


def full_fit_seed(subset: RowSubset) -> int:
    return derive_seed(subset.key, "all rows")


def fit_groups(candidates: Iterable[Candidate]) -> Iterator[list[Candidate]]:
    """Groups that can be fitted together."""
    groups: dict[Hashable, list[Candidate]] = {}
    for candidate in candidates:
        traits = candidate.traits
        key = (candidate.grid, traits.output, traits.codes, traits.gaps, traits.text)
        groups.setdefault(key, []).append(candidate)
    for group in groups.values():
        size = _MOST_CANDIDATES if has_fast_route(group[0]) else 1
        if group[0].family.steps:
            size = len(group)  # Cut in two, a group would fit its steps twice.
        yield from (group[start : start + size] for start in range(0, len(group), size))


def has_fast_route(candidate: Candidate) -> bool:
    family = type(candidate.family.instance)
    return has_route(family, "fit_grid") or has_route(family, "predict_splits")


def full_fit_tasks(subset: RowSubset, group: Sequence[Candidate]) -> Iterator[Task]:
    for run in chunks(len(group), len(subset.dataset) * _width(subset), _MOST_TRAINING_CELLS):
        yield Task(subset, group[run], None, range(1), Outputs(), {})


def split_tasks(
    subset: RowSubset,
    group: Sequence[Candidate],
    split_set: SplitSet,
    outputs: Outputs,
    thresholds: Mapping[Candidate, float | None],
    splits: range | None = None,
) -> Iterator[Task]:
    is_scored = outputs.overlapping or outputs.tallying
    used = {c: thresholds[c] for c in group if is_scored and thresholds.get(c) is not None}
    for block in _blocks(splits or range(len(split_set)), group[0]):
        if split_set.overlapping:
            rows = len(subset.dataset)
        else:
            rows = int(split_set.offsets[block.stop] - split_set.offsets[block.start])
        for run in chunks(len(group), rows * _width(subset), _MOST_HELD_OUT_CELLS):
            yield Task(subset, group[run], split_set, block, outputs, used)


def _blocks(splits: range, candidate: Candidate) -> list[range]:
    """Cuts the splits into blocks, one for each job.

    Blocks are large for a family that shares work between splits. Otherwise they are small, so that
    the live table moves often.
    """
    size = math.ceil(len(splits) / 50)
    gains = size > 1 or not candidate.traits.many_splits_only
    if gains and has_route(type(candidate.family.instance), "predict_splits"):
        size = max(256, math.ceil(len(splits) / 32))
    return [splits[start : start + size] for start in range(0, len(splits), size)]


def _width(subset: RowSubset) -> int:
    return max(len(subset.whole.classes), 1)
