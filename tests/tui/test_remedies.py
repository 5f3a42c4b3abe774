"""The Data tab mends with one key what it diagnoses."""

from pathlib import Path

import numpy as np
import pytest

from tests.flats import flats, write_csv
from tests.tui.driver import opened
from tui_eval._tui.dialogs.files import list_folder

ROWS = 60
AGE, PRICE = flats(ROWS)["age"], flats(ROWS)["price"]
CASES = {
    "outlier": ("extra", [-99999, *AGE[1:]], {}, {"missing": ("-99999",)}),
    "gap word": ("extra", ["none", "oak", "pine"] * 20, {}, {"missing": ("none",)}),
    "codes": ("ZipCode", [1010, 4020, 8010] * 20, {}, {"categorical": ("ZipCode",)}),
    "amounts": ("extra", ["010", "020", "300"] * 20, {}, {"numeric": ("extra",)}),
    "one label": (
        "extra",
        ["Oak", "oak", "oak", "pine"] * 15,
        {"categorical": ("extra",)},
        {"categorical": ()},
    ),
    "leak": ("extra", 2 * PRICE, {}, {"drop": ("extra",)}),
    "weight": ("pweight", np.arange(ROWS) % 7 + 0.5, {}, {"weight": "pweight"}),
}


@pytest.mark.parametrize("case", CASES)
async def test_one_key_makes_the_change_that_is_offered(case):
    name, cells, options, changes = CASES[case]
    write_csv(Path("rows.csv"), {"area": flats(ROWS)["area"], name: cells, "price": PRICE})
    async with opened(data="rows.csv", **options) as user:
        await user.moves_to(name)
        assert "Press f to " in user.reads
        await user.presses("f")
        assert {field: getattr(user.state.study, field) for field in changes} == changes
        assert user.state.error is None
        assert not any(each.is_fault for each in user.state.data.remedies.values())


def test_the_file_picker_lists_what_can_be_opened_and_any_file_that_is_named_in_full(tmp_path):
    for name in ("a.CSV", "b.png", "c.sh", "d.toml", "e.parquet"):
        (tmp_path / name).touch()
    (tmp_path / "v1.2").mkdir()
    assert set(list_folder(tmp_path)) >= {"a.CSV", "d.toml", "e.parquet", "v1.2/"}
    assert not {"b.png", "c.sh"} & set(list_folder(tmp_path))
    assert list(list_folder(tmp_path, "c.sh")) == ["c.sh"]
