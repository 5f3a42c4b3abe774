"""What the header says while work is under way."""

from types import SimpleNamespace

import pytest

from tui_eval._core.results.events import Progress
from tui_eval._core.study.study import Study
from tui_eval._tui.state import State
from tui_eval._tui.widgets import header

CHOSEN = SimpleNamespace(winner="a row")


@pytest.mark.parametrize(
    ("known", "said"),
    [
        ({"is_reading": True}, "reading… 12 s so far"),
        ({"progress": Progress("Fitting", 34, 470, 0, None, 0)}, "34 of 470 fits"),
        ({"progress": Progress("Fitting", 34, 470, 0, 9, 0.5)}, "━━━━━━────── 50% 9 s"),
        (
            {"progress": Progress("Nested fold 2 of 5", 34, 470, 0, 9, 0.5), "result": CHOSEN},
            "nested fold 2 of 5 ━━━━━━────── 50% 9 s",
        ),
        (
            {"progress": Progress("Fitting", 470, 470, 0, 0, 1), "result": CHOSEN},
            "final estimate… 12 s so far",
        ),
    ],
)
def test_a_long_step_shows_its_progress_or_else_its_time_so_far(known, said, monkeypatch):
    headline = header.Headline(State(Study(), phase="running", **known))
    for now in (100, 112):
        monkeypatch.setattr(header, "time", SimpleNamespace(monotonic=lambda now=now: now))
        line = headline.render().plain
    assert line.strip().endswith(said)
