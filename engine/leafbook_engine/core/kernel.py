"""The one way in which engine code is compiled.

A kernel is serial, releases the GIL and allocates nothing. Without allocation Numba needs no reference
counts, whose atomic updates would otherwise make threads fight over every shared array.
"""

import hashlib
import os
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.core.compiler import Compiler
from numba.extending import intrinsic
from numpy.typing import NDArray
from platformdirs import user_cache_path

from leafbook_engine.core.compiling import InnerCompiler, KernelCache
from leafbook_engine.core.progress import Progress

CancelFlag = NDArray[np.uint8]

_KEPT_UNUSED = timedelta(days=30)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on its first call, and keep the result on disk."""
    return _compiled(function)


def inner_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """A kernel that only other kernels call. It compiles faster, and is cached as part of them."""
    return _compiled(function, is_inner=True)


def _compiled[Function: Callable[..., Any]](function: Function, is_inner: bool = False) -> Function:
    dispatcher = numba.njit(
        nogil=True,
        error_model="numpy",
        _nrt=False,
        no_cfunc_wrapper=True,
        no_cpython_wrapper=is_inner,
        pipeline_class=InnerCompiler if is_inner else Compiler,
    )(function)
    folder = cache_folder()
    if folder is not None and not is_inner:
        # Numba reads the folder from its global settings, which belong to the program that imports us.
        their_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        dispatcher._cache = KernelCache(function)
        numba.config.CACHE_DIR = their_folder
    return cast(Function, dispatcher)


@cache
def cache_folder() -> Path | None:
    """Named by all kernel sources, since Numba misses a change to a callee in another file."""
    # Numba also goes by Python's version and a file's place and date. Were they left out, a folder could seem
    # ready though none of its kernels would load.
    digest = hashlib.sha256(
        ascii((numba.__version__, numba.config.BOUNDSCHECK, sys.version_info, __file__)).encode()
    )
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        if b"core.kernel" in (source := path.read_bytes()):
            digest.update(source + str(path.stat().st_mtime).encode())
    parent = Path(numba.config.CACHE_DIR or user_cache_path("Leafbook", appauthor=False))
    folder = parent / f"kernels-{digest.hexdigest()[:16]}"
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        folder.touch()
        _remove_unused_beside(folder)
    return folder if os.access(folder, os.W_OK) else None


def _remove_unused_beside(folder: Path) -> None:
    """Each version of Leafbook leaves a folder behind."""
    for other in folder.parent.glob(f"kernels-{'[0-9a-f]' * 16}"):
        if time.time() - other.stat().st_mtime > _KEPT_UNUSED.total_seconds():
            shutil.rmtree(other)


def cancel_flag(progress: Progress) -> CancelFlag:
    return np.frombuffer(progress.cancel_flag, np.uint8)


def _is_raised(typing_context: Any, flag: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        return builder.load_atomic(array.data, "monotonic", 1)

    return numba.uint8(flag), generate


# An atomic load, because the compiler hoists a plain one out of the loop that polls it.
is_raised: Callable[[CancelFlag], int] = intrinsic(_is_raised)


def _float_bits(typing_context: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(numba.int64))

    return numba.int64(numba.float64), generate


float_bits: Callable[[float], int] = intrinsic(_float_bits)  # which order positive floats as they are
