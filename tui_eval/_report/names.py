"""Short names for candidates and methods, in place of their specs. Imports nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.study.options import Value, spell
from tui_eval._core.support.text import without_exponents

FamilyKey: TypeAlias = tuple[str, object]
"""What groups rows into a family: its name and, for an ensemble, its base."""

_SHORT = 20
_BASE, _COLUMN = "base", "column"
_METHODS = {
    "kfold": "cross-validation",
    "loo": "leave-one-out",
    "holdout": "rows set aside",
    "time-ordered": "tests on later rows",
    "rolling-origin": "backtests",
    "resubstitution": "the training rows",
}


def family_of(row: CandidateResult) -> FamilyKey:
    return row.family, row.params.get(_BASE)


def value_in_full(value: Value, digits: int = 4) -> str:
    """An option's value as a label has it, but written out."""
    return without_exponents(spell(value, digits))


def full_name(row: CandidateResult) -> str:
    """Its whole label, with numbers written out."""
    return without_exponents(row.label) if row.family != _COLUMN else row.label


def name_in_words(row: CandidateResult) -> str:
    """For example "ridge alpha=1, after the steps flag-gaps and pca size=3"."""
    if not row.steps:
        return full_name(row)
    *earlier, last, model = full_name(row).split(" | ", len(row.steps))
    steps = f"steps {', '.join(earlier)} and {last}" if earlier else f"step {last}"
    return f"{model}, after the {steps}"


def short_name(row: CandidateResult) -> str:
    """Among other families: without its steps, and without its options unless they are few."""
    model = _last_part(row)
    return model if len(model) <= _SHORT else _bare_name(row)


def _last_part(row: CandidateResult) -> str:
    return full_name(row).split(" | ", len(row.steps))[-1]


def _bare_name(row: CandidateResult) -> str:
    if row.family == _COLUMN:
        return row.label
    return " ".join(word for word in _last_part(row).split(" ") if "=" not in word)


def method_name(result: Result, method: str) -> str:
    """An evaluator in plain words. A criterion keeps its name."""
    return evaluator_name(method) if method in result.evaluators else method


def evaluator_name(name: str) -> str:
    """In plain words, where it has some."""
    return _METHODS.get(name, name)


@dataclass(frozen=True, eq=False)
class Kin:
    """The candidates of one family, and what tells them apart."""

    rows: Sequence[CandidateResult]

    @cached_property
    def options(self) -> list[str]:
        """Those that vary, the one with most values first. A column of predictions has none."""
        if self.rows[0].family == _COLUMN:
            return []
        varying = [name for name, found in self._values.items() if len(found) > 1]
        return sorted(varying, key=lambda name: -len(self._values[name]))

    def stem(self, row: CandidateResult) -> str:
        """The family's name, and the steps that only some of the family have."""
        steps = (step.name for step in row.steps if step.name not in self._shared_steps)
        return " + ".join([_bare_name(row), *steps])

    def value(self, row: CandidateResult, option: str) -> str:
        """It is empty for the option of a step that the row lacks."""
        own = row.options
        return value_in_full(own[option]) if option in own else ""

    def widest(self, option: str) -> int:
        """The length of its longest value."""
        return self._widths[option]

    def name(self, row: CandidateResult) -> str:
        """On one line, with every option that varies."""
        if len(self.rows) == 1:
            return short_name(row)
        values = ((option, self.value(row, option)) for option in self.options)
        return " ".join([self.stem(row), *(f"{name}={value}" for name, value in values if value)])

    @cached_property
    def _values(self) -> dict[str, set[Value]]:
        values: dict[str, set[Value]] = {}
        for row in self.rows:
            for name, value in row.options.items():
                values.setdefault(name, set()).add(value)
        return values

    @cached_property
    def _widths(self) -> dict[str, int]:
        return {n: max(len(value_in_full(v)) for v in self._values[n]) for n in self.options}

    @cached_property
    def _shared_steps(self) -> set[str]:
        return set.intersection(*({step.name for step in row.steps} for row in self.rows))


def kin_of(rows: Sequence[CandidateResult]) -> dict[FamilyKey, Kin]:
    families: dict[FamilyKey, list[CandidateResult]] = {}
    for row in rows:
        families.setdefault(family_of(row), []).append(row)
    return {family: Kin(members) for family, members in families.items()}


def name_columns(rows: Sequence[CandidateResult]) -> list[list[str]]:
    """Columns that tell these rows apart, each under its heading.

    One family with several options that vary has a column for each. Otherwise there is one column.
    """
    families = kin_of(rows)
    kin, *others = families.values()
    if others or len(kin.options) < 2:
        return [["model", *(families[family_of(row)].name(row) for row in rows)]]
    return [
        ["model", *map(kin.stem, rows)],
        *([option, *(kin.value(row, option) for row in rows)] for option in kin.options),
    ]
