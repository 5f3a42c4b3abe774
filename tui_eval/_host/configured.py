"""A component with its options set, as a plan holds it."""

from __future__ import annotations

import contextlib
import inspect
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from tui_eval._core.kinds.step import Step
from tui_eval._core.study.options import Option, Value, spell
from tui_eval._host.spec_syntax import Spec

BASE = "base"
"""The option of an ensemble that names the family of its members."""

_SOURCE = re.compile(r"^Source:(.*?)(?:\n\n|\Z)", re.MULTILINE | re.DOTALL)
_T = TypeVar("_T")


@dataclass(frozen=True, eq=False)
class Configured(Generic[_T]):
    """A component with its options set."""

    name: str
    instance: _T
    params: Mapping[str, Value]
    """Every option."""
    named: tuple[str, ...] = ()
    """The options that the spec set."""
    origin: str = ""
    version: str = ""
    complexity: tuple[float, ...] = ()
    """Orders candidates of one family, simplest first."""
    simpler: Mapping[str, Option] = field(default_factory=dict)
    """The options that make up `complexity`."""
    steps: tuple[Configured[Step], ...] = ()
    """The steps before a model. `instance`, `version` and `complexity` then cover them too."""
    spec_name: str = ""
    """Its name in a spec, if a plugin has taken `name`."""

    @cached_property
    def spec(self) -> str:
        """Its spec, with every option at its exact value."""
        options = {key: spell(value) for key, value in self.params.items()}
        own = Spec(self.spec_name or self.name, options)
        return " | ".join([*(step.spec for step in self.steps), str(own)])

    @property
    def label(self) -> str:
        """Its name and the options that the spec set, rounded for tables."""
        words = [self.name]
        for key, value in self.params.items():
            if key == BASE:
                words.append(str(value))
            elif key in self.named:
                words.append(f"{key}={spell(value, 4)}")
        return " | ".join([*(step.label for step in self.steps), " ".join(words)])

    @property
    def source(self) -> str:
        """The publication that the "Source:" paragraph of its docstring names, if it has one."""
        found = _SOURCE.search(inspect.cleandoc(type(self.instance).__doc__ or ""))
        return " ".join(found[1].split()) if found else ""

    @property
    def description(self) -> str:
        """What its `describe()` returns. A fault there costs the report only those words."""
        component: Any = self.instance
        with contextlib.suppress(Exception):
            if isinstance(words := component.describe(), str):
                return words
        return ""
