"""The rules by which cells are read, each of which a study or a saved model can turn off."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any, Self


def _rule(description: str) -> Any:
    return field(default=True, metadata={"description": description})


@dataclass(frozen=True, kw_only=True)
class ReadingRules:
    """A model must get the values that it was fitted on, so it keeps its study's rules."""

    single_quotes: bool = _rule("Single quotes around a cell are removed")
    extra_rows: bool = _rule("Totals, notes and further rows of names are no rows of data")
    declared_types: bool = _rule("Orange's and ARFF's types, and 32-bit numbers, are followed")
    stored_formats: bool = _rule("Merged cells, and the formats that a binary file stores, count")
    local_times: bool = _rule("A time with an offset keeps its own day and hour")
    irregular_dates: bool = _rule("Among dates, 9999-12-31 is a gap, and 31/01/2024 may join ISO")
    codes_and_counts: bool = _rule("Padded numbers are codes, and a target of counts is a number")
    row_numbers: bool = _rule("A row number is left out, whatever its name")
    named_roles: bool = _rule("A column that is plainly no feature, such as pweight, stops a run")
    merged_labels: bool = _rule("Labels that differ only in case or spacing are one label")
    free_text: bool = _rule("A column of sentences or titles is free text")
    near_labels: bool = _rule("In new rows, a label matches the only one that means the same")
    training_units: bool = _rule("In new rows, numbers and times must have the training unit")
    class_in_name: bool = _rule("A scored column such as prob_yes is that class's probability")

    @classmethod
    def without(cls, names: Iterable[str]) -> Self:
        """`names` are keys of `RULES`."""
        return cls(**{name.replace("-", "_"): False for name in names})


RULES = {
    rule.name.replace("_", "-"): str(rule.metadata["description"]) for rule in fields(ReadingRules)
}
"""What each rule does, by the name that `--read-without` takes."""
