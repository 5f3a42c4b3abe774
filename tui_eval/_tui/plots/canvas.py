"""A grid of cells to draw on, each a character or 2 × 4 braille dots."""

from collections.abc import Iterator, Sequence
from itertools import cycle, groupby, pairwise
from typing import TypeAlias

from tui_eval._tui.plots.glyphs import BRAILLE, DOT_BITS

Point: TypeAlias = tuple[float, float]
"""Shares of the width and of the height, from the lower left corner."""
Run: TypeAlias = tuple[str, str]
"""Some text, and the name of its ink."""


class Canvas:
    """What is drawn later covers what was there, except that dots add up."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._cells: list[list[Run]] = [[(" ", "")] * width for _ in range(height)]

    def column(self, x: float) -> int:
        return self._dot_of((x, 0))[0] // 2

    def row(self, y: float) -> int:
        return self._dot_of((0, y))[1] // 4

    def put(self, column: int, row: int, glyph: str, ink: str) -> None:
        if 0 <= column < self.width and 0 <= row < self.height:
            self._cells[row][column] = (glyph, ink)

    def dot(self, point: Point, ink: str) -> None:
        self._ink_dot(*self._dot_of(point), ink)

    def line(self, points: Sequence[Point], dashes: str, ink: str) -> None:
        dots = [self._dot_of(point) for point in points]
        path = [dot for ends in pairwise(dots) for dot in self._between(*ends)] + dots[-1:]
        for (x, y), dash in zip(path, cycle(dashes)):
            if dash != " ":
                self._ink_dot(x, y, ink)

    def lines(self) -> list[list[Run]]:
        return [
            [("".join(glyph for glyph, _ in run), ink) for ink, run in groupby(row, lambda c: c[1])]
            for row in self._cells
        ]

    def _dot_of(self, point: Point) -> tuple[int, int]:
        return round(point[0] * (2 * self.width - 1)), round((1 - point[1]) * (4 * self.height - 1))

    def _between(self, start: tuple[int, int], end: tuple[int, int]) -> Iterator[tuple[int, int]]:
        """The dots along a line, without its last one and those far off the canvas."""
        across, down = end[0] - start[0], end[1] - start[1]
        steps = max(abs(across), abs(down))
        reach = 2 * self.width + 4 * self.height
        # Only the stretch next to each end can be in view, if either end is.
        for step in (*range(min(steps, reach)), *range(max(reach, steps - reach), steps)):
            yield start[0] + round(across * step / steps), start[1] + round(down * step / steps)

    def _ink_dot(self, x: int, y: int, ink: str) -> None:
        column, row = x // 2, y // 4
        if 0 <= column < self.width and 0 <= row < self.height:
            bits = ord(self._cells[row][column][0]) - BRAILLE
            bits = (bits if 0 <= bits < 256 else 0) | DOT_BITS[y % 4][x % 2]
            self._cells[row][column] = (chr(BRAILLE + bits), ink)
