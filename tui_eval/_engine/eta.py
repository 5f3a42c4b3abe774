"""The count of fits done, and the estimated time left."""

from __future__ import annotations

from collections import Counter

from tui_eval._core.results.events import Progress


class Eta:
    def __init__(self, planned: Counter[int], *, resamples: bool) -> None:
        """`planned` holds how many fits each `--model` needs."""
        self.stage = "Fitting"
        self._left = planned.copy()
        self._total = planned.total()
        self._reused = 0
        self._share_done = 0.0
        self._resamples = resamples
        self._seconds, self._timed_fits = dict.fromkeys(planned, 0.0), Counter[int]()

    def count(self, grid: int, fits: int, *, reused: bool = False) -> None:
        if grid in self._left:
            fits = min(fits, self._left[grid])
            self._left[grid] -= fits
            self._reused += fits if reused else 0

    def time(self, grid: int, fits: int, seconds: float, *, on_all_rows: bool) -> None:
        # A fit on all rows pays for imports and takes no fast route, so it says little.
        if grid in self._seconds and not (on_all_rows and self._resamples):
            self._seconds[grid] += seconds
            self._timed_fits[grid] += fits

    def known_seconds_left(self) -> float:
        """On one core, for the grids that have been timed."""
        timed = self._timed_fits.items()
        return sum(self._left[grid] * self._seconds[grid] / fits for grid, fits in timed if fits)

    def progress(self, workers: int) -> Progress:
        all_timed = all(self._timed_fits[grid] for grid, left in self._left.items() if left)
        left = self.known_seconds_left()
        spent = sum(self._seconds.values())
        if all_timed and spent:
            self._share_done = max(self._share_done, spent / (spent + left))
        return Progress(
            stage=self.stage,
            fits_done=self._total - self._left.total(),
            fits_total=self._total,
            fits_reused=self._reused,
            seconds_left=left / workers if all_timed else None,
            share_done=self._share_done,
        )
