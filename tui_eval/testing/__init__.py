"""For the tests of a plugin. `docs/reference/plugin-reference.md` describes each name."""

from tui_eval.testing._conformance import assert_conforms
from tui_eval.testing._samples import sample_rows
from tui_eval.testing._screen import app_screen

__all__ = ["app_screen", "assert_conforms", "sample_rows"]
