"""The two places where we change how Numba works, both so that the user waits less.

They lean on Numba's private names, which is why pyproject.toml allows one minor version of it.
"""

from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class InnerCompiler(Compiler):  # type: ignore[misc]
    """Stops at LLVM's intermediate code, which the outermost kernel then optimises once.

    Numba would optimise a function, and make machine code of it, again for every caller above it.
    """

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        context = self.state.targetctx  # this compilation's own copy
        self.state.library = _LinkedOnly(context.codegen(), "inner")
        # Nothing calls the result. Numba needs a built-in function of its own to know the overload by.
        context.get_executable = lambda *_: object().__sizeof__


class _LinkedOnly(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class KernelCache(FunctionCache):  # type: ignore[misc]
    """A damaged cache or a full disk costs a compilation, not the user's fit."""

    def load_overload(self, signature: object, context: object) -> object:
        try:
            # The public method first imports the whole compiler, and SciPy with it. Loading needs neither.
            return self._load_overload(signature, context)
        except Exception:  # a truncated pickle can raise almost anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, compiled)
