"""Reading and writing at indices along one dimension, for every dtype and with torch's gradients.

These take tensors of one rank (at least 1), a non-negative dimension, and indices already checked by `check_indices`.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import paddle

from .._cpu import subscripts
from .dims import empty_result
from .dtypes import BOOL, COMPLEX, FLOATING, Tensor, cast, kind
from .factories import filled, shape_of
from .kernels import by_parts
from .places import ACCELERATOR
from .second_order import is_recording, linear_kernel
from .surrogates import wants_gradient, with_gradient_of
from .values import FEW, is_on_card, to_array


def index_range(index: Tensor) -> tuple[int, int]:
    """The lowest and the highest of eager indices. With none it is (0, -1), which lies within every size."""
    count = math.prod(index.shape)
    if count > FEW:
        return paddle.min(index).item(), paddle.max(index).item()
    if not count:
        return 0, -1
    values = to_array(index)
    if count < 32:  # quickest to compare in Python
        return min(numbers := values.ravel().tolist()), max(numbers)
    return values.item(values.argmin()), values.item(values.argmax())


def asserts_in_range(index: Tensor, size: int, negative: bool = False) -> bool:
    """Have a GPU check the indices by itself, and abort at a bad one as torch does. False on any other device.

    CUDA's `gather` asserts that each index lies in [-size, size). Other accelerators' kernels are not known to.
    """
    if ACCELERATOR != "gpu" or not is_on_card(index) or not size or 0 in index.shape:
        return False
    places = paddle._C_ops.reshape(index if negative else paddle.where(index < 0, index - size, index), [-1])
    paddle._C_ops.gather(paddle._C_ops.empty([size], paddle.uint8, index.place), places, 0)
    return True


def holds(condition: Tensor) -> bool:
    """Whether a check on arguments passes everywhere. A GPU aborts by itself where it does not, so True is answered."""
    if is_on_card(condition) and asserts_in_range(cast(paddle._C_ops.logical_not(condition), paddle.int32), 1, True):
        return True
    return bool(to_array(condition).all())


def check_indices(
    index: Tensor, size: int, dim: int, error: type[Exception] = RuntimeError, *, negative: bool = False
) -> Tensor:
    """Raise unless all lie within `size`. With `negative` they may count from the end, and come back wrapped."""
    if index.dtype is not paddle.int64 and index.dtype not in (paddle.int64, paddle.int32):
        raise RuntimeError(f"the index is {index.dtype}, and must be int32 or int64")
    if not isinstance(index, paddle.Tensor):
        index = paddle.pir.Value(index)  # a plain value, where it was an open size
        return paddle.where(index < 0, index + size, index) if negative else index
    if asserts_in_range(index, size, negative):
        return paddle.where(index < 0, index + size, index) if negative else index
    low, high = index_range(index)
    if high >= size or low < (-size if negative else 0):
        raise error(f"index {high if high >= size else low} is out of bounds: dimension {dim} has size {size}")
    return paddle.where(index < 0, index + size, index) if low < 0 else index


def on_any_dtype(kernel: Callable[..., Tensor], *tensors: Tensor) -> Tensor:
    """Run a kernel that moves or adds elements, and exists only for real dtypes of 32 and 64 bits."""
    dtype = tensors[0].dtype
    if dtype is paddle.float32 or dtype is paddle.int64 or dtype is paddle.float64 or dtype is paddle.int32:
        return kernel(*tensors)
    if kind(dtype) == COMPLEX:
        if not is_recording(*tensors):
            return by_parts(kernel, *tensors)
        # Taking complex numbers apart and joining them has no second derivative of its own.
        parts = [kernel(*(linear_kernel(part, tensor) for tensor in tensors)) for part in (paddle.real, paddle.imag)]
        return linear_kernel(lambda pair: paddle.complex(*paddle.unstack(pair)), paddle.stack(parts))
    wide = paddle.float32 if kind(dtype) == FLOATING else paddle.int32
    return cast(kernel(*(cast(tensor, wide) for tensor in tensors)), dtype)


def joined(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    """`concat` of one dtype. On a CPU, Paddle's has no gradient in bfloat16."""
    if tensors[0].dtype is paddle.bfloat16 and is_recording(*tensors):
        return on_any_dtype(lambda *parts: paddle._C_ops.concat(parts, dim), *tensors)
    return paddle.concat(tensors, dim)


