from textual.events import Key

from tests.tui.driver import opened, write_rows


async def test_keys_that_arrive_together_act_in_the_order_typed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_rows("rows.csv")
    async with opened() as user:
        await user.presses("enter")
        for name in ("x", "backspace", *"rows", "full_stop", *"csv", "enter", "2"):
            character = {"full_stop": "."}.get(name, name if len(name) == 1 else None)
            user.pilot.app.post_message(Key(name, character))
        await user.waits()
        assert user.state.study.data.endswith("rows.csv")
        assert "[2 Plan]" in user.screen
