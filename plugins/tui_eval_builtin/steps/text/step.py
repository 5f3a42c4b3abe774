"""Free text as a few numeric columns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tui_eval.api import (
    Bools,
    Columns,
    DataShape,
    Equation,
    FittedStep,
    Floats,
    Rows,
    Step,
    StepTraits,
    option,
    saved_as,
)
from tui_eval_builtin.steps.text.word_model import WordModel, fit_words


@dataclass(frozen=True, kw_only=True)
class Text(Step):
    """Turns each column of free text into scores, its length and a few components.

    Words and pairs of words are weighted by TF-IDF. Two ridge regressions on them each give a
    score: one penalises all terms alike, and one spares those that go with the target. Training
    rows get their scores from inner folds, which also choose the penalty, so that no row sees its
    own target. More than two classes make two scores each. A model without this step goes without
    the text.

    Source: Wang and Manning (2012), Baselines and bigrams: simple, good sentiment and topic
    classification; Deerwester et al. (1990), Indexing by latent semantic analysis.

    French: texte libre.
    """

    components: int = option(8, minimum=0, help="Leading singular vectors of the TF-IDF to add")
    folds: int = option(5, minimum=2, help="Inner folds")

    sampling_weights = True

    def traits(self) -> StepTraits:
        return StepTraits(codes=None, gaps=None, text=True, weights=True, coefficients=True)

    def shape_after(self, data: DataShape) -> DataShape:
        return replace(data, columns=data.columns + 3, exact=False)

    def describe(self) -> str:
        components = f", {self.components} singular components" if self.components else ""
        return (
            "Free text was replaced by the scores of ridge regressions on the TF-IDF of its words "
            f"and pairs of words, cross-fitted on inner folds{components} and its length."
        )

    def fit(self, rows: Rows) -> FittedStep:
        columns, texts = rows.columns, []
        for feature in np.unique(columns.feature[columns.is_text]):
            first, *_, last = np.flatnonzero(columns.feature == feature).tolist()
            places = slice(first, last + 1)
            model, _ = fit_words(rows.x[:, places], rows, self.folds, self.components)
            texts.append(ReadText(columns.feature_names[first], places, model))
        return ReadTexts(tuple(texts), self.folds, self.components)


@saved_as("read-text")
@dataclass(frozen=True, eq=False)
class ReadText:
    name: str
    places: slice
    """Its columns of word codes."""
    model: WordModel


@saved_as("read-texts")
@dataclass(frozen=True, eq=False)
class ReadTexts(FittedStep):
    texts: tuple[ReadText, ...]
    folds: int
    components: int

    def transform(self, x: Floats) -> Floats:
        made = [text.model.columns(x[:, text.places]) for text in self.texts]
        return np.hstack([x[:, self._kept(x)], *made]) if made else x

    def training_rows(self, rows: Rows) -> Rows:
        if not self.texts:
            return rows
        made = [
            fit_words(rows.x[:, text.places], rows, self.folds, self.components)[1]
            for text in self.texts
        ]
        kept = rows.take_columns(self._kept(rows.x))
        columns = kept.columns.plus(Columns.numbers(list(self._names())))
        return replace(rows, x=np.hstack([kept.x, *made]), columns=columns)

    def explain(self, equation: Equation, given: Columns) -> Equation:
        note = (
            "A text's scores and components sum weights of its words, which only the model holds."
        )
        return replace(equation, notes=[*equation.notes, note]) if self.texts else equation

    def _names(self) -> Iterator[str]:
        return (f"{name} of {text.name}" for text in self.texts for name in text.model.names())

    def _kept(self, x: Floats) -> Bools:
        is_kept = np.ones(x.shape[1], bool)
        for text in self.texts:
            is_kept[text.places] = False
        return is_kept
