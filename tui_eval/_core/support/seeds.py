"""Seeds and fingerprints that derive from keys, never from the order of execution."""

import hashlib
from typing import Any

import numpy as np


def fingerprint(*parts: Any) -> str:
    """A digest of arrays' contents and of other values' reprs."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            digest.update(f"{part.dtype.str}{part.shape}".encode())
            digest.update(np.ascontiguousarray(part).reshape(-1).view(np.uint8).data)
        else:
            digest.update(repr(part).encode())
        digest.update(b"\0")
    return digest.hexdigest()[:32]


def derive_seed(*key: Any) -> int:
    """A seed that NumPy and scikit-learn both accept."""
    return int(fingerprint(*key)[:8], 16) >> 1


def derive_rng(*key: Any) -> np.random.Generator:
    return np.random.default_rng(derive_seed(*key))
