"""From a spec to components: one method, or a model's whole grid."""

from __future__ import annotations

import ast
import contextlib
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from tui_eval._core.kinds import Kind
from tui_eval._core.kinds.family import DataShape, Family
from tui_eval._core.kinds.step import Step
from tui_eval._core.study.options import Option, Value
from tui_eval._core.study.study import OPTIONS
from tui_eval._core.support.errors import as_input_error, suggest
from tui_eval._host.catalogue import OWN_ORIGIN, Catalogue, Component
from tui_eval._host.configured import BASE, Configured
from tui_eval._host.pipelines import MODELS, parse_pipeline, put_before, shape_after
from tui_eval._host.spec_syntax import Spec, check_grid_size, expand_values, parse_spec

_T = TypeVar("_T")
_OPTION_OF_KIND = {kind: name for name, option in OPTIONS.items() for kind in option.kinds}


def build_method(text: str, kind: Kind, catalogue: Catalogue) -> Configured[Any]:
    """Builds a component that is no model or step, such as an evaluator or a metric."""
    with as_input_error(_OPTION_OF_KIND.get(kind), f'In "{text}"'):
        spec = parse_spec(text)
        method, *others = _expand(catalogue.find(spec.name, kind), spec, catalogue)
        if others:
            raise ValueError(f"{spec.name} takes one value per option. Name it again for another.")
        return method


def build_combiner(text: str, catalogue: Catalogue) -> Configured[Any] | None:
    """`None` where this `--model` is not a combiner."""
    if (
        "|" in text
        or catalogue.find(parse_spec(text).name, *MODELS, "step", "combiner").kind != "combiner"
    ):
        return None
    return build_method(text, "combiner", catalogue)


def build_grid(text: str, catalogue: Catalogue, data: DataShape) -> list[Configured[Family]]:
    """A model's candidates, with the last option varying fastest."""
    with as_input_error(None, f'In "{text}"'):
        *steps, model = parse_pipeline(text, catalogue)
        return _expand_pipeline(steps, model, catalogue, data)


def build_step_grid(text: str, catalogue: Catalogue, data: DataShape) -> list[Configured[Step]]:
    """One step's settings, with no model behind it."""
    with as_input_error(None, f'In "{text}"'):
        spec = parse_spec(text)
        return _with_default_grid(catalogue.find(spec.name, "step"), spec, catalogue, data)


def _expand_pipeline(
    steps: Sequence[Spec], model: Spec, catalogue: Catalogue, data: DataShape
) -> list[Configured[Family]]:
    if not steps:
        return _with_default_grid(catalogue.find(model.name, *MODELS), model, catalogue, data)
    first, *later = steps
    settings = _with_default_grid(catalogue.find(first.name, "step"), first, catalogue, data)
    behind = _expand_pipeline(later, model, catalogue, shape_after(settings, data))
    check_grid_size(len(settings) * len(behind))
    return [put_before(step, family) for step in settings for family in behind]


def _with_default_grid(
    component: Component, spec: Spec, catalogue: Catalogue, data: DataShape
) -> list[Configured[Any]]:
    if not spec.options:
        spec = parse_spec(f"{spec.name} {component.cls.default_grid(data)}")
    return _expand(component, spec, catalogue)


def _expand(component: Component, spec: Spec, catalogue: Catalogue) -> list[Configured[Any]]:
    if component.name.endswith(":"):
        return _expand_open(component, spec)
    if component.kind == "ensemble":
        return _expand_ensemble(component, spec, catalogue)
    options = {key.casefold().replace("_", "-"): text for key, text in spec.options.items()}
    return [_configure(component, each, tuple(options)) for each in _own_grid(component, options)]


def _own_grid(component: Component, given: Mapping[str, str]) -> list[dict[str, Value]]:
    by_name = {option.name: option for option in component.options}
    axes: dict[str, list[Value]] = {}
    for key, text in given.items():
        if key not in by_name:
            advice = suggest(key, by_name) if by_name else "It takes none."
            raise ValueError(f'{component.name} has no option "{key}". {advice}')
        option = by_name[key]
        values = expand_values(text, whole=option.type is int)
        axes[key] = list(dict.fromkeys(option.convert(value) for value in values))
    defaults = {option.name: option.default for option in component.options}
    return [defaults | chosen for chosen in _product(axes)]


