"""Opening the app in the terminal."""

import locale
import os
from collections.abc import Sequence

from tui_eval._core.study import Compute, Study
from tui_eval._tui.app import EvalApp


def launch(study: Study, compute: Compute, plugin_files: Sequence[str]) -> None:
    ascii_only = bool(os.environ.get("TUI_EVAL_ASCII")) or (
        os.name == "posix" and locale.getpreferredencoding().upper() != "UTF-8"
    )
    app = EvalApp(study, compute=compute, plugin_files=plugin_files, ascii_only=ascii_only)
    app.run()
    if app.return_code:
        raise SystemExit(app.return_code)
