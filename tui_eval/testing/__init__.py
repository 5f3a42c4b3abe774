"""For the tests of a plugin. `docs/plugin-reference.md` describes each name."""

from tui_eval.testing._conformance import assert_conforms
from tui_eval.testing._samples import sample_rows

__all__ = ["assert_conforms", "sample_rows"]
