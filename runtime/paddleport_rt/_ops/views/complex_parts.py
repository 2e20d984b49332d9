"""Complex numbers as pairs of real ones."""

from __future__ import annotations

import paddle

from ..._core.aliases import native_detach, native_is_contiguous, viewed
from ..._core.dims import empty_result
from ..._core.dtypes import COMPLEX, Tensor, complex_dtype, kind, real_dtype
from ..._core.indexing import basic_view
from ..._core.registry import op
from ..._core.second_order import is_recording
from ..._core.writes import take_history
from .shapes import transpose


def _as_real(input: Tensor) -> Tensor:
    if 0 in input.shape:
        return empty_result([*input.shape, 2], real_dtype(input.dtype), input)
    if not is_recording(input):
        return paddle.as_real(input)
    # The kernel's own gradient fails on strided gradients.
    result = paddle.as_real(native_detach(input))
    take_history(result, paddle.stack([paddle.real(input), paddle.imag(input)], -1), native_detach(result))
    return result


def _as_complex(input: Tensor) -> Tensor:
    if 0 in input.shape:
        return empty_result(input.shape[:-1], complex_dtype(input.dtype), input)
    if not isinstance(input, Tensor):
        return paddle.as_complex(input)
    # The kernel misreads strides and offsets that are not whole pairs.
    memory = native_detach(input)
    result = paddle.as_complex(
        memory if native_is_contiguous(memory) and not memory.offset % (2 * memory.itemsize) else memory.clone()
    )
    if is_recording(input):
        take_history(result, paddle.complex(input[..., 0], input[..., 1]), native_detach(result))
    return result


@op(method=False)
def view_as_real(input: Tensor) -> Tensor:
    if kind(input.dtype) != COMPLEX:
        raise RuntimeError("view_as_real is only supported for complex tensors")
    return viewed(input, _as_real)


@op(method=False)
def view_as_complex(input: Tensor) -> Tensor:
    if input.dtype not in (paddle.float32, paddle.float64) or input.shape[-1:] != [2]:
        raise RuntimeError("view_as_complex needs a float or double tensor with a last dimension of size 2")
    return viewed(input, _as_complex)


@op(method=False)
def real(input: Tensor) -> Tensor:
    return basic_view(view_as_real(input), (..., 0)) if kind(input.dtype) == COMPLEX else input


@op(method=False)
def imag(input: Tensor) -> Tensor:
    if kind(input.dtype) != COMPLEX:
        raise RuntimeError("a real tensor has no imag")
    return basic_view(view_as_real(input), (..., 1))


@op()
def conj(input: Tensor) -> Tensor:
    return viewed(input, paddle.conj) if kind(input.dtype) == COMPLEX else input


@op()
def adjoint(input: Tensor) -> Tensor:
    return conj(transpose(input, -2, -1) if input.ndim else input)


@op(aliases=["resolve_neg"])
def resolve_conj(input: Tensor) -> Tensor:
    """Paddle conjugates at once, so nothing is ever left to resolve."""
    return input


@op(aliases=["is_neg"])
def is_conj(input: Tensor) -> bool:
    return False
