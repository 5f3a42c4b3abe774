"""Limiting linear algebra to one thread, so that a fit gives the same digits wherever it runs."""

import contextlib
import os
import sys
from collections.abc import Iterator, Mapping
from functools import lru_cache

from threadpoolctl import ThreadpoolController

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


@contextlib.contextmanager
def one_thread() -> Iterator[None]:
    """threadpoolctl caps the libraries already loaded; the variables cap those loaded later."""
    with environment(ONE_THREAD), _controller(len(sys.modules)).limit(limits=1):
        yield


@contextlib.contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in variables}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


@lru_cache(maxsize=1)
def _controller(modules_loaded: int) -> ThreadpoolController:
    """Cached by the number of loaded modules, as the search is slow and only imports change it."""
    return ThreadpoolController()
