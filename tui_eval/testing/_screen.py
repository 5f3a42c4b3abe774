"""The app without a terminal, for snapshot tests."""

import asyncio
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tui_eval._core.study.study import Compute, Study
from tui_eval._store.study_file import with_options

if TYPE_CHECKING:
    from tui_eval._tui.app import EvalApp


def app_screen(
    data: str | os.PathLike[str],
    *,
    press: Sequence[str] = (),
    size: tuple[int, int] = (80, 24),
    plugins: Sequence[str | os.PathLike[str]] = (),
    jobs: int | None = 1,
    cluster: str | None = None,
    **options: object,
) -> str:
    """The text on the screen once the app has run a study and answered each key of `press`.

    The other arguments are those of `tui_eval.run`. Nothing is saved or resumed.
    """
    from tui_eval._tui.app import EvalApp

    with tempfile.TemporaryDirectory() as state:
        app = EvalApp(
            with_options(Study(data=os.fspath(data)), options),
            compute=Compute(jobs=jobs, cluster=cluster),
            plugin_files=[os.fspath(file) for file in plugins],
            state_folder=Path(state),
        )
        return asyncio.run(_drive(app, press, size))


async def _drive(app: "EvalApp", keys: Sequence[str], size: tuple[int, int]) -> str:
    async with app.run_test(size=size) as pilot:
        for pressed in ((), *((key,) for key in keys)):
            await pilot.press(*pressed)
            await pilot.pause()
            await app.settled()
            await pilot.pause()
        # Textual's public screenshot is an SVG, which makes a poor diff.
        strips = app.screen._compositor.render_strips()
        return "".join(f"{strip.text.rstrip()}\n" for strip in strips)
