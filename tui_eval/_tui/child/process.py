"""The app's handle on a child process, which starts when first needed and stays warm."""

import asyncio
import contextlib
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE, Process
from collections.abc import Callable
from typing import Any

from tui_eval._core.support.errors import Cancelled, RunFailed
from tui_eval._tui.child.context import Setup
from tui_eval._tui.child.kill import kill_tree
from tui_eval._tui.child.protocol import CANCEL, HEADER_BYTES, Reply, Request, pack

_SECONDS_TO_STOP = 0.25
# A job that the app cancelled, and not the user, gets longer to stop before its child is killed,
# as a new child would import everything again.
_SECONDS_TO_CANCEL = 3.0
_LARGE_EVENT_BYTES, _SECONDS_OF_REST = 10_000, 0.015
_DIED = (
    "The working process crashed or ran out of memory. Try a smaller study, or set a fit timeout, "
    "under which a model that crashes fails alone."
)


class Child:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        """A change takes effect after `close`."""
        self._process: Process | None = None
        self._turn = asyncio.Lock()
        self._exchange: asyncio.Task[Reply] | None = None
        self._stops = 0
        self._was_killed = False

    async def ask(self, request: Request, on_event: Callable[[Any], None] | None = None) -> Any:
        """Waits for earlier jobs, then runs this one.

        Raises `InputError`, `RunFailed`, or `Cancelled` after `stop`.
        """
        stops, wanted = self._stops, True

        def relay(event: Any) -> None:
            if on_event and wanted and stops == self._stops:
                on_event(event)

        async with self._turn:
            if self._exchange is not None:
                await asyncio.wait([self._exchange])
            if stops != self._stops:
                raise Cancelled
            self._exchange = asyncio.create_task(self._request(request, relay))
            try:
                reply = await asyncio.shield(self._exchange)
            except asyncio.CancelledError:
                wanted = False
                self._interrupt(_SECONDS_TO_CANCEL)
                raise
        if stops != self._stops:
            raise Cancelled
        if reply.kind == "raised":
            raise reply.value
        return reply.value

    def stop(self, *, urgently: bool = True) -> None:
        """Ends the current job and those that wait, killing the child if it does not listen."""
        self._stops += 1
        self._interrupt(_SECONDS_TO_STOP if urgently else _SECONDS_TO_CANCEL)

    async def close(self) -> None:
        self._stops += 1
        if self._exchange is not None:
            self._exchange.cancel()
            await asyncio.wait([self._exchange])
        await self._reap()

    def _interrupt(self, seconds: float) -> None:
        exchange = self._exchange
        if exchange is None or exchange.done():
            return

        def kill_if_running() -> None:
            if not exchange.done():
                self._kill()

        self._send(CANCEL)
        asyncio.get_running_loop().call_later(seconds, kill_if_running)

    async def _request(self, request: Request, relay: Callable[[Any], None]) -> Reply:
        # A child can reply in the instant before it is killed, and its exit is noticed only later.
        if self._process is None or self._process.returncode is not None or self._was_killed:
            await self._reap()
            await self._start()
        assert self._process is not None and self._process.stdout is not None
        incoming = self._process.stdout
        self._send(request)
        with contextlib.suppress(asyncio.IncompleteReadError):
            while True:
                size = int.from_bytes(await incoming.readexactly(HEADER_BYTES))
                reply: Reply = pickle.loads(await incoming.readexactly(size))
                if reply.kind != "event":
                    return reply
                relay(reply.value)
                # Handling one key takes many turns of the event loop. Without a pause here, a
                # backlog of messages would slow every one of them.
                await asyncio.sleep(_SECONDS_OF_REST if size > _LARGE_EVENT_BYTES else 0)
        await self._reap()
        return Reply("raised", RunFailed(_DIED))

    async def _start(self) -> None:
        # -P keeps a user's own numpy.py or random.py, in the working folder, from being imported.
        command = (sys.executable, "-P", "-m", "tui_eval._tui.child.serve")
        self._process = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, limit=2**24
        )
        self._was_killed = False
        self._send(self.setup)

    def _send(self, message: object) -> None:
        if self._process is not None and self._process.stdin is not None:
            self._process.stdin.write(pack(message))

    def _kill(self) -> None:
        if self._process is not None and self._process.returncode is None:
            kill_tree(self._process.pid)
            self._was_killed = True

    async def _reap(self) -> None:
        self._kill()
        process, self._process = self._process, None
        if process is not None:
            await process.communicate()
