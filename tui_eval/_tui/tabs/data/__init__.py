"""The Data tab."""

from tui_eval._tui.tabs.data.tab import DataTab

__all__ = ["DataTab"]
