import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.cells import cell_len
from textual.app import App

from tui_eval._core.explanations.figure import Axis, Figure, Mark, Series
from tui_eval._tui.plots import heat_map
from tui_eval._tui.plots.heat_map import Heat
from tui_eval._tui.plots.plot import Plot, draw
from tui_eval._tui.plots.scale import Scale

NUMBERS = st.none() | st.floats() | st.sampled_from([1.0, 1 + 1e-15, 1 + 1e-8, 0.0])
SIZES = st.tuples(st.integers(0, 90), st.integers(0, 20))


def lines_of(drawn):
    return ["".join(text for text, _ in line) for line in drawn]


@pytest.mark.parametrize(
    ("axis", "values", "labels"),
    [
        (Axis(), [0.13, 0.47], ["0.2", "0.3", "0.4"]),
        (Axis(), [-10, 10], ["-10", "-5", "0", "5", "10"]),
        (Axis(log=True), [1e-7, 1e2], ["0.000001", "0.0001", "0.01", "1", "100"]),
        (Axis(log=True), [2, 40], ["2", "5", "10", "20"]),
        (Axis(limits=(0, 1)), [0.4, 50], ["0", "0.5", "1"]),
    ],
)
def test_ticks_are_round_numbers(axis, values, labels):
    assert [label for _, label in Scale.around(axis, values).ticks(5)] == labels


def test_a_point_falls_at_its_ticks():
    line = Series("", [1, 100], [0, 2])
    figure = Figure(series=(line,), x=Axis(log=True), marks=(Mark(10, 1),))
    lines = lines_of(draw(figure, 43, 12))
    (marked,) = (line for line in lines if "★" in line)
    assert marked.lstrip().startswith("1┤")
    assert lines[-2][marked.index("★")] == "┬"
    assert lines[-1][marked.index("★") - 1 :].startswith("10 ")


def test_series_differ_without_colour():
    series = tuple(Series(name, [0, 1], [y, y]) for y, name in enumerate("abcd"))
    legend = lines_of(draw(Figure(series=series), 60, 12))[0]
    samples = [key.rpartition(" ")[0] for key in legend.strip().split("  ")]
    assert len(set(samples)) == 4


@pytest.mark.parametrize(("points", "glyph"), [(3, "┴"), (50, "░")])
def test_intervals_are_whiskers_where_there_is_room_and_else_a_band(points, glyph):
    series = Series("", range(points), [2] * points, [1] * points, [3] * points)
    assert glyph in "".join(lines_of(draw(Figure(series=(series,)), 60, 12)))


def test_a_gap_breaks_the_line():
    series = Series("", range(5), [1, 1, math.nan, 1, 1])
    (drawn,) = (x for x in lines_of(draw(Figure(series=(series,)), 60, 9)) if "●" in x)
    assert drawn.split("●")[2].isspace()


@pytest.mark.slow
@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(NUMBERS, NUMBERS, NUMBERS, NUMBERS), max_size=8),
    st.tuples(NUMBERS, NUMBERS),
    st.booleans(),
    SIZES,
)
def test_any_numbers_fit_any_size(points, limits, log, size):
    series = Series("\x1b[31m漢" * 50, *([point[part] for point in points] for part in range(4)))
    axes = {"x": Axis("漢\n" * 50, log=log), "y": Axis(log=log, limits=limits)}
    lines = lines_of(draw(Figure(series=(series,), marks=(Mark(*limits),), **axes), *size))
    assert all(line.isprintable() for line in lines)
    if len(lines) > 1:
        assert len(lines) == size[1]
        assert max(cell_len(line.rstrip()) for line in lines) <= size[0]


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.lists(st.lists(NUMBERS, min_size=3, max_size=3), min_size=1, max_size=4), SIZES)
def test_a_heat_map_takes_any_numbers_and_names(values, size):
    heat = Heat(values, ["\x1b漢" * 40] * len(values), ["a", "漢" * 40, "\n"], marked=(0, 1))
    assert all(line.isprintable() for line in lines_of(heat_map.draw(heat, *size)))


def test_a_heat_map_shades_by_rank_and_keeps_its_cursor_in_view():
    values = [[float(row)] for row in range(39)] + [[1e5]]
    names = [f"r{row}" for row in range(40)]
    lines = lines_of(heat_map.draw(Heat(values, names, ["c"], cursor=(30, 0)), 40, 5))
    assert [line.split() for line in lines[2:]] == [
        ["r29", "29▓▓"],
        ["r30", "◆30██"],
        ["r31", "31██"],
    ]


async def test_moving_a_mark_repaints_only_its_lines(monkeypatch):
    def marked_at(place):
        return Figure(series=(Series("", [0, 1], [0, 1]),), marks=(Mark(place, place),))

    async with App().run_test(size=(60, 20)) as pilot:
        await pilot.app.mount(plot := Plot())
        plot.show(marked_at(0.2))
        await pilot.pause()
        repainted = []
        monkeypatch.setattr(plot, "refresh", lambda *regions, **_: repainted.extend(regions))
        plot.show(marked_at(0.8))
        assert [region.height for region in repainted] == [1, 1]
