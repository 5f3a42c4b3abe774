"""Messages between the app and a child: each is a length, then a pickle."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

HEADER_BYTES = 8
CANCEL = "cancel"
"""Asks the current job to end."""


@dataclass(frozen=True)
class Request:
    job: Callable[..., Any]
    args: tuple[Any, ...]


@dataclass(frozen=True)
class Reply:
    kind: Literal["event", "returned", "raised"]
    value: Any


def pack(message: object) -> bytes:
    body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return len(body).to_bytes(HEADER_BYTES) + body
