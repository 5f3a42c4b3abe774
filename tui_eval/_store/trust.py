"""What a file would run if it were opened, and the refusal to run it without `--trust`."""

import importlib
import re
from collections.abc import Iterable, Iterator

from tui_eval._core.support.errors import InputError

_MOST_NAMED = 5
_ESTIMATOR = re.compile(r"sklearn:([^\s,|]*)", re.IGNORECASE)
# An estimator with this parameter loads pickles from the folder that it names.
_CACHE = re.compile(r"memory\s*=\s*[^\s|]*")


def refusal(subject: str, code: Iterable[str]) -> InputError:
    named = [name[:200] for name in dict.fromkeys(code)]
    more = f" and {len(named) - _MOST_NAMED} more" if len(named) > _MOST_NAMED else ""
    return InputError(
        f"{subject} would run code: {', '.join(named[:_MOST_NAMED])}{more}. Nothing was run. If "
        "you trust whoever made it, pass --trust (in Python, trust=True)."
    )


def code_in_spec(spec: str) -> Iterator[str]:
    """Each `sklearn:` part that could run more than scikit-learn's own estimators."""
    for path in _ESTIMATOR.findall(spec):
        if not _is_scikit_learns_own(path):
            yield f'the import of "{path}"'
        for cache in _CACHE.findall(spec):
            yield f'the pickles in the cache "{cache}"'


def _is_scikit_learns_own(path: str) -> bool:
    """Or is misspelt within one of its public modules, so that nothing would be found."""
    package, _, rest = path.partition(".")
    if package != "sklearn":
        return False
    import sklearn
    from sklearn.base import BaseEstimator

    *modules, name = rest.split(".")
    if not modules or modules[0] not in sklearn.__all__ or {"tests", "externals"} & set(modules):
        return False
    try:
        found = getattr(importlib.import_module(path.rpartition(".")[0]), name)
    except (ImportError, AttributeError):
        return True
    return isinstance(found, type) and issubclass(found, BaseEstimator)
