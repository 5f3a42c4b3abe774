"""What a confusion matrix says of each class. Imports nothing heavy."""

from dataclasses import dataclass

from tui_eval._core.result import Confusion


@dataclass(frozen=True)
class ClassFigures:
    """One class against all the others. A rate of no rows is `None`."""

    label: str
    rows: int
    sensitivity: float | None
    specificity: float | None
    precision: float | None


def class_figures(confusion: Confusion) -> list[ClassFigures]:
    total = sum(map(sum, confusion.counts))
    figures = []
    for code, label in enumerate(confusion.labels):
        right, rows = confusion.counts[code][code], sum(confusion.counts[code])
        called = sum(row[code] for row in confusion.counts)
        specificity = _rate(total - rows - called + right, total - rows)
        figures.append(
            ClassFigures(label, rows, _rate(right, rows), specificity, _rate(right, called))
        )
    return figures


def _rate(count: int, out_of: int) -> float | None:
    return count / out_of if out_of else None
