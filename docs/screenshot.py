"""Draws the README's picture: `python docs/screenshot.py` writes docs/screenshot.svg."""

import asyncio
import re
import tempfile
from pathlib import Path

from tui_eval._core.study.study import Compute, Study
from tui_eval._tui.app import EvalApp

STUDY = Study(data="demo:breast-cancer")
SIZE = (140, 26)


async def picture() -> str:
    with tempfile.TemporaryDirectory() as state:
        app = EvalApp(STUDY, compute=Compute(jobs=1), state_folder=Path(state))
        async with app.run_test(size=SIZE) as pilot:
            await app.settled()
            await pilot.press("r")
            await app.settled()
            await pilot.pause(1.5)  # The plot is drawn a moment after the table.
            svg = app.export_screenshot(title="tui-eval", simplify=True)
    # Some viewers would drop the spaces that align the columns.
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1)
    # The picture fetches no font: the reader's own monospace will do.
    return re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)


if __name__ == "__main__":
    Path(__file__).with_name("screenshot.svg").write_text(asyncio.run(picture()), encoding="utf-8")
