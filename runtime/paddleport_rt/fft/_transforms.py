"""The three kernels behind every Fourier transform, and the handling of sizes and dims that they share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import paddle
from paddle import _C_ops

from .._core import layouts
from .._core.adjoints import with_adjoint
from .._core.dims import Dims, as_ints, wrap_dims
from .._core.dtypes import COMPLEX, Tensor, cast, complex_dtype, kind
from .._core.errors import refuse
from .._core.promotion import to_floating
from .._core.stride_orders import Order, row_major

# The adjoint of a transform runs the other way with the same scale, which that direction calls by the other name.
_ADJOINT_NORM = {"backward": "forward", "forward": "backward", "ortho": "ortho"}


def _resized(tensor: Tensor, dim: int, size: int) -> Tensor:
    """Cut, or padded with zeros."""
    shape = list(tensor.shape)
    if size <= shape[dim]:
        return tensor if size == shape[dim] else paddle.slice(tensor, [dim], [0], [size])
    shape[dim] = size - shape[dim]
    return paddle.concat([tensor, paddle.zeros(shape, tensor.dtype)], dim)


def _complex_adjoint(x: Tensor, y: Tensor, gradient: Tensor, *, dims: list[int], norm: str, forward: bool) -> Tensor:
    return _complex(gradient, dims=dims, norm=_ADJOINT_NORM[norm], forward=not forward)


@with_adjoint(_complex_adjoint)
def _complex(x: Tensor, *, dims: list[int], norm: str, forward: bool) -> Tensor:
    return _C_ops.fft_c2c(x, dims, norm, forward)


def _from_real_adjoint(x: Tensor, y: Tensor, gradient: Tensor, *, dims: list[int], norm: str, forward: bool) -> Tensor:
    gradient = _resized(gradient, dims[-1], x.shape[dims[-1]])
    return _complex(gradient, dims=dims, norm=_ADJOINT_NORM[norm], forward=not forward)


@with_adjoint(_from_real_adjoint)
def _from_real(x: Tensor, *, dims: list[int], norm: str, forward: bool) -> Tensor:
    return _C_ops.fft_r2c(x, dims, norm, forward, True)


def _to_real_adjoint(
    x: Tensor, y: Tensor, gradient: Tensor, *, dims: list[int], norm: str, forward: bool, size: int
) -> Tensor:
    half = _from_real(gradient, dims=dims, norm=_ADJOINT_NORM[norm], forward=not forward)
    bins = paddle.arange(half.shape[dims[-1]])
    mirrored = cast((bins > 0) & (bins * 2 < size), half.dtype)  # these frequencies stand for two
    return half * paddle.reshape(mirrored + 1, [-1] + [1] * (half.ndim - 1 - dims[-1]))


@with_adjoint(_to_real_adjoint)
def _to_real(x: Tensor, *, dims: list[int], norm: str, forward: bool, size: int) -> Tensor:
    return _C_ops.fft_c2r(x, dims, norm, forward, size)


def _dims_and_sizes(input: Tensor, s: Sequence[int] | None, dim: Dims, to_real: bool) -> tuple[list[int], list[int]]:
    given = None if s is None else as_ints(s)
    if dim is None:
        if given is not None and len(given) > input.ndim:
            raise RuntimeError(f"s has {len(given)} sizes, for a tensor of {input.ndim} dimensions")
        dim = range(0 if given is None else input.ndim - len(given), input.ndim)
    dims = wrap_dims(dim, input.ndim)
    if dims and not input.ndim:
        raise IndexError(f"a 0-d tensor has no dimension {dim}")
    if given is not None and len(given) != len(dims):
        raise RuntimeError("s needs one size for each entry of dim")
    sizes = [input.shape[axis] for axis in dims]
    if to_real and sizes:
        sizes[-1] = 2 * (sizes[-1] - 1)
    sizes = sizes if given is None else [old if new == -1 else new for old, new in zip(sizes, given)]
    if not paddle.in_dynamic_mode() and any(input.shape[axis] == -1 for axis in dims):
        refuse("torch.fft", "under to_static a transformed dimension needs a fixed size")
    if any(size < 1 for size in sizes):
        raise RuntimeError(f"Invalid number of data points ({min(sizes)}) specified")
    return dims, sizes


def _order_in_torch(input: Tensor, passes: Sequence[list[int]], is_padded: bool) -> Order:
    """Each of torch's passes makes its dimensions the fastest, and otherwise keeps the order that it is given."""
    order = list(row_major(input.ndim))
    if input._torch_layout and not is_padded:
        order.sort(key=layouts.strides_in_torch(input).__getitem__)
    for dims in passes:
        order = [dim for dim in order if dim in dims] + [dim for dim in order if dim not in dims]
    return tuple(order)


def transform(input: Tensor, s: Sequence[int] | None, dim: Dims, norm: str | None, forward: bool, form: str) -> Tensor:
    """`form` is "complex", "from real" for half of the spectrum, or "to real" for its inverse."""
    norm = norm or "backward"
    if norm not in _ADJOINT_NORM:
        raise RuntimeError(f'Invalid normalization mode: "{norm}"')
    given, input = input, to_floating(input)
    if input.dtype is paddle.float16 or input.dtype is paddle.bfloat16:
        raise RuntimeError(f"Unsupported dtype {input.dtype}")
    if form == "from real" and kind(input.dtype) == COMPLEX:
        raise RuntimeError(f"this transform expects a real input tensor, but got {input.dtype}")
    dims, sizes = _dims_and_sizes(input, s, dim, form == "to real")
    if not dims:
        if form != "complex":
            raise RuntimeError("a real transform must transform at least one axis")
        return cast(input, complex_dtype(input.dtype)).clone()
    options: dict[str, Any] = {"dims": dims, "norm": norm, "forward": forward}
    if form == "to real":
        options["size"], sizes[-1] = sizes[-1], sizes[-1] // 2 + 1
    for axis, size in zip(dims, sizes):
        input = _resized(input, axis, size)
    if form == "from real":
        result = _from_real(input, **options)
    else:
        result = (_to_real if form == "to real" else _complex)(cast(input, complex_dtype(input.dtype)), **options)
    is_reversed = form == "from real" and not forward  # torch then halves the last dimension first
    is_trailing = dims == [*range(given.ndim - len(dims), given.ndim)]
    if not isinstance(given, Tensor) or (is_trailing and not is_reversed and not given._torch_layout):
        return result
    is_padded = any(size > given.shape[axis] for axis, size in zip(dims, sizes))
    passes = [dims] if form == "complex" else [dims[:-1], dims[-1:]]
    return layouts.in_order(result, _order_in_torch(given, passes[::-1] if is_reversed else passes, is_padded))
