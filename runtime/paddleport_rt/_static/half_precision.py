"""Half precision on a CPU. An eager operation widens when Paddle finds no kernel; a program would fail as it runs."""

from __future__ import annotations

import functools
from typing import Any

import paddle
from paddle.base import core

from .. import _functions as ops
from .._core.dtypes import cast
from .._core.errors import refuse
from .._core.surrogates import wants_gradient
from .graphs import operations
from .roles import Function

_HALVES = {paddle.float16: "float16", paddle.bfloat16: "bfloat16"}


@functools.cache
def _kernels() -> dict[str, list[str]]:
    return core._get_registered_phi_kernels("all")


def _is_dense(value: Any) -> bool:
    return value.initialized() and value.is_dense_tensor_type()


def _half_dtype(operation: Any) -> Any:
    """That of an operand, of an item in a list of operands, or else of a result."""
    values: list[Any] = []
    for value in filter(lambda each: each.initialized(), operation.operands_source()):
        maker = value.get_defining_op()
        values += maker.operands_source() if maker and maker.name() == "builtin.combine" else [value]
    return next(
        (each.dtype for each in (*values, *operation.results()) if _is_dense(each) and each.dtype in _HALVES), None
    )


def _lacks_kernel(operation: Any, dtype: Any) -> bool:
    name = operation.name().removeprefix("pd_op.").removesuffix("_")
    has_gradient = any(each.initialized() and not each.stop_gradient for each in operation.results())
    wanted = f"(CPU, Undefined(AnyLayout), {_HALVES[dtype]})"
    return any(wanted not in _kernels().get(each, [wanted]) for each in (name, *[f"{name}_grad"] * has_gradient))


def _can_widen(operation: Any, dtype: Any) -> bool:
    """It takes its dtype from its operands, none of which is a list or is overwritten."""
    values = [each for each in (*operation.operands_source(), *operation.results()) if each.initialized()]
    named = operation.attrs().get("dtype")
    return all(map(_is_dense, values)) and named != dtype and not operation.name().endswith("_")


def _cast(value: Any, dtype: Any) -> Any:
    result = paddle._C_ops.cast(value, dtype)
    result.stop_gradient = value.stop_gradient
    return result


def _widen(operation: Any, dtype: Any) -> None:
    paddle.pir.set_insertion_point(operation)
    for operand in operation.operands():
        if _is_dense(source := operand.source()) and source.dtype == dtype:
            operand.set_source(wide := _cast(source, paddle.float32))
    paddle.pir.set_insertion_point_after(operation)
    for result in [each for each in operation.results() if _is_dense(each) and each.dtype == dtype]:
        result.set_type(paddle.pir.create_shaped_type(wide.type(), result.shape))
        narrow = _cast(result, dtype)
        result.replace_all_uses_with(narrow)
        narrow.get_defining_op().operand(0).set_source(result)


def _cat(plain: Function, tensors: Any, *args: Any, **kwargs: Any) -> Any:
    """It takes a list, so it cannot be widened afterwards."""
    if not (tensors and all(each.dtype == paddle.bfloat16 for each in tensors) and wants_gradient(*tensors)):
        return plain(tensors, *args, **kwargs)
    return cast(plain([cast(each, paddle.float32) for each in tensors], *args, **kwargs), paddle.bfloat16)


FORMS: dict[Function, Function] = {ops.cat: _cat}


def widen_missing_kernels(block: Any) -> None:
    if not isinstance(paddle.framework._current_expected_place_(), paddle.CPUPlace):
        return
    end = paddle.pir.get_current_insertion_point()
    for operation in list(operations(block)):
        if (dtype := _half_dtype(operation)) is not None and _lacks_kernel(operation, dtype):
            if not _can_widen(operation, dtype):
                name = operation.name().removeprefix("pd_op.")
                refuse(
                    "paddle.jit.to_static", f"a CPU cannot run {name} or its gradient in {_HALVES[dtype]}; use float32"
                )
            _widen(operation, dtype)
    paddle.pir.set_insertion_point(end)
