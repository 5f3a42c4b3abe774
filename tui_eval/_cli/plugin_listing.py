"""The catalogue as text and as JSON."""

import math
import textwrap
from typing import Any

from tui_eval._core.kinds import BASE_CLASSES
from tui_eval._core.study.options import Option, json_value, spell
from tui_eval._core.support.text import printable
from tui_eval._host.catalogue import Catalogue, Component, LoadProblem

_WIDTH = 80
_NAME_WIDTH = 22


def listing_document(catalogue: Catalogue) -> dict[str, Any]:
    return {
        "format": 1,
        "components": [
            {
                "kind": component.kind,
                "name": component.spec_name,
                "origin": component.origin,
                "summary": component.summary,
                "options": [_option_document(option) for option in component.options],
            }
            for component in catalogue.of_kind(*BASE_CLASSES)
        ],
        "failed": [_problem_document(problem) for problem in catalogue.failed],
        "noisy": [_problem_document(problem) for problem in catalogue.noisy],
    }


def listing_text(catalogue: Catalogue) -> str:
    """Problems come last, where they stay on the screen."""
    sections = []
    for kind in BASE_CLASSES:
        components = catalogue.of_kind(kind)
        for origin in dict.fromkeys(component.origin for component in components):
            entries = (_entry(each) for each in components if each.origin == origin)
            sections.append("\n".join([wrapped(f"{kind.title()}, from {origin}"), *entries]))
    sections.append('For the help of one: "tui-eval plugins show NAME".')
    for title, problems in (
        ("Did not load (--debug shows the traceback)", catalogue.failed),
        ("Loaded, but printed", catalogue.noisy),
    ):
        if problems:
            entries = (wrapped(f"{problem.origin}: {problem.reason}", 2) for problem in problems)
            sections.append("\n".join([title, *entries]))
    return "\n\n".join(sections)


def help_text(component: Component) -> str:
    title = wrapped(f"{component.spec_name}: {component.kind}, from {component.origin}")
    paragraphs = [wrapped(" ".join(each.split())) for each in component.help.split("\n\n") if each]
    options = [
        _beside(setting, description) for setting, description in _described_options(component)
    ]
    return "\n\n".join([title, *paragraphs, "\n".join(options) or "It takes no options."])


def wrapped(text: str, indent: int = 0) -> str:
    """Safe for a terminal, whatever a plugin put in it."""
    margin = " " * indent
    return textwrap.fill(
        printable(text),
        _WIDTH,
        initial_indent=margin,
        subsequent_indent=margin,
        break_on_hyphens=False,
        break_long_words=False,
    )


def _entry(component: Component) -> str:
    entry = _beside(component.spec_name, component.summary)
    settings = " ".join(setting for setting, _ in _described_options(component))
    return f"{entry}\n{wrapped(settings, _NAME_WIDTH)}" if settings else entry


def _beside(name: str, text: str) -> str:
    head, body = f"  {printable(name)} ", wrapped(text, _NAME_WIDTH)
    return (head + (body[len(head) :] if len(head) <= _NAME_WIDTH else f"\n{body}")).rstrip()


def _described_options(component: Component) -> list[tuple[str, str]]:
    """Each at its default, with what it means."""
    described = [
        (f"{option.name}={spell(option.default)}", f"{option.help} ({_allowed(option)})")
        for option in component.options
    ]
    if component.kind == "ensemble":
        base = component.cls.default_base.partition(" ")[0]
        described.insert(0, (f"base={base}", "The members' family. Set its options as base.NAME"))
    if component.name.endswith(":"):
        described.append(("NAME=VALUE", "Any option of what is named after the colon"))
    return described


def _allowed(option: Option) -> str:
    kinds = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}
    words = [" or ".join(option.choices) or kinds[option.type]]
    words += [
        f"{name} {bound:,.12g}" for name, bound in option.limits.items() if math.isfinite(bound)
    ]
    return ", ".join([*words, "or none"] if option.optional else words)


def _option_document(option: Option) -> dict[str, Any]:
    return {
        "name": option.name,
        "default": json_value(option.default),
        "allowed": _allowed(option),
        "help": option.help,
    }


def _problem_document(problem: LoadProblem) -> dict[str, str]:
    return {"origin": problem.origin, "reason": problem.reason}
