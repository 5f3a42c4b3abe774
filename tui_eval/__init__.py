"""Which model should I use, and how wrong will it really be?

    comparison = tui_eval.run(frame, target="price", models=["ridge", "knn"])
    comparison.table
    comparison.winner.predict(new_rows)

Plugins import `tui_eval.api` instead.
"""

from typing import TYPE_CHECKING

from tui_eval._core.support.errors import InputError, RunFailed

__all__ = [
    "Check",
    "Comparison",
    "InputError",
    "RunFailed",
    "Winner",
    "check",
    "compare",
    "load_winner",
    "run",
    "score",
]

if TYPE_CHECKING:
    from tui_eval._workflow.python_api import (
        Check,
        Comparison,
        Winner,
        check,
        compare,
        load_winner,
        run,
        score,
    )
else:

    def __getattr__(name: str) -> object:
        """Imports on first use, so that the app opens before numpy and pandas have loaded."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from tui_eval._workflow import python_api

        return getattr(python_api, name)

    def __dir__() -> list[str]:
        return __all__
