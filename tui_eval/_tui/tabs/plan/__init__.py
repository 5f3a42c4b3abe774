"""The Plan tab."""

from tui_eval._tui.tabs.plan.tab import PlanTab

__all__ = ["PlanTab"]