def _product(axes: Mapping[str, Sequence[_T]]) -> list[dict[str, _T]]:
    check_grid_size(math.prod(map(len, axes.values())))
    return [dict(zip(axes, row, strict=True)) for row in itertools.product(*axes.values())]


def _configure(
    component: Component,
    params: Mapping[str, Value],
    named: tuple[str, ...],
    base: Configured[Family] | None = None,
) -> Configured[Any]:
    simpler = {option.name: option for option in component.options if option.simpler}
    fields: dict[str, Any] = {option.field: params[option.name] for option in component.options}
    version = component.version
    if base is not None:
        fields[BASE] = base.instance
        params = {BASE: base.spec_name or base.name, **params, **_under_base(base.params)}
        simpler |= _under_base(base.simpler)
        version += base.version
    complexity = tuple(_complexity(option, params[key]) for key, option in simpler.items())
    return Configured(
        component.name,
        component.cls(**fields),
        params,
        named,
        component.origin,
        version,
        complexity,
        simpler,
        spec_name=component.spec_name,
    )


def _under_base(by_option: Mapping[str, _T]) -> dict[str, _T]:
    return {f"{BASE}.{key}": value for key, value in by_option.items()}


def _complexity(option: Option, value: Value) -> float:
    # No limit at all, as in a tree of any depth, is the most complex.
    if value is None:
        return math.inf
    number = option.choices.index(value) if isinstance(value, str) else value
    return number if option.simpler == "lower" else -number


def _expand_ensemble(
    component: Component, spec: Spec, catalogue: Catalogue
) -> list[Configured[Any]]:
    given = {_ensemble_key(key): text for key, text in spec.options.items()}
    default = parse_spec(component.cls.default_base)
    if component.origin == OWN_ORIGIN:
        default = replace(default, name=catalogue.own(default.name, *MODELS))
    base_names = dict.fromkeys(expand_values(given.pop(BASE, default.name)))
    own = {key: text for key, text in given.items() if "." not in key}
    for_base = {key.partition(".")[2]: text for key, text in given.items() if key not in own}
    own_grid = _own_grid(component, own)
    grid: list[Configured[Any]] = []
    for name in base_names:
        inherited = default.options if name.casefold() == default.name else {}
        base_spec = Spec(name, {**inherited, **for_base})
        bases = _expand(catalogue.find(name, *MODELS), base_spec, catalogue)
        check_grid_size(len(grid) + len(own_grid) * len(bases))
        crossed = [
            _configure(component, params, (*own, *(f"{BASE}.{key}" for key in base.named)), base)
            for params in own_grid
            for base in bases
        ]
        grid += _in_written_order(crossed, list(given))
    return grid


def _in_written_order(grid: list[Configured[Any]], keys: list[str]) -> list[Configured[Any]]:
    """Sorts so that the last option written varies fastest, be it the ensemble's or its base's."""
    places: dict[str, dict[Value, int]] = {key: {} for key in keys}

    def place(candidate: Configured[Any]) -> list[int]:
        return [
            seen.setdefault(candidate.params.get(key), len(seen)) for key, seen in places.items()
        ]

    return sorted(grid, key=place)


def _ensemble_key(key: str) -> str:
    head, dot, rest = key.partition(".")
    head = head.casefold().replace("_", "-")
    if dot and head != BASE:
        raise ValueError(f'"{key}" is not an option. Those of the base are written base.{rest}.')
    return head + dot + rest


def _expand_open(component: Component, spec: Spec) -> list[Configured[Any]]:
    """A family such as "prefix:name", whose options are whatever it accepts."""
    suffix = spec.name.partition(":")[2]
    axes = {key: list(map(_literal, expand_values(text))) for key, text in spec.options.items()}
    return [
        Configured(
            component.name + suffix,
            component.cls.from_spec(suffix, params),
            params,
            tuple(params),
            component.origin,
            component.version,
        )
        for params in _product(axes)
    ]


def _literal(text: str) -> Value:
    words: dict[str, Value] = {"true": True, "false": False, "none": None, "inf": math.inf}
    if text.casefold() in words:
        return words[text.casefold()]
    with contextlib.suppress(ValueError, SyntaxError):
        if isinstance(value := ast.literal_eval(text), int | float | str):
            return value
    return text
