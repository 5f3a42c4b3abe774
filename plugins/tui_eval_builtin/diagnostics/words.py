from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from unicodedata import east_asian_width

import numpy as np

from tui_eval.api import Cell, Diagnostic, DiagnosticContext, Finding, NotApplicable, option
from tui_eval_builtin.diagnostics.choices import classes_to_show
from tui_eval_builtin.steps.text.step import ReadText, ReadTexts

_IN_THE_SUMMARY = 3


@dataclass(frozen=True, kw_only=True)
class Words(Diagnostic):
    """Which words weigh most?

    The words and pairs of words with the largest standardised slopes in the plain score of the
    step text, as fitted on all rows. It tells what the model reads, not what causes the target,
    and it takes no account of the other columns.

    French: mots les plus influents.
    """

    size: int = option(10, minimum=1, help="How many to list in each direction, or for each class")
    classes: int = option(6, minimum=1, help="Of more than two classes, how many to look at")

    sampling_weights = True
    by_default = True
    needs_text = True

    def diagnose(self, context: DiagnosticContext) -> Finding:
        step = next((each for each in context.steps() if isinstance(each, ReadTexts)), None)
        if step is None or not step.texts:
            raise NotApplicable(f"{context.label} reads no free text.")
        directions, notes = self._directions(context)
        table: list[dict[str, Cell]] = [
            {"column": text.name, "towards": towards, "words": words, "weight": weight}
            for text in step.texts
            for towards, (target, sign) in directions.items()
            for words, weight in self._heaviest(text, target, sign, context.spellings)
        ]
        return Finding(
            summary=_summary(table),
            rows=table,
            notes=[
                "A weight is the slope of the target on a term's TF-IDF, both standardised, in the "
                "fit on all rows. Words are listed even where the text tells nothing: importance "
                "says whether it does.",
                *notes,
            ],
        )

    def _directions(
        self, context: DiagnosticContext
    ) -> tuple[dict[str, tuple[int, int]], list[str]]:
        """By its name, the score that each direction follows, and its sign."""
        if len(context.classes) > 2:
            codes, notes = classes_to_show(context, self.classes)
            return {context.classes[code]: (code, 1) for code in codes}, notes
        low, high = context.classes or (f"lower {context.target}", f"higher {context.target}")
        return {high: (0, 1), low: (0, -1)}, []

    def _heaviest(
        self, text: ReadText, target: int, sign: int, spellings: Mapping[int, str]
    ) -> Iterator[tuple[str, float]]:
        slopes, listed = sign * text.model.term_weights(target), 0
        for term in np.argsort(-slopes, kind="stable").tolist():
            if slopes[term] <= 0 or listed == self.size:
                return
            if words := [spellings[code] for code in text.model.terms.words_of(term)]:
                is_unspaced = all(east_asian_width(word[0]) == "W" for word in words)
                listed += 1
                yield ("" if is_unspaced else " ").join(words), float(slopes[term])


def _summary(table: list[dict[str, Cell]]) -> str:
    """The first words of each direction, in the column that has the heaviest."""
    if not table:
        return "No word occurs in more than one row."
    column = max(table, key=lambda row: float(str(row["weight"])))["column"]
    lists: dict[Cell, list[str]] = {}
    for row in (row for row in table if row["column"] == column):
        lists.setdefault(str(row["towards"]), []).append(f'"{row["words"]}"')
    parts = [f"{', '.join(own[:_IN_THE_SUMMARY])} towards {name}" for name, own in lists.items()]
    return f"In {column}, these weigh most: {'; '.join(parts[:_IN_THE_SUMMARY])}."
