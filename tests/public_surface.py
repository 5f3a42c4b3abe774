"""The public names and signatures, as text.

After a deliberate change, `python -m tests.public_surface` writes the listing again.
"""

import dataclasses
import importlib
import inspect
import re
from functools import cached_property
from pathlib import Path

from tui_eval._core.study.study import OPTIONS

MODULES = ("tui_eval", "tui_eval.api", "tui_eval.testing")
GIVEN = {
    *("CriterionContext", "DataShape", "Fit", "FitSummary", "FittedModel", "LossSummary"),
    *("Population", "PredictionSet", "SplitsUsed", "Spread", "Standings", "Variable"),
}
"""Dataclasses that only tui-eval builds. Their constructors are free to change."""
HOST_ONLY = {"Estimate": {"note", "inflation", "is_worse"}, "Predictions": {"confusion"}}
LISTING = Path(__file__).with_suffix(".txt")


def public_names():
    for module in map(importlib.import_module, MODULES):
        for name in sorted(module.__all__):
            yield module.__name__, name, getattr(module, name)


def members(cls):
    """Those that the class itself adds, by name."""
    names = {*vars(cls), *inspect.get_annotations(cls)}
    if not dataclasses.is_dataclass(cls) and inspect.isfunction(vars(cls).get("__init__")):
        names |= set(re.findall(r"self\.(\w+)(?::[^=]+)? = ", inspect.getsource(cls.__init__)))
    names -= HOST_ONLY.get(cls.__name__, set())
    return sorted(name for name in names if not name.startswith("_"))


def listing():
    lines = []
    for module, name, value in public_names():
        if is_class(value):
            bases = ", ".join(base.__name__ for base in value.__bases__)
            is_built = dataclasses.is_dataclass(value) and name not in GIVEN
            built = _signature(value) if is_built else ""
            lines.append(f"{module}.{name}{built} < {bases}")
            lines += [f"    {member}{_member(value, member)}" for member in members(value)]
        else:
            lines.append(f"{module}.{name}{_signature(value) if inspect.isfunction(value) else ''}")
    return "\n".join(lines) + "\n"


def is_class(value):
    return isinstance(value, type) and value.__module__.startswith("tui_eval")


def _member(cls, name):
    value = inspect.getattr_static(cls, name, None)
    if isinstance(value, classmethod) or inspect.isfunction(value):
        abstract = " abstract" if getattr(value, "__isabstractmethod__", False) else ""
        return _signature(getattr(cls, name)) + abstract
    if isinstance(value, property | cached_property):
        return " property"
    return f" = {value!r}" if isinstance(value, int | float | str | tuple) else ""


def _signature(function):
    """Without annotations, whose spelling changes with Python and NumPy."""
    signature = inspect.signature(function)
    hidden = HOST_ONLY.get(function.__name__, ())
    public = (each for each in signature.parameters.values() if each.name not in hidden)
    bare = [each.replace(annotation=each.empty) for each in public]
    text = str(inspect.Signature(bare))
    if function.__name__ == "run":
        text += f" options: {', '.join(sorted(OPTIONS.keys() - signature.parameters.keys()))}"
    return text


if __name__ == "__main__":
    LISTING.write_text(listing(), "utf-8")
