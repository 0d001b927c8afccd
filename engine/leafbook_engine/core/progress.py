"""How long work reports to, and is stopped by, whoever started it."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from typing import Any, cast

from leafbook_engine.core.errors import Cancelled

Listener = Callable[[float, str], None]
Isolator = Callable[..., Any]  # (function, progress, *arguments): makes the call where it can be killed


@dataclass
class _Shared:
    """What a Progress and its views have in common."""

    stopping: bool = False
    so_far: object = None


class Progress:
    """Calls `listener(share done, stage)`, from any thread, and carries the request to cancel."""

    def __init__(self, listener: Listener | None = None, isolator: Isolator | None = None) -> None:
        self._listener, self._isolator = listener, isolator
        self._start, self._span = 0.0, 1.0
        self._stage = ""
        self.cancel_flag = bytearray(1)  # a buffer, so that a running kernel can watch it too
        self._shared = _Shared()

    def part(self, start: float, end: float, stage: str = "") -> Progress:
        """A view whose 0 to 1 covers `start` to `end` of this one."""
        part = copy(self)
        part._start, part._span = self._start + start * self._span, (end - start) * self._span
        part._stage = stage or self._stage
        return part

    def silent(self) -> Progress:
        """A view that can be cancelled but reports nothing, for one of several pieces running at once."""
        silent = copy(self)
        silent._listener = None
        return silent

    @property
    def has_listener(self) -> bool:
        return self._listener is not None

    def apart(self) -> Progress:
        """For other work: cancelled with this, but not stopped with it, and publishing nothing here."""
        apart = self.silent()
        apart._shared = _Shared()
        return apart

    def detached(self) -> Progress:
        """For work that can be abandoned while this goes on: it shares only the isolator."""
        return Progress(None, self._isolator)

    def report(self, share: float) -> None:
        """Tell the listener, or raise Cancelled."""
        self.check()
        if self._listener is not None:
            self._listener(self._start + share * self._span, self._stage)

    def isolated[Result](self, function: Callable[..., Result], *arguments: Any) -> Result:
        """`function(*arguments, progress=...)`, for work that stays inside a library and never checks."""
        if self._isolator is None:
            return function(*arguments, progress=self)
        return cast(Result, self._isolator(function, self, *arguments))

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def cancel(self) -> None:
        self.cancel_flag[0] = 1

    @property
    def cancelled(self) -> bool:
        return bool(self.cancel_flag[0])

    def stop(self) -> None:
        """Ask the work to finish early and keep what it has."""
        self._shared.stopping = True

    @property
    def stopping(self) -> bool:
        return self._shared.stopping

    def publish(self, so_far: object) -> None:
        """Offer a result in progress, which must not change afterwards. Work that does so can be stopped."""
        self._shared.so_far = so_far

    @property
    def so_far(self) -> object:
        return self._shared.so_far
