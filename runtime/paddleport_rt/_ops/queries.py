"""Questions about a tensor or a dtype."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import paddle

from .._core import dtypes, promotion
from .._core.devices import device_of
from .._core.dims import wrap_dim
from .._core.dtypes import COMPLEX, FLOATING, DType, Tensor, kind
from .._core.errors import is_marked
from .._core.factories import shape_of
from .._core.layouts import strides_in_torch
from .._core.registry import op, register
from .._core.sizes import Size
from .conversions import item

_native_data_ptr = paddle.Tensor.data_ptr


def _pick(values: Any, dim: int | None, whole: Any) -> Any:
    if dim is not None and not values:
        raise IndexError(f"a 0-d tensor has no dimension {dim}")
    return whole(values) if dim is None else values[wrap_dim(dim, len(values))]


@op(function=False)
def size(input: Tensor, dim: int | None = None) -> Any:
    return _pick(input.shape if isinstance(input, Tensor) else shape_of(input), dim, Size)


@op(function=False)
def stride(input: Tensor, dim: int | None = None) -> Any:
    return _pick(strides_in_torch(input), dim, tuple)


@op(function=False, aliases=["ndimension"])
def dim(input: Tensor) -> int:
    return input.ndim


@op(aliases=["nelement"])
def numel(input: Tensor) -> int:
    return math.prod(shape_of(input))


@op(function=False)
def element_size(input: Tensor) -> int:
    return input.itemsize


@op()
def get_device(input: Tensor) -> int:
    return -1 if (card := device_of(input).index) is None else card


@op(function=False)
def requires_grad_(input: Tensor, requires_grad: bool = True, *, mode: bool | None = None) -> Tensor:
    wanted = requires_grad if mode is None else mode
    if not isinstance(wanted, (bool, np.bool_)):
        raise TypeError(f"requires_grad_ takes True or False, not a value of type {type(wanted).__name__}")
    if not wanted or input.is_leaf or input.stop_gradient:
        input.requires_grad = bool(wanted)
    return input


@op()
def is_floating_point(input: Tensor) -> bool:
    return kind(input.dtype) == FLOATING


@op()
def is_complex(input: Tensor) -> bool:
    return kind(input.dtype) == COMPLEX


@op()
def is_signed(input: Tensor) -> bool:
    return input.dtype not in (paddle.bool, paddle.uint8)


@op()
def is_nonzero(input: Tensor) -> bool:
    if (count := math.prod(input.shape)) != 1:
        raise RuntimeError(
            f"Boolean value of Tensor with {'more than one value' if count else 'no values'} is ambiguous"
        )
    return bool(item(input))


@op()
def is_same_size(input: Tensor, other: Tensor) -> bool:
    return input.shape == other.shape


@op(method=False)
def result_type(
    tensor: Any = None, other: Any = None, *, scalar: Any = None, scalar1: Any = None, scalar2: Any = None
) -> DType:
    first, second = (each for each in (tensor, other, scalar, scalar1, scalar2) if each is not None)
    return promotion.result_type(first, second)


@op(method=False)
def promote_types(type1: DType, type2: DType) -> DType:
    return promotion.promote_types(type1, type2)


@op(method=False)
def can_cast(from_: DType, to: DType) -> bool:
    return promotion.can_cast(from_, to)


register("is_tensor", lambda obj: dtypes.is_tensor(obj), method=False)


@op(method=False)
def finfo(type: Any = None) -> Any:
    if is_marked(type):  # Libraries note the limits of float8 while they load. Using them raises.
        return type
    return paddle.finfo(
        dtypes.real_dtype(dtypes.default_dtype() if type is None else paddle.float64 if type is float else type)
    )


@op(method=False)
def iinfo(type: Any) -> Any:
    return type if is_marked(type) else paddle.iinfo(paddle.int64 if type is int else type)


register("data_ptr", lambda input: _native_data_ptr(input) or 0, function=False)


@op(function=False)
def is_set_to(input: Tensor, tensor: Tensor) -> bool:
    return input.data_ptr() == tensor.data_ptr() and input.shape == tensor.shape and input.strides == tensor.strides


@op(method=False)
def is_storage(obj: Any) -> bool:
    return False  # Paddle has no storage objects


@op(function=False)
def is_pinned(input: Tensor, device: Any = None) -> bool:
    return input.place.is_cuda_pinned_place()
