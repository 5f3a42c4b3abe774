"""Writing a new plugin's folder from the template."""

import re
import shlex
import shutil
import sys
from importlib import metadata, resources, util
from pathlib import Path
from string import Template

from tui_eval._core.kinds import Kind
from tui_eval._core.kinds.registry import API_VERSION, PROJECT
from tui_eval._core.support.errors import InputError
from tui_eval._host.catalogue import Catalogue

_NAME = re.compile(r"[a-z0-9]+([_-][a-z0-9]+)*")
_LONGEST_NAME = 40
_TRIALS: dict[Kind, str] = {
    "family": "demo:diabetes --model {} --model linear",
    "ensemble": "demo:diabetes --model {} --model tree",
    "step": "demo:diabetes --model '{} | linear' --model linear",
    "evaluator": "demo:diabetes --evaluator {} --evaluator kfold",
    "criterion": "demo:diabetes --model ridge --criterion {}",
    "metric": "demo:diabetes --model ridge --metric {}",
    "interval": "demo:diabetes --model ridge --interval {}",
    "rule": "demo:diabetes --model ridge --rule {}",
    "search": "demo:diabetes --model knn --search {}",
    "combiner": "demo:diabetes --model ridge --model knn --model {}",
    "diagnostic": "demo:diabetes --model ridge --diagnostic {}",
    "statistic": "bootstrap demo:diabetes --column bmi --statistic {}",
}


def write_plugin(name: str, kind: Kind, parent: Path, catalogue: Catalogue) -> Path:
    """Returns the file that holds the component."""
    # With this prefix, no name can be a keyword or hide another module.
    package = "tui_eval_" + name.replace("-", "_")
    folder = parent / name
    _check_spelling(name)
    if folder.exists():
        raise InputError(f'"{folder}" exists already. Choose another name, or move it away.')
    _check_unused(name, package, catalogue)
    places = {
        "pyproject.toml": "pyproject.toml",
        "README.md": "README.md",
        "plugin.py": f"{package}/__init__.py",
        f"tests/{kind}.py": "tests/test_example.py",
    }
    component = _template(f"components/{kind}.py")
    words = {
        "name": name,
        "package": package,
        "kind": kind,
        "component": component,
        "cls": re.findall(r"^class (\w+)", component, re.MULTILINE)[0],
        "api_version": API_VERSION,
        "trial": trial_command(name, kind),
    }
    try:
        folder.mkdir()
    except OSError as error:
        raise InputError(f'Cannot make the folder "{folder}": {error.strerror}.') from error
    try:
        for template, place in places.items():
            text = Template(_template(template)).substitute(words)
            (folder / place).parent.mkdir(exist_ok=True)
            (folder / place).write_text(text, "utf-8")
    except OSError:
        shutil.rmtree(folder)
        raise
    return folder / places["plugin.py"]


def trial_command(name: str, kind: Kind) -> str:
    """A command that tries out the new component."""
    return "tui-eval " + _TRIALS[kind].format(f"{name}.example")


def install_command(name: str) -> str:
    """The command that installs the plugin into this Python.

    It names the interpreter, as the pip on the path may serve another, and uv's environments have
    none.
    """
    python = shlex.quote(sys.executable)
    has_pip = util.find_spec("pip") is not None
    installer = f"{python} -m pip install" if has_pip else f"uv pip install --python {python}"
    return f"{installer} -e ./{name}"


def _template(name: str) -> str:
    return resources.files(__package__).joinpath(f"plugin_template/{name}.in").read_text("utf-8")


def _check_spelling(name: str) -> None:
    if not _NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        mended = "-".join(re.findall("[a-z0-9]+", name.lower()[:_LONGEST_NAME])) or "my-plugin"
        raise InputError(
            f'"{name}" cannot name a plugin. Use up to {_LONGEST_NAME} lower-case letters and '
            f'digits, with "-" or "_" between words, such as "{mended}".'
        )


def _check_unused(name: str, package: str, catalogue: Catalogue) -> None:
    """Installing the plugin may replace an earlier copy of it, but nothing else."""
    namesakes = list(metadata.distributions(name=name))
    if any(each.entry_points.select(group=PROJECT, value=package) for each in namesakes):
        return
    modules = {component.cls.__module__.partition(".")[0] for component in catalogue.components}
    if namesakes or package in modules:
        raise InputError(
            f'An installed package uses the name "{name}", and the plugin would replace it. '
            "Choose another name."
        )