def take_along(input: Tensor, dim: int, index: Tensor) -> Tensor:
    if 0 in index.shape:
        return empty_result(index.shape, input.dtype, input)
    if subscripts.suits_read(input, index):
        return subscripts.picked_along(input, dim, index)
    return on_any_dtype(lambda part: paddle._C_ops.take_along_axis(part, index, dim), input)


def take_slices(input: Tensor, dim: int, index: Tensor) -> Tensor:
    """The slices that a 1-d index names."""
    shape = input.shape
    if 0 in shape or 0 in index.shape:
        return empty_result([*shape[:dim], index.shape[0], *shape[dim + 1 :]], input.dtype, input)
    if subscripts.suits_read(input, index):
        return subscripts.picked(input, {dim: index})
    if input.dtype is paddle.float32:
        return paddle._C_ops.gather(input, index, dim)
    return on_any_dtype(lambda part: paddle._C_ops.gather(part, index, dim), input)


def choose(mask: Tensor, chosen: Tensor, other: Any = 0) -> Tensor:
    """`chosen` where the mask holds, and elsewhere `other`, a number or a tensor of the same shape and dtype."""
    shape = shape_of(chosen)
    if isinstance(other, (int, float)):
        other = filled(shape, other, chosen.dtype)
    if 0 in chosen.shape:
        return empty_result(shape, chosen.dtype, chosen, other)
    mask = mask if mask.shape == chosen.shape else paddle.expand(mask, shape)
    return on_any_dtype(lambda *parts: paddle._C_ops.where(mask, *parts), chosen, other)


def put_along(input: Tensor, dim: int, index: Tensor, source: Tensor, how: str) -> Tensor:
    """Paddle's kernel with its own gradient; `source` has the shape of `index`."""
    if 0 in index.shape:
        return paddle.assign(input) if source.stop_gradient else input + empty_result([], input.dtype, source)
    return on_any_dtype(lambda old, new: paddle._C_ops.put_along_axis(old, index, new, dim, how, True), input, source)


