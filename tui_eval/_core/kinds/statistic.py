"""Statistics, for the bootstrap of a column."""

from abc import ABC, abstractmethod
from typing import ClassVar

from tui_eval._core.support.arrays import Floats


class Statistic(ABC):
    columns: ClassVar[int] = 1

    @abstractmethod
    def compute(self, values: Floats) -> Floats:
        """From (..., rows, columns) to (...), so that many samples cost one call."""
