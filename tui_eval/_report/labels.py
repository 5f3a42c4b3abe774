"""Shortening labels so that they can still be told apart. Imports nothing heavy."""

import re
from collections.abc import Iterator, Sequence

from rich.cells import cell_len, set_cell_size

_CLASS_PATH = re.compile(r"\bsklearn:(?:\w+\.)+")


def shortened(labels: Sequence[str], width: int, mark: str = "~") -> list[str]:
    """Each within so many cells. `mark` stands for what is left out.

    A candidate keeps its family, then the words that set it apart from the others of that family,
    then its steps, and then whatever options fit. Any other text loses its middle.
    """
    parsed = {label: _Label(label) for label in labels}
    short = {
        label: label if cell_len(label) <= width else own.fitted([*parsed.values()], width, mark)
        for label, own in parsed.items()
    }
    return [short[label] for label in labels]


def without_middle(text: str, width: int, mark: str = "~") -> str:
    if cell_len(text) <= width:
        return text
    tail = set_cell_size(text[::-1], (width - 1) // 2)[::-1]
    return f"{set_cell_size(text, width - 1 - cell_len(tail))}{mark}{tail}"


class _Label:
    """A label split into words.

    Each word's place is the number of its part, and its index there.
    """

    def __init__(self, text: str) -> None:
        self.text = _CLASS_PATH.sub("", text)
        self.parts = [part.split(" ") for part in self.text.split(" | ")]
        self.family = self.parts[-1][0]
        self.places = {
            (part[0], word): (number, place)
            for number, part in enumerate(self.parts)
            for place, word in enumerate(part)
        }

    def fitted(self, others: Sequence["_Label"], width: int, mark: str) -> str:
        is_spec = "=" in self.parts[-1][-1].removeprefix(self.family) or len(self.parts) > 1
        if not is_spec or cell_len(self.text) <= width:
            return without_middle(self.text, width, mark)
        kept = {(len(self.parts) - 1, 0)}
        telling = list(self._telling(others))
        names = [(number, 0) for number in range(len(self.parts))]
        options = sorted(self.places.values(), key=lambda place: -place[0])
        for place in (*telling, *names, *options):
            more = kept | {place, (place[0], 0)}
            if place in telling[:1] or cell_len(self._spelt(more, mark)) <= width:
                kept = more
        if cell_len(text := self._spelt(kept, mark)) <= width:
            return text
        return without_middle(text.removesuffix(f" {mark}"), width, mark)

    def _telling(self, others: Sequence["_Label"]) -> Iterator[tuple[int, int]]:
        """The places of a few words that together tell this label from the others of its family."""
        rivals = [other.places for other in others if other.family == self.family]
        while True:
            lacking = {word: sum(word not in rival for rival in rivals) for word in self.places}
            word = max(lacking, key=lacking.__getitem__)
            if not lacking[word]:
                return
            yield self.places[word]
            rivals = [rival for rival in rivals if word in rival]

    def _spelt(self, kept: set[tuple[int, int]], mark: str) -> str:
        parts = (
            " ".join(word for place, word in enumerate(part) if (number, place) in kept)
            for number, part in enumerate(self.parts)
        )
        return f"{' | '.join(filter(None, parts))} {mark}"
