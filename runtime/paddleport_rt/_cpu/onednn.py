"""Running a primitive of oneDNN on tensors. Paddle bundles the library, and does not use it in eager mode.

The numbers are those of the C interface of oneDNN 3.
"""

from __future__ import annotations

import ctypes
import functools
import threading
import weakref
from collections.abc import Callable, Sequence
from ctypes import byref, c_int, c_int64, c_void_p
from typing import Any

import paddle

from .._core.dtypes import Tensor
from . import libraries
from .arrays import empty

# The roles of operands.
SRC, DST, WEIGHTS, BIAS = 1, 17, 33, 41
DIFF_SRC, DIFF_DST, DIFF_WEIGHTS = 129, 145, 161
TRAINING = 64

_WRITTEN = (DST, DIFF_SRC, DIFF_WEIGHTS)
_DTYPES = {id(paddle.bfloat16): 2, id(paddle.float32): 3}
_CPU, _IN_ORDER, _ANY_LAYOUT, _QUERY_OPERAND, _AVX512 = 1, 1, 1, 255, 0x27
_KEPT_PLANS = 1024


def _load() -> Any:
    if not (libraries.OPENMP and (library := libraries.loaded("libdnnl.so.3"))):
        return None
    library.dnnl_primitive_desc_query_md.restype = c_void_p
    library.dnnl_memory_desc_get_size.restype = ctypes.c_size_t
    library.dnnl_memory_set_data_handle.argtypes = c_void_p, c_void_p
    return library


_library = _load()
AVAILABLE = _library is not None


@functools.cache
def _has_bfloat16() -> bool:
    return bool(_library.dnnl_get_effective_cpu_isa() & _AVX512 == _AVX512)


def takes(tensor: Tensor) -> bool:
    """Whether there are kernels for its dtype on this processor."""
    return AVAILABLE and (tensor.dtype is paddle.float32 or (tensor.dtype is paddle.bfloat16 and _has_bfloat16()))


def _check(status: int, name: str) -> None:
    if status:
        raise (MemoryError if status == 1 else RuntimeError)(f"oneDNN's {name} failed with status {status}")


def _as_c(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return (c_int64 * 12)(*value)
    return ctypes.c_float(value) if isinstance(value, float) else value


def _create(function: str, *arguments: Any) -> c_void_p:
    """An object of the library, which lives as long as the handle does."""
    handle = c_void_p()
    _check(getattr(_library, f"dnnl_{function}")(byref(handle), *map(_as_c, arguments)), function)
    kind = "primitive_desc" if "primitive_desc" in function else function.partition("_create")[0]
    weakref.finalize(handle, getattr(_library, f"dnnl_{kind}_destroy"), c_void_p(handle.value)).atexit = False
    return handle


@functools.cache
def _engine() -> c_void_p:
    return _create("engine_create", _CPU, ctypes.c_size_t(0))


def primitive(name: str, *arguments: Any) -> c_void_p:
    """The description of a primitive, from the arguments that its C function takes between engine and attributes."""
    return _create(f"{name}_primitive_desc_create", _engine(), *arguments, None)


class Layouts:
    """Those of a call's operands, by role. An absent operand has None."""

    def __init__(self, operands: dict[int, Tensor]) -> None:
        self._operands = operands

    def _describe(self, role: int, how: str, layout: Callable[[Tensor], Any]) -> c_void_p | None:
        if (tensor := self._operands.get(role)) is None:
            return None
        shape = list(tensor.shape)
        return _create(f"memory_desc_create_with_{how}", len(shape), shape, _DTYPES[id(tensor.dtype)], layout(tensor))

    def given(self, role: int) -> c_void_p | None:
        return self._describe(role, "strides", _strides)

    def best(self, role: int) -> c_void_p | None:
        """The primitive chooses, and the operand is copied to or from that layout in each call."""
        return self._describe(role, "tag", lambda _: _ANY_LAYOUT)


def _strides(tensor: Tensor) -> list[int]:
    """Paddle leaves any stride in a dimension of size 1, and oneDNN recognises a layout by all of them."""
    shape, strides = [*tensor.shape, 1], [*tensor.strides, 1]
    for dim in reversed(range(tensor.ndim)):
        if shape[dim] == 1:
            strides[dim] = max(size * step for size, step in zip(shape[dim + 1 :], strides[dim + 1 :]))
    return strides[:-1]


class _Operand(ctypes.Structure):
    _fields_ = (("role", c_int), ("memory", c_void_p))


def _step(description: c_void_p, memories: dict[int, c_void_p]) -> tuple[Any, ...]:
    operands = (_Operand * len(memories))(*(_Operand(*each) for each in memories.items()))
    return _create("primitive_create", description), len(memories), operands


def _reorder(source: Any, target: Any) -> c_void_p:
    return _create("reorder_primitive_desc_create", source, _engine(), target, _engine(), None)


def reorder(layouts: Layouts) -> c_void_p:
    return _reorder(layouts.given(SRC), layouts.given(DST))


class _Plan:
    """A primitive for operands of one layout, between the copies that it needs."""

    def __init__(self, description: c_void_p, layouts: Layouts, roles: Sequence[int]) -> None:
        self.stream = _create("stream_create", _engine(), _IN_ORDER)
        self.memories: list[c_void_p] = []
        self.buffers: list[tuple[c_void_p, list[int]]] = []
        before: list[Any] = []
        after: list[Any] = []
        used = {}
        for role in roles:
            given = layouts.given(role)
            wanted = c_void_p(_library.dnnl_primitive_desc_query_md(description, _QUERY_OPERAND, role))
            used[role] = own = _create("memory_create", given, _engine(), None)
            self.memories.append(own)
            if not _library.dnnl_memory_desc_equal(given, wanted):
                used[role] = buffer = _create("memory_create", wanted, _engine(), None)
                self.buffers.append((buffer, [_library.dnnl_memory_desc_get_size(wanted)]))
                if role in _WRITTEN:
                    after.append(_step(_reorder(wanted, given), {SRC: buffer, DST: own}))
                else:
                    before.append(_step(_reorder(given, wanted), {SRC: own, DST: buffer}))
        self.steps = [*before, _step(description, used), *after]

    def run(self, tensors: Any) -> None:
        place = _library.dnnl_memory_set_data_handle
        for memory, tensor in zip(self.memories, tensors):
            place(memory, tensor.data_ptr())
        held = [(memory, empty(size, paddle.uint8)) for memory, size in self.buffers]
        for memory, tensor in held:
            place(memory, tensor.data_ptr())
        for step, count, operands in self.steps:  # on a CPU each has finished when it returns
            _check(_library.dnnl_primitive_execute(step, self.stream, count, operands), "primitive")


class _Plans(threading.local):
    """A plan points at its operands while it runs, so each thread has its own."""

    def __init__(self) -> None:
        self.by_call: dict[Any, _Plan] = {}


_plans = _Plans()


def run(describe: Callable[..., c_void_p], operands: dict[int, Tensor], *options: Any) -> None:
    """Run the primitive `describe(layouts, *options)`. The operands, outputs included, are float32 or bfloat16."""
    layouts = [(role, id(each.dtype), *each.shape, *each.strides) for role, each in operands.items()]
    key = describe, options, libraries.OPENMP.omp_get_max_threads(), *layouts  # type: ignore[union-attr]
    plans = _plans.by_call
    if (plan := plans.get(key)) is None:
        if len(plans) >= _KEPT_PLANS:
            del plans[next(iter(plans))]
        given = Layouts(operands)
        plan = plans[key] = _Plan(describe(given, *options), given, list(operands))
    plan.run(operands.values())
