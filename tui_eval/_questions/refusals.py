"""Refusing the options that cannot go with a question."""

from collections.abc import Mapping

from tui_eval._core.study.study import OPTIONS, Study
from tui_eval._core.support.errors import InputError


def refuse_options(study: Study, asking: str, reasons: Mapping[str, str]) -> None:
    """`asking` is the field that asks the question, and `reasons` are by the field refused."""
    for name, reason in reasons.items():
        if getattr(study, name) != OPTIONS[name].default:
            flags = f"{OPTIONS[name].flag} cannot go with {OPTIONS[asking].flag}"
            raise InputError(f"{flags}, as {reason}.", name)


def of_classes(instead: str) -> dict[str, str]:
    """The reasons to refuse the options that need classes, given what the target is `instead`."""
    return dict.fromkeys(("positive", "threshold", "cost"), f"it is for classes, and {instead}")
