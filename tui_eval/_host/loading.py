"""Finding plugins and loading each, so that one that fails does not stop the others."""

import importlib.util
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType

import cloudpickle
import pluggy

from tui_eval._core.kinds.registry import PROJECT, Hooks, Registration, Registry
from tui_eval._core.support.capture import captured
from tui_eval._core.support.errors import InputError, describe
from tui_eval._core.support.pickling import PLUGIN_FILE_PREFIX
from tui_eval._host.catalogue import OWN_ORIGIN, Catalogue, LoadProblem
from tui_eval._host.versions import code_digest


def load_plugins(files: Sequence[str] = ()) -> Catalogue:
    """Every installed plugin, then these Python files."""
    paths = [Path(file).expanduser().resolve() for file in files]
    for file, path in zip(files, paths, strict=True):
        if path.suffix != ".py" or not path.is_file():
            raise InputError(f'There is no Python file "{file}" to load as a plugin.')
    paths = list(dict.fromkeys(paths))
    catalogue = Catalogue(files=tuple(map(str, paths)))
    # Ours go first, so that a clash of names cannot take a built-in method away.
    installed = sorted(
        entry_points(group=PROJECT),
        key=lambda entry: (_origin(entry) != OWN_ORIGIN, _origin(entry), entry.name),
    )
    for entry in installed:
        add_plugin(catalogue, entry.load, _origin(entry), entry.dist.version if entry.dist else "")
    first_of_name = {module_name(path): path for path in reversed(paths)}
    for path in paths:
        if first_of_name[module_name(path)] == path:
            add_plugin(catalogue, partial(_import_file, path), path.name)
        else:
            reason = "another plugin file has the same name; rename one of them"
            catalogue.failed.append(LoadProblem(path.name, reason))
    return catalogue


def add_plugin(
    catalogue: Catalogue, load: Callable[[], object], origin: str, version: str = ""
) -> None:
    """Registers what `load` returns: a module, or any object that implements the hook."""
    with captured() as call:
        plugin = load()
        staged = _registrations(plugin)
        catalogue.merge(staged, origin, f"{version}+{code_digest(_top_module(plugin))}")
    if call.error is not None:
        catalogue.failed.append(LoadProblem(origin, describe(call.error), call.traceback))
    if output := " ".join(call.printed.split()):
        catalogue.noisy.append(LoadProblem(origin, f"printed while loading: {output[:200]}"))


def module_name(path: Path) -> str:
    """A module name for a plugin file that is the same in every process, so its classes pickle."""
    return f"{PLUGIN_FILE_PREFIX}{path.stem.replace('.', '_')}"


def _import_file(path: Path) -> ModuleType:
    name = module_name(path)
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = importlib.util.module_from_spec(spec)
    sys.modules[name] = module
    # Compiled afresh: cached bytecode misses an edit made within the same second.
    code = compile(path.read_bytes(), path, "exec", dont_inherit=True)
    try:
        exec(code, vars(module))
    except ModuleNotFoundError as error:
        if (path.parent / f"{error.name}.py").is_file():
            raise ValueError(
                f"a plugin file cannot import {error.name}.py beside it; put both in a package, "
                'which "tui-eval plugins new" starts'
            ) from error
        raise
    # No other process can import a lone file, so its classes travel whole.
    cloudpickle.register_pickle_by_value(module)
    if _defines_an_estimator(module) and _is_free(path.stem, name):
        # A spec, or a model saved while the file was on the path, imports it by its own name.
        sys.modules[path.stem] = module
    return module


def _defines_an_estimator(plugin: object) -> bool:
    """Whether it is a module with a class of its own in the style of scikit-learn."""
    return isinstance(plugin, ModuleType) and any(
        isinstance(each, type)
        and each.__module__ == plugin.__name__
        and hasattr(each, "get_params")
        for each in vars(plugin).values()
    )


def _is_free(stem: str, name: str) -> bool:
    """Whether the file's own name would hide no other module."""
    if stem in sys.modules:
        return sys.modules[stem].__name__ == name
    found = importlib.util.find_spec(stem) if stem.isidentifier() else None
    return found is None or found.origin == sys.modules[name].__file__


def _origin(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.name


def _registrations(plugin: object) -> list[Registration]:
    manager = pluggy.PluginManager(PROJECT)
    manager.add_hookspecs(Hooks)
    try:
        manager.register(plugin)
        manager.check_pending()
    except pluggy.PluginValidationError as error:
        raise ValueError(
            "the function marked with @hookimpl must be exactly tui_eval_register(registry)"
        ) from error
    if not manager.hook.tui_eval_register.get_hookimpls() and not _defines_an_estimator(plugin):
        raise ValueError("it has no function tui_eval_register(registry) marked with @hookimpl")
    staged: list[Registration] = []
    manager.hook.tui_eval_register(registry=Registry(staged))
    return staged


def _top_module(plugin: object) -> ModuleType | None:
    name = plugin.__name__ if isinstance(plugin, ModuleType) else type(plugin).__module__
    return sys.modules.get(name.partition(".")[0])
