"""The Compare tab."""

from tui_eval._tui.tabs.compare.tab import CompareTab

__all__ = ["CompareTab"]
