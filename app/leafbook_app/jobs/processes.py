"""Runs a call in a helper process, for work that would hold the GIL: reading, writing and compiling."""

import io
import multiprocessing
import pickle
import threading
import traceback
from collections.abc import Buffer, Callable
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from time import monotonic
from typing import Any, cast

from leafbook_app.faults.log import crash_file, trace_crashes
from leafbook_app.faults.outline import keep_outline
from leafbook_engine.core.errors import Cancelled, InputError
from leafbook_engine.core.progress import Progress
from leafbook_engine.core.threads import default_threads, prefer_threads

_POLL_SECONDS = 0.03
_SECONDS_TO_TIDY = 1.0  # what a cancelled helper gets, to remove a half-written file
_CHUNK = 1 << 20


class _HelperLost(Exception):
    """The process died, as opposed to the function that it ran raising an error."""


class Processes:
    """A helper is ended after one call, which returns its memory. The next is started ahead of need.

    The one that fits inside libraries is kept, since loading them takes longer than most fits.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._spare: _Helper | None = None
        self._fitter: _Helper | None = None  # while it is idle

    def keep_one_ready(self) -> None:
        with self._lock:
            self._spare = self._spare or _Helper()

    def isolate[Result](self, function: Callable[..., Result], progress: Progress, *arguments: Any) -> Result:
        """As `call`, for a fit inside a library. It has nothing to tidy, so Cancel kills it at once."""
        with self._lock:
            kept, self._fitter = self._fitter, None
        helper = kept if kept is not None and kept.is_idle else self._take()
        try:
            return cast(Result, helper.call((function, arguments, {}), progress, 0))
        except _HelperLost:
            raise InputError("The fit ended suddenly; it may need more memory than there is.") from None
        finally:
            with self._lock:
                if helper.is_idle and self._fitter is None:
                    self._fitter = helper
                else:
                    helper.end()
            self.keep_one_ready()

    def call[Result](
        self, function: Callable[..., Result], progress: Progress, *arguments: Any, **named: Any
    ) -> Result:
        """`function(*arguments, **named, progress=...)`. It blocks, so it is for a job's thread."""
        helper = self._take()
        try:
            return cast(Result, helper.call((function, arguments, named), progress, _SECONDS_TO_TIDY))
        except _HelperLost:
            raise InputError(
                "That could not be finished; the file may be damaged, or too large for this computer."
            ) from None
        finally:
            helper.end()
            self.keep_one_ready()

    def _take(self) -> _Helper:
        with self._lock:
            helper, self._spare = self._spare or _Helper(), None
        return helper

    def shut_down(self) -> None:
        with self._lock:
            for helper in filter(None, (self._spare, self._fitter)):
                helper.end()
            self._spare = self._fitter = None


class _Helper:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, their_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(their_end, crash_file()), daemon=True)
        self._process.start()
        their_end.close()
        self._is_busy = False

    @property
    def is_idle(self) -> bool:
        return not self._is_busy and self._process.is_alive()

    def call(self, request: tuple[object, ...], progress: Progress, seconds_to_tidy: float) -> object:
        self._is_busy = True
        try:
            _send(self._pipe, (default_threads(), *request))
            while True:
                progress.check()
                if not self._pipe.poll(_POLL_SECONDS):
                    continue
                match _receive(self._pipe):
                    case "progress", share, stage:
                        progress.part(0, 1, stage).report(share)
                    case "error", error:
                        break
                    case "result", result:
                        self._is_busy = False
                        return result
        except Cancelled:
            self._pipe.close()
            self._process.join(seconds_to_tidy)
            raise
        except EOFError, OSError:
            raise _HelperLost from None
        self._is_busy = False
        raise error

    def end(self) -> None:
        self._pipe.close()
        self._process.kill()
        self._process.join()


def _serve(pipe: Connection, crashes: Path | None) -> None:
    trace_crashes(crashes)
    import_module("leafbook_engine.data.reading")  # while the user is still choosing a file
    last_report = 0.0

    def report(share: float, stage: str) -> None:
        nonlocal last_report
        if monotonic() - last_report > _POLL_SECONDS:
            last_report = monotonic()
            try:
                _send(pipe, ("progress", share, stage))
            except OSError:  # the window has hung up
                raise Cancelled from None

    with suppress(EOFError, OSError):
        while True:
            _send(pipe, _reply(Progress(report), *_receive(pipe)))


def _reply(
    progress: Progress, threads: int, function: Callable[..., object], arguments: Any, named: Any
) -> object:
    prefer_threads(threads)
    try:
        return "result", function(*arguments, **named, progress=progress)
    except Exception as error:
        error.add_note("".join(traceback.format_tb(error.__traceback__)))
        keep_outline(error)
        return "error", error


class _Frames(io.BytesIO):
    """Pickle comes back to Python for each frame, where the window's thread can take the GIL from it."""

    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)

    def write(self, data: Buffer, /) -> int:
        return super().write(data)


def _send(pipe: Connection, message: object) -> None:
    """Arrays go in chunks beside the pickle, since copying a large one at once would freeze the window."""
    buffers: list[pickle.PickleBuffer] = []
    pickle.dump(message, stream := _Frames(), protocol=5, buffer_callback=buffers.append)
    head = stream.getvalue()
    views = [buffer.raw() for buffer in buffers]
    pipe.send((head, [len(view) for view in views]))
    for view in views:
        for start in range(0, len(view), _CHUNK):
            pipe.send_bytes(view[start : start + _CHUNK])


def _receive(pipe: Connection) -> Any:
    head, sizes = pipe.recv()
    buffers = []
    for size in sizes:
        buffers.append(buffer := bytearray(size))
        for start in range(0, size, _CHUNK):
            pipe.recv_bytes_into(buffer, start)
    return pickle.load(_Frames(head), buffers=buffers)
