"""Cutting a study into units whose bounds depend on nothing but the study."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tui_eval._core.arrays import chunks
from tui_eval._core.kinds.family import Output, has_route
from tui_eval._core.seeds import derive_seed, fingerprint
from tui_eval._engine.draw import Draw
from tui_eval._engine.plan import Candidate
from tui_eval._engine.scope import Scope
from tui_eval._engine.unit import Unit, Wanted

_RECORD_LAYOUT = 1
_MOST_CANDIDATES = 256
_MOST_HELD_OUT_CELLS = 64_000_000
_MOST_TRAINING_CELLS = 25_000_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Task:
    """A unit, with what the engine needs to file its outcome."""

    scope: Scope
    candidates: tuple[Candidate, ...]
    draw: Draw | None
    block: range
    unit: Unit

    @property
    def grid(self) -> int:
        return self.candidates[0].grid

    def only(self, places: Sequence[int]) -> Task:
        candidates = tuple(self.candidates[place] for place in places)
        return replace(self, candidates=candidates, unit=self.unit.only(places))

    def journal_keys(self) -> list[str]:
        source = (_RECORD_LAYOUT, self.scope.whole.fingerprint, self.scope.key)
        where = fingerprint(*source, self.draw and self.draw.key, self.block)
        given = self.unit.thresholds
        thresholds = [None] * len(self.candidates) if given is None else given.tolist()
        return [
            fingerprint(where, candidate.family.spec, candidate.family.version, threshold)
            for candidate, threshold in zip(self.candidates, thresholds, strict=True)
        ]


def seed_for_all_rows(scope: Scope) -> int:
    return derive_seed(scope.key, "all rows")


def kin(candidates: Iterable[Candidate]) -> Iterator[list[Candidate]]:
    """Groups that can be fitted together."""
    groups: dict[tuple[int, Output], list[Candidate]] = {}
    for candidate in candidates:
        groups.setdefault((candidate.grid, candidate.traits.output), []).append(candidate)
    for group in groups.values():
        size = _MOST_CANDIDATES if has_fast_route(group[0]) else 1
        yield from (group[start : start + size] for start in range(0, len(group), size))


def has_fast_route(candidate: Candidate) -> bool:
    family = type(candidate.family.instance)
    return has_route(family, "fit_grid") or has_route(family, "predict_splits")


def all_rows_tasks(scope: Scope, group: Sequence[Candidate]) -> Iterator[Task]:
    seed = seed_for_all_rows(scope)
    for run in chunks(len(group), len(scope.dataset) * _width(scope), _MOST_TRAINING_CELLS):
        unit = Unit(
            rows=scope.rows,
            grid=tuple(candidate.family.instance for candidate in group[run]),
            splits=None,
            seeds=range(seed, seed + 1),
            wanted=Wanted(),
        )
        yield Task(scope=scope, candidates=tuple(group[run]), draw=None, block=range(1), unit=unit)


def split_tasks(
    scope: Scope,
    group: Sequence[Candidate],
    draw: Draw,
    wanted: Wanted,
    thresholds: Mapping[Candidate, float | None],
) -> Iterator[Task]:
    uses_thresholds = wanted.scores_anything and thresholds.get(group[0]) is not None
    for block in _blocks(len(draw), group[0]):
        if draw.overlapping:
            rows = len(scope.dataset)
        else:
            rows = int(draw.offsets[block.stop] - draw.offsets[block.start])
        for run in chunks(len(group), rows * _width(scope), _MOST_HELD_OUT_CELLS):
            unit = Unit(
                rows=scope.rows,
                grid=tuple(candidate.family.instance for candidate in group[run]),
                splits=draw.splits[block.start : block.stop],
                seeds=range(draw.seed + block.start, draw.seed + block.stop),
                wanted=wanted,
                thresholds=np.array([thresholds[c] for c in group[run]])
                if uses_thresholds
                else None,
            )
            yield Task(scope=scope, candidates=tuple(group[run]), draw=draw, block=block, unit=unit)


def _blocks(splits: int, candidate: Candidate) -> list[range]:
    """Large where a route shares work between splits; else small, to keep the table live."""
    size = math.ceil(splits / 50)
    gains = size > 1 or not candidate.traits.many_splits_only
    if gains and has_route(type(candidate.family.instance), "predict_splits"):
        size = max(256, math.ceil(splits / 32))
    return [range(start, min(start + size, splits)) for start in range(0, splits, size)]


def _width(scope: Scope) -> int:
    return max(len(scope.whole.classes), 1)
