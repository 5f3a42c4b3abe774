"""Figures as matplotlib lays them out."""

from itertools import combinations

import pytest

from tui_eval._core.explanations.figure import Axis, Figure, Series
from tui_eval._report.document import drawing

LONG = "satisfaction_with_the_service_during_the_most_recent_stay"


def painted(monkeypatch, figure, is_half):
    canvases = []
    monkeypatch.setattr(drawing, "_saved", lambda canvas: canvases.append(canvas))
    drawing.draw(figure, "figure.svg", is_half=is_half)
    canvases[0].draw_without_rendering()
    return canvases[0]


@pytest.mark.parametrize(
    ("names", "is_half"), [((), False), ((), True), ((f"{LONG} a", f"{LONG} b"), True)]
)
def test_long_labels_stay_on_the_page_and_the_legend_off_the_data(monkeypatch, names, is_half):
    series = tuple(Series(f"{LONG} {n}", (0, 1), (n * 1e-9, -n * 1e-9)) for n in range(10))
    figure = Figure(series=series, x=Axis(LONG, names=names), y=Axis(f"predicted {LONG}"))
    canvas = painted(monkeypatch, figure, is_half)
    (axes,) = canvas.axes
    (legend,) = filter(None, [*canvas.legends, axes.get_legend()])
    labels = [
        text for text in (axes.xaxis.label, axes.yaxis.label, *canvas.texts) if text.get_text()
    ]
    boxes = [each.get_window_extent() for each in (axes, legend, *labels)]
    assert len(labels) == 2
    assert all(canvas.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_only_the_guide_is_dotted(monkeypatch):
    series = tuple(Series(str(n), (0, 1), (0, n)) for n in range(5))
    figure = Figure(series=series, guide=Series("", (0, 1), (0, 1)))
    lines = painted(monkeypatch, figure, False).axes[0].lines
    assert [line.get_linestyle() for line in lines].count(":") == 1


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1e24, "1e24"),
        (2.0000000000000004e24, "2e24"),
        (-2.5e-6, "−0.0000025"),
        (2.5e6, "2.5M"),
        (25_000, "25,000"),
    ],
)
def test_a_tick_has_no_idle_characters(value, text):
    assert drawing._tick(value, None) == text
