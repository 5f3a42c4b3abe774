"""Finding the column that names the subject of each row."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tui_eval._core.support.arrays import Bools, Floats, Ints
from tui_eval._data.structure import names
from tui_eval._data.structure.names import says
from tui_eval._data.structure.survey import Survey, holds_labels
from tui_eval._data.table import Column

_FEWEST_GROUPS, _FEWEST_SUBJECTS = 10, 5
_REPEATS_IF_NAMED, _REPEATS_IF_UNNAMED = 0.05, 0.3
_FEWEST_BY_CHANCE = 8
"""Something that never happens is a sign only if chance would make it happen this often."""
_SLIPS = 0.02
"""The share of what chance gives that is put down to slips in the file."""
_NEARLY_ALL = 0.9
_ENOUGH_SIGNS = 2
_PAIRS_COMPARED = 3_000
_LARGEST_CLUSTER = 50
_SPARSE = 10


def find_group(survey: Survey, features: Collection[str] = ()) -> Column | None:
    """The finest column that is a subject. A column named in `features` is none."""
    columns = (c for c in survey.columns if c.name not in features and holds_labels(c))
    found = [each for column in columns if (each := _Candidate(survey, column)).is_group]
    if not found:
        return None
    best = max(found, key=lambda each: (each.signs, each.count))
    if not says(names.SUBJECT, best.column.name):
        finer = [each for each in found if each.is_subject and each.is_within(best)]
        best = max(finer, key=lambda each: (each.signs, each.count), default=best)
    return best.column


def _is_code(column: Column) -> bool:
    """Whether it holds text, or whole numbers that lie close together."""
    return holds_labels(column) and bool(np.ptp(column.distinct) <= _SPARSE * len(column.distinct))


@dataclass(frozen=True, eq=False)
class _Candidate:
    survey: Survey
    column: Column

    @property
    def is_group(self) -> bool:
        if self._named_signs < _ENOUGH_SIGNS and not self._has_the_layout:
            return False
        if not self._layout_signs and self._is_misnamed:
            return False
        # With a handful of values and no other sign, a "child" is a count of them.
        is_plain_subject = says(names.SUBJECT, self.column.name) and self._layout_signs
        fewest = _FEWEST_SUBJECTS if is_plain_subject else _FEWEST_GROUPS
        repeats = _REPEATS_IF_NAMED if self._named_signs else _REPEATS_IF_UNNAMED
        return bool(
            self.survey.is_filled(self.column)
            and np.count_nonzero(self._sizes > 1) >= fewest
            and 1 - self.count / self._sizes.sum() >= repeats
            # A value on most rows is a default, such as 0 for "none".
            and self._sizes.max() <= self._sizes.sum() / 2
        )

    @property
    def is_subject(self) -> bool:
        return self._named_signs >= _ENOUGH_SIGNS or self._has_visits

    @property
    def signs(self) -> float:
        return self._named_signs + self._layout_signs

    @property
    def count(self) -> int:
        return len(self._sizes)

    def is_within(self, other: _Candidate) -> bool:
        differing = self._differing(other.column, *self._pairs)
        return self.count > other.count and differing.mean() <= _SLIPS

    @cached_property
    def _named_signs(self) -> float:
        name = self.column.name
        if says(names.SUBJECT, name):
            return 2.5
        if says(names.CATEGORY, name) or says(names.TIME, name):
            return 0
        if says(names.IDENTIFIER, name) or says(names.CLUSTER, name):
            return 2
        return int(says(names.UNIT, name))

    @property
    def _layout_signs(self) -> int:
        return self._lies_in_runs + self._has_constants + self._has_visits + self._is_panel

    @property
    def _is_misnamed(self) -> bool:
        """A "family" that is its size, or a "student" that numbers those of each school anew."""
        if says(names.CLUSTER, self.column.name):
            return bool(self._sizes.max(initial=0) > _LARGEST_CLUSTER)
        counts_up = np.mean(np.diff(self.column.values) == 1) >= _NEARLY_ALL
        return bool(counts_up and not self.survey.likeness(self.column.values[self.survey.sample]))

    @property
    def _has_the_layout(self) -> bool:
        name = self.column.name
        is_quantity = self.column.kind == "number" and says(names.QUANTITY, name)
        if (is_quantity or says(names.VISIT, name)) and not self._named_signs:
            return False
        if not (self._named_signs or self._lies_in_runs or self._visits) or not len(self._pairs[0]):
            return False
        return self.signs >= _ENOUGH_SIGNS

    @cached_property
    def _sizes(self) -> Ints:
        values = self.column.values
        return np.unique_counts(values[~np.isnan(values)]).counts

    @cached_property
    def _all_pairs(self) -> tuple[Ints, Ints]:
        return self.survey.pairs(self.column)

    @cached_property
    def _pairs(self) -> tuple[Ints, Ints]:
        """Some from every group."""
        first, second = self._all_pairs
        step = len(first) // _PAIRS_COMPARED + 1
        return first[::step], second[::step]

    @cached_property
    def _mates(self) -> Ints:
        """The rows of the first groups."""
        return np.union1d(*(rows[:_PAIRS_COMPARED] for rows in self._all_pairs))

    @cached_property
    def _strangers(self) -> tuple[Ints, Ints]:
        """As many pairs of the same rows, drawn without regard to the column."""
        first, second = self._pairs
        return first, np.random.default_rng(0).permutation(second)

    @cached_property
    def _continues(self) -> Bools:
        """Whether each row but the first has the value of the one above it."""
        return np.asarray(self.column.values[1:] == self.column.values[:-1])

    @cached_property
    def _lies_in_runs(self) -> bool:
        continuing = np.count_nonzero(self._continues)
        if continuing <= _REPEATS_IF_NAMED * len(self._continues):
            return False
        sampled = self.column.values[self.survey.sample]
        if continuing / len(self._continues) < 2 * np.mean(sampled[1:] == sampled[:-1]):
            return False
        rows = self._sizes.sum()
        is_near_most = continuing >= _NEARLY_ALL * (rows - self.count)
        return bool(is_near_most and rows - continuing <= 2.5 * self.count)

    @cached_property
    def _has_constants(self) -> bool:
        """Whether another column describes its groups, as a patient's sex does."""
        others = (c for c in (*self.survey.columns, self.survey.target) if c is not self.column)
        if says(names.CATEGORY, self.column.name):
            # Districts lie in regions, and models have makers. Only a measurement describes one.
            others = (c for c in others if c.kind == "number" and len(c.distinct) >= _FEWEST_GROUPS)
        return any(self._is_constant(other) and not self._is_recoding(other) for other in others)

    def _is_constant(self, other: Column) -> bool:
        own = np.count_nonzero(self._differing(other, *self._pairs))
        by_chance = np.count_nonzero(self._differing(other, *self._strangers))
        return bool(by_chance >= _FEWEST_BY_CHANCE and own <= _SLIPS * by_chance)

    def _is_recoding(self, other: Column) -> bool:
        """Whether a constant is another name for the value, or its square, band or indicator."""
        rows = self._pairs[0]
        of_each = other.values[rows[np.unique(self.column.values[rows], return_index=True)[1]]]
        of_each = of_each[~np.isnan(of_each)]
        if len(np.unique(of_each)) == len(of_each) and _is_code(other):
            return True
        steps = np.sign(np.diff(of_each))
        turns = int(np.count_nonzero(np.diff(steps[steps != 0])))
        return self.column.kind == "number" and self._named_signs < _ENOUGH_SIGNS and turns <= 1

    @cached_property
    def _visits(self) -> list[Column]:
        return [c for c in self.survey.visits if c is not self.column]

    @cached_property
    def _has_visits(self) -> bool:
        """Whether it makes a key with a time or a visit number."""
        if any(map(self._never_repeats, self._visits)):
            return True
        others = (c for c in self.survey.columns if c is not self.column and c.kind != "text")
        return self._lies_in_runs and any(map(self._counts_visits, others))

    @cached_property
    def _is_panel(self) -> bool:
        """Its key with a time is beyond doubt, which counts as a second sign."""
        times = (time for time in self.survey.times if time is not self.column)
        return any(self._never_repeats(time, 5 * _FEWEST_BY_CHANCE) for time in times)

    def _never_repeats(self, visit: Column, fewest: int = _FEWEST_BY_CHANCE) -> bool:
        rows = self._mates[~np.isnan(visit.values[self._mates])]
        groups, visits = self.column.values[rows], visit.values[rows]
        own, by_chance = (
            len(rows) - len(np.unique(groups + 1j * each))
            for each in (visits, np.random.default_rng(0).permutation(visits))
        )
        return by_chance >= fewest and own <= _SLIPS * by_chance

    def _counts_visits(self, visit: Column) -> bool:
        """It rises along each run and then starts again. With no name to go by, it rises by one."""
        steps: Floats = np.diff(visit.values[: len(self.survey.sample)])
        continues = self._continues[: len(steps)]
        if continues.all() or not continues.any():
            return False
        rises = steps[continues] > 0 if visit in self._visits else steps[continues] == 1
        return bool(rises.mean() >= _NEARLY_ALL and np.mean(steps[~continues] <= 0) >= 0.5)

    @staticmethod
    def _differing(column: Column, first: Ints, second: Ints) -> Bools:
        return np.asarray(np.abs(column.values[first] - column.values[second]) > 0)