def add_along(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    return put_along(input, dim, index, source, "add")


def count_along(shape: Any, dim: int, index: Tensor, flags: Tensor | None = None) -> Tensor:
    """How often each place is named, counting only where `flags` holds."""
    ones = filled(shape_of(index), 1, paddle.int32) if flags is None else cast(flags, paddle.int32)
    return add_along(filled(shape, 0, paddle.int32), dim, index, ones)


def assign_along(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    if not is_recording(input, source):
        return put_along(input, dim, index, source, "assign")
    # As in torch, each source element gets its place's gradient, even one that a later element overwrote.
    surrogate = choose(count_along(input.shape, dim, index) == 0, input, 0)
    if not source.stop_gradient:
        surrogate = add_along(surrogate, dim, index, source)
    return with_gradient_of(surrogate, put_along(input.detach(), dim, index, source.detach(), "assign"))


def _multiply_along(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    if kind(input.dtype) == COMPLEX:
        size = _multiply_along(paddle.abs(input), dim, index, paddle.abs(source))
        angle = add_along(paddle.angle(input), dim, index, paddle.angle(source))
        return paddle.complex(size * paddle.cos(angle), size * paddle.sin(angle))
    if not is_recording(input, source):
        return put_along(input, dim, index, source, "mul")
    # The kernel's gradient divides by each factor, so zeros are replaced by 1 here and multiplied in separately.
    rest = put_along(choose(input != 0, input, 1), dim, index, choose(source != 0, source, 1), "mul")
    zeros = count_along(input.shape, dim, index, source == 0) + cast(input == 0, paddle.int32)
    lone = add_along(choose(input == 0, input, 0), dim, index, choose(source == 0, source, 0))
    return rest * choose(zeros > 0, choose(zeros == 1, lone, 0), 1)


def _extreme_along(input: Tensor, dim: int, index: Tensor, source: Tensor, how: str, original: Tensor) -> Tensor:
    result = put_along(input.detach(), dim, index, source.detach(), how)
    if kind(input.dtype) == FLOATING:
        has_nan = paddle.isnan(input) | (count_along(shape_of(input), dim, index, paddle.isnan(source)) > 0)
        result = choose(~has_nan, result, float("nan"))
    if not wants_gradient(input, source):
        return result
    # Ties share the gradient. torch counts the input among them even where it takes no part in the result.
    reaches = paddle.greater_equal if how == "amax" else paddle.less_equal  # Paddle's `==` has a tolerance
    kept, won = reaches(original, result) & reaches(result, original), reaches(source, take_along(result, dim, index))
    ties = cast(count_along(input.shape, dim, index, won) + cast(kept, paddle.int32), input.dtype)
    return with_gradient_of(add_along(choose(kept, input, 0), dim, index, choose(won, source, 0)) / ties, result)


def _neutral(how: str, dtype: Any) -> Any:
    if how not in ("amax", "amin"):
        return int(how == "prod")
    if kind(dtype) == BOOL:
        return how == "amin"
    if kind(dtype) == FLOATING:
        return float("inf" if how == "amin" else "-inf")
    return paddle.iinfo(dtype).max if how == "amin" else paddle.iinfo(dtype).min


def reduce_along(input: Tensor, dim: int, index: Tensor, source: Tensor, how: str, include_self: bool = True) -> Tensor:
    """`how` is sum, prod, mean, amax or amin."""
    if how not in ("sum", "prod", "mean", "amax", "amin"):
        raise RuntimeError(f"unknown reduction {how!r}; choose sum, prod, mean, amax or amin")
    start, shape = input, shape_of(input)
    if not include_self:
        start = choose(count_along(shape, dim, index) == 0, input, _neutral(how, input.dtype))
    if how == "prod":
        return _multiply_along(start, dim, index, source)
    if how in ("amax", "amin"):
        return _extreme_along(start, dim, index, source, how, input)
    total = add_along(start, dim, index, source)
    if how == "sum" or 0 in input.shape:
        return total
    counts = paddle.clip(count_along(shape, dim, index) + int(include_self), min=1)
    if kind(input.dtype) < FLOATING:
        return cast(paddle.floor_divide(cast(total, paddle.int64), cast(counts, paddle.int64)), input.dtype)
    return on_any_dtype(lambda part: part / cast(counts, part.dtype), total)


def along(values: Tensor, dim: int, ndim: int) -> Tensor:
    """A 1-d tensor laid along one dimension of many, ready to broadcast."""
    return paddle.reshape(values, [*[1] * dim, values.shape[0], *[1] * (ndim - dim - 1)])


def reshaped(tensor: Tensor, shape: Any) -> Tensor:
    """`paddle.reshape` reads a size of 0 as "keep this size"."""
    if 0 in tensor.shape:
        return empty_result(shape, tensor.dtype, tensor)
    return paddle.reshape(tensor, list(shape))


def flat(tensor: Tensor) -> Tensor:
    return reshaped(tensor, [0 if 0 in tensor.shape else -1])


def expanded(tensor: Tensor, shape: Any) -> Tensor:
    if any(type(size) is int and not size for size in shape):
        return empty_result(shape, tensor.dtype, tensor)
    return paddle.expand(tensor, list(shape)) if shape else tensor


def at_least_1d(tensor: Tensor) -> Tensor:
    return tensor if tensor.ndim else paddle.reshape(tensor, [1])
