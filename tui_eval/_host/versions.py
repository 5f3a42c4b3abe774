"""The versions of the code that a fit depends on, so that a stale fit is never reused."""

import contextlib
import hashlib
import importlib.metadata
import re
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import ModuleType

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "lightgbm")
_IMPORTED_PACKAGE = re.compile(r":(\w+)\.")


def fit_environment(spec: str) -> tuple[object, ...]:
    """The numerical libraries, and each package that the spec imports, as "prefix:a.B" does."""
    packages = (sys.modules.get(name) for name in _IMPORTED_PACKAGE.findall(spec))
    versions = (getattr(each, "__version__", None) or code_digest(each) for each in packages)
    return (numerical_libraries(), *versions)


@cache
def numerical_libraries() -> dict[str, str]:
    """The version of each that is installed, found without importing it."""
    found = {}
    for name in _LIBRARIES:
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            found[name] = importlib.metadata.version(name)
    return found


@cache
def code_digest(top: ModuleType | None) -> str:
    """A digest of the code itself, as an editable install changes without a new version."""
    digest = hashlib.sha256()
    for path in _source_files(top):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def _source_files(top: ModuleType | None) -> Iterable[Path]:
    file = getattr(top, "__file__", None)
    if file is None:
        return []
    return sorted(Path(file).parent.rglob("*.py")) if hasattr(top, "__path__") else [Path(file)]
