"""Opening the app in the terminal."""

from collections.abc import Sequence

from tui_eval._core.study import Compute, Study
from tui_eval._tui.app import EvalApp


def launch(study: Study, compute: Compute, plugin_files: Sequence[str]) -> None:
    EvalApp(study, compute=compute, plugin_files=plugin_files).run()
