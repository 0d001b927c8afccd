"""Machine instructions that Numba has no words for. Only kernels can call these."""

import ctypes
import sys
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic

from leafbook_engine.core.kernel import inner_kernel

_WORD, _INT, _BYTE = ir.IntType(64), ir.IntType(32), ir.IntType(8)

# Kernels call it by name, because one that held its address could not be cached.
_YIELD = "leafbook_yield_core"
if sys.platform == "win32":
    _system_yield = ctypes.windll.kernel32.SwitchToThread
else:
    _system_yield = ctypes.CDLL(None).sched_yield
binding.add_symbol(_YIELD, ctypes.cast(_system_yield, ctypes.c_void_p).value)


def _on_element(result: Any, emit: Callable[..., Any]) -> Callable[..., Any]:
    """A function of (array, flat index, *words), whose code is `emit(builder, address, *words)`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        value = emit(builder, builder.gep(array.data, [arguments[1]]), *arguments[2:])
        return context.get_dummy_value() if result is numba.void else value

    def no_words(typing_context: Any, array: Any, index: Any) -> Any:
        return result(array, numba.int64), generate

    def one_word(typing_context: Any, array: Any, index: Any, word: Any) -> Any:
        return result(array, numba.int64, numba.int64), generate

    def two_words(typing_context: Any, array: Any, index: Any, first: Any, second: Any) -> Any:
        return result(array, numba.int64, numba.int64, numba.int64), generate

    function: Callable[..., Any] = intrinsic((no_words, one_word, two_words)[emit.__code__.co_argcount - 2])
    return function


def _prefetch(builder: Any, address: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [_BYTE.as_pointer(), _INT, _INT, _INT])
    function = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for_reading, every_level, as_data = _INT(0), _INT(3), _INT(1)
    builder.call(function, [builder.bitcast(address, _BYTE.as_pointer()), for_reading, every_level, as_data])


def _add_pair(builder: Any, address: Any, first: Any, second: Any) -> None:
    kind = ir.VectorType(_WORD, 2)
    pair = builder.insert_element(builder.insert_element(kind(None), first, _INT(0)), second, _INT(1))
    address = builder.bitcast(address, kind.as_pointer())
    builder.store(builder.add(builder.load(address, align=8), pair), address, align=8)


prefetch = _on_element(numba.void, _prefetch)
add_pair = _on_element(numba.void, _add_pair)  # to two neighbouring words at once

# A thread that reads a signal also sees everything that was written before the signal was.
read_signal = _on_element(numba.int64, lambda builder, address: builder.load_atomic(address, "acquire", 8))
write_signal = _on_element(
    numba.void, lambda builder, address, word: builder.store_atomic(word, address, "release", 8)
)
change_signal = _on_element(  # only if it has the expected value; returns whether it had
    numba.boolean,
    lambda builder, address, expected, word: builder.extract_value(
        builder.cmpxchg(address, expected, word, "acq_rel", "acquire"), 1
    ),
)

_yield_core = numba.types.ExternalFunction(_YIELD, numba.int32())
_SPINS_BETWEEN_YIELDS = 4096


@inner_kernel
def idle(spins: int) -> None:
    """Call on each turn of a waiting loop. Now and then it offers the core to any thread that needs one."""
    if spins % _SPINS_BETWEEN_YIELDS == _SPINS_BETWEEN_YIELDS - 1:
        _yield_core()
