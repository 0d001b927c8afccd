"""The one way in which engine code is compiled.

A kernel is serial, releases the GIL and allocates nothing. Without allocation Numba needs no reference
counts, whose atomic updates would otherwise make threads fight over every shared array.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import intrinsic
from numpy.typing import NDArray
from platformdirs import user_cache_path

from leafbook_engine.core.progress import Progress

CancelFlag = NDArray[np.uint8]


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on its first call, and keep the result on disk."""
    return _compiled(function)


def inner_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that only other kernels call. It compiles faster, and is cached as part of them."""
    return _compiled(function, no_cpython_wrapper=True)


def _compiled[Function: Callable[..., Any]](function: Function, no_cpython_wrapper: bool = False) -> Function:
    dispatcher = numba.njit(
        nogil=True,
        error_model="numpy",
        _nrt=False,
        no_cfunc_wrapper=True,
        no_cpython_wrapper=no_cpython_wrapper,
    )(function)
    folder = cache_folder()
    if folder is not None and not no_cpython_wrapper:
        # Numba reads the folder from its global settings, which belong to the program that imports us.
        their_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        dispatcher._cache = _ForgivingCache(function)
        numba.config.CACHE_DIR = their_folder
    return cast(Function, dispatcher)


@cache
def cache_folder() -> Path | None:
    """Named by all kernel sources, since Numba misses a change to a callee in another file."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        if b"core.kernel" in (source := path.read_bytes()):
            digest.update(source)
    parent = Path(numba.config.CACHE_DIR or user_cache_path("Leafbook", appauthor=False))
    folder = parent / f"kernels-{digest.hexdigest()[:16]}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A damaged cache or a full disk costs a compilation, not the user's fit."""

    def load_overload(self, signature: object, context: object) -> object:
        try:
            return super().load_overload(signature, context)
        except Exception:  # a truncated pickle can raise almost anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)


def cancel_flag(progress: Progress) -> CancelFlag:
    return np.frombuffer(progress.cancel_flag, np.uint8)


def _is_raised(typing_context: Any, flag: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        return builder.load_atomic(array.data, "monotonic", 1)

    return numba.uint8(flag), generate


# An atomic load, because the compiler hoists a plain one out of the loop that polls it.
is_raised: Callable[[CancelFlag], int] = intrinsic(_is_raised)
