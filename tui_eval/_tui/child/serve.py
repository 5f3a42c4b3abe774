"""A child's main loop: one job at a time, until the app goes away."""

import os
import pickle
import queue
import signal
import threading
from typing import BinaryIO

from tui_eval._core.support.errors import Cancelled, InputError, RunFailed, describe
from tui_eval._tui.child.context import ChildContext
from tui_eval._tui.child.kill import kill_tree
from tui_eval._tui.child.protocol import CANCEL, HEADER_BYTES, Reply, Request, pack

_NICENESS = 10
_Inbox = queue.SimpleQueue[tuple[bytes, threading.Event]]


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        # Workers inherit this. They fill every core, and a key must not wait its turn behind them.
        os.nice(_NICENESS)
    incoming, outgoing = _take_pipes()
    inbox: _Inbox = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(incoming, inbox), daemon=True).start()

    def send(message: bytes) -> None:
        outgoing.write(message)
        outgoing.flush()

    setup = pickle.loads(inbox.get()[0])
    context = ChildContext(setup, emit=lambda event: send(pack(Reply("event", event))))
    while True:
        request, cancelled = inbox.get()
        context.cancelled = cancelled.is_set
        send(_perform(request, context))


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Moves the app's pipes off the standard streams, where a plugin might read or print."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes


def _listen(incoming: BinaryIO, inbox: _Inbox) -> None:
    cancelled = threading.Event()
    while header := incoming.read(HEADER_BYTES):
        body = incoming.read(int.from_bytes(header))
        if header + body == pack(CANCEL):
            cancelled.set()
        else:
            cancelled = threading.Event()
            inbox.put((body, cancelled))
    # The pipe closes however the app ends, even by SIGKILL.
    kill_tree(os.getpid())


def _perform(body: bytes, context: ChildContext) -> bytes:
    try:
        request: Request = pickle.loads(body)
        return pack(Reply("returned", request.job(context, *request.args)))
    except (InputError, Cancelled) as error:
        return pack(Reply("raised", error))
    except RunFailed as error:
        return pack(Reply("raised", RunFailed(str(error))))
    except (Exception, SystemExit) as error:
        return pack(Reply("raised", RunFailed(describe(error))))


if __name__ == "__main__":
    serve()
