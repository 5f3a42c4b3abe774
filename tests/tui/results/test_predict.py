from pathlib import Path

import numpy as np
import pytest

from tests.forecasts import shops
from tests.tui.driver import opened, write_rows


def study():
    Path("new.csv").write_text("id,b,a\n[/]one,0.5,1\ntwo,0,99\n")
    return write_rows("rows.csv") | {"models": ("linear",)}


async def apply_to(user, name):
    await user.presses("6", "enter")
    await user.enters(name)


async def test_predictions_are_previewed_with_their_notices_and_written():
    async with opened(**study()) as user:
        await apply_to(user, "new.csv")
        assert "! There are values outside the training range in 1 row" in user.reads
        await user.presses("down", "enter", "enter")
        assert "[/]one" in user.reads
        await user.presses("down", "enter")
        await user.enters("100")
        assert "✗ Give a percentage between 0 and 100" in user.reads
        await user.enters("80")
        assert "About 80% of true values should lie between low and high" in user.reads
        await user.presses("down", "enter", "enter")
        held_out = user.state.finished.selected.held_out.predictions
        assert "✓ 2 rows in new-predictions.csv" in user.reads
    rows = np.loadtxt("rows.csv", delimiter=",", skiprows=1)
    weights = np.linalg.lstsq(np.column_stack([rows[:, :2], np.ones(90)]), rows[:, 2])[0]
    written = np.loadtxt("new-predictions.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3))
    predicted, low, high = written.T
    assert predicted == pytest.approx(np.array([[1, 0.5, 1], [99, 0, 1]]) @ weights)
    assert (low + high) / 2 == pytest.approx(predicted)
    misses = np.abs(held_out.truth - held_out.values)
    assert (high - low)[0] / 2 == pytest.approx(np.quantile(misses, 0.8), rel=0.25)


async def test_a_file_is_replaced_only_when_asked_and_the_data_never():
    Path("new-predictions.csv").write_text("precious")
    async with opened(**study()) as user:
        data = Path("rows.csv").read_text()
        await apply_to(user, "new.csv")
        await user.moves_to("Write the predictions")
        await user.presses("enter", "enter", "enter")
        assert Path("new-predictions.csv").read_text() == "precious"
        await user.presses("enter", "enter", "down", "enter")
        assert "prediction" in Path("new-predictions.csv").read_text()
        await user.presses("enter")
        await user.enters("rows.csv")
        await user.presses("down", "enter")
        assert '✗ "rows.csv" is an input' in user.reads
        assert Path("rows.csv").read_text() == data


async def test_a_missing_column_is_named_under_its_file_and_the_run_can_still_be_saved():
    Path("short.csv").write_text("a,c\n1,2\n3,4\n")
    async with opened(**study()) as user:
        await apply_to(user, "short.csv")
        assert 'short.csv ✗ The model needs 1 column that the file lacks: "b"' in user.reads
        await user.moves_to("Save it")
        await user.presses("enter", "enter")
        assert "✓ open rows-run/report.html in a browser" in user.reads
    assert Path("rows-run/report.md").is_file()


async def test_a_forecast_is_drawn_and_written_with_no_file():
    shops().to_csv("shops.csv", index=False)
    study = {"data": "shops.csv", "target": "y", "horizon": 6, "models": ("naive column=smoothed",)}
    async with opened(**study) as user:
        await user.presses("4")
        assert "What comes next?" in user.reads
        assert "2020" in user.reads
        await user.presses("6", "enter")
        assert "Predictions for 18 rows" in user.reads
        await user.moves_to("Write the predictions")
        await user.presses("enter", "enter")
        assert "✓ 18 rows in forecast.csv" in user.reads
    assert Path("forecast.csv").read_text().startswith("shop,month,prediction\na,2021-01-01,")


async def test_an_averaged_forecast_opens_on_its_forecast_and_not_on_its_members():
    shops().to_csv("shops.csv", index=False)
    models = ("average within=9", "naive column=smoothed,last-value")
    study = {"data": "shops.csv", "target": "y", "horizon": 6, "rule": "first margin=9"}
    async with opened(**study, models=models) as user:
        await user.presses("4")
        assert "★ average within=9 of 2" in user.reads
        assert "[Forecast]" in user.reads
