"""Opening the app in the terminal."""

import gc
import locale
import os
from collections.abc import Sequence

from tui_eval._core.study import Compute, Study
from tui_eval._tui.app import EvalApp


def launch(study: Study, compute: Compute, plugin_files: Sequence[str]) -> None:
    ascii_only = bool(os.environ.get("TUI_EVAL_ASCII")) or (
        os.name == "posix" and locale.getpreferredencoding().upper() != "UTF-8"
    )
    # At the usual pace, a table of thousands of rows sets off full collections that stall keys.
    gc.set_threshold(50_000, 20)
    app = EvalApp(study, compute=compute, plugin_files=plugin_files, ascii_only=ascii_only)
    app.run()
    if app.return_code:
        raise SystemExit(app.return_code)
