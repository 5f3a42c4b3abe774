import pytest

from tui_eval._core.study.study import Study
from tui_eval._tui.tabs.data.roles import with_role

IN_USE = ("a", "b")


@pytest.mark.parametrize(
    ("before", "name", "role", "after"),
    [
        ({}, "a", "leave out", {"drop": ("a",)}),
        ({"drop": ("c",)}, "c", "feature", {}),
        ({}, "id", "feature", {"features": ("a", "b", "id")}),
        ({"features": IN_USE}, "a", "leave out", {"features": ("b",)}),
        ({"drop": ("c",)}, "c", "only feature", {"features": ("c",)}),
        ({"features": IN_USE}, "a", "group", {"features": ("b",), "group": "a"}),
        ({"group": "c"}, "c", "time", {"time": "c"}),
        ({"group": "c"}, "c", "weight", {"weight": "c"}),
        ({"weight": "c"}, "c", "exposure", {"exposure": "c"}),
        ({"event": "c=2", "within": 5}, "c", "event", {"event": "c=2", "within": 5}),
        ({"event": "c=2", "within": 5, "competing": ("3",)}, "c", "group", {"group": "c"}),
        ({"weight": "c"}, "c", "group", {"group": "c"}),
        ({"drop": ("c",), "positive": "yes"}, "c", "target", {"target": "c"}),
        ({"picked_by_hand": True}, "c", "target", {"target": "c"}),
        ({}, "a", "category", {"categorical": ("a",)}),
        ({"categorical": ("a",)}, "a", "number", {}),
        ({}, "y", "leave out", {}),
        ({"features": IN_USE}, "a", "prediction", {"features": ("b",), "predictions": ("a",)}),
        ({"predictions": ("c",)}, "c", "feature", {}),
        ({}, "a", "subgroups", {"by": ("a",)}),
        ({"by": ("a",)}, "a", "subgroups", {}),
        ({"score_only": True, "predictions": ("a",)}, "a", "leave out", {"score_only": True}),
    ],
)
def test_a_column_keeps_one_role(before, name, role, after):
    def study(options):
        return Study(**{"target": "y"} | options)

    assert with_role(study(before), IN_USE, name, role) == study(after)
