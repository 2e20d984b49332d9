"""Forms of operations that are right for NaN and infinities, and that have torch's gradient at kinks and ties.

An eager operation looks at the values, or writes its own backward pass. A program can do neither.
"""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import _C_ops

from .. import _functions as ops
from .._core.dtypes import FLOATING, cast, kind
from .._core.surrogates import wants_gradient, with_gradient_of
from .._core.writes import write
from ..nn import functional
from ..nn.functional import elementwise_losses, pooling
from .roles import Function

Value = paddle.pir.Value


def _are_floating(*operands: Any) -> bool:
    return all(type(each) is Value and kind(each.dtype) == FLOATING for each in operands)


def _have_gradient(*operands: Any) -> bool:
    return _are_floating(*operands) and wants_gradient(*operands)


def _filled_where(mask: Any, number: float, x: Any) -> Any:
    return ops.masked_fill(x, mask, number)


def _constant_where(mask: Any, x: Any) -> Any:
    """The same values. No gradient reaches those under the mask, not even an infinite one."""
    return ops.where(mask, x.detach(), x)


def _result(input: Any, output: Any, inplace: bool) -> Any:
    return write(input, output) if inplace else output


def _quick_relu(plain: Function, input: Any) -> Any:
    return _C_ops.hardtanh(input, 0.0, math.inf) if _are_floating(input) else plain(input)


def _relu(plain: Function, input: Any) -> Any:
    return _filled_where(input <= 0, 0, input) if _have_gradient(input) else _quick_relu(plain, input)


def _quick_hardtanh(
    plain: Function, input: Any, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False
) -> Any:
    if not _are_floating(input) or min_val > max_val:
        return plain(input, min_val, max_val, inplace)
    return _result(input, _C_ops.hardtanh(input, float(min_val), float(max_val)), inplace)


def _hardtanh(plain: Function, input: Any, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False) -> Any:
    if not _have_gradient(input) or min_val > max_val:
        return _quick_hardtanh(plain, input, min_val, max_val, inplace)
    return _result(
        input, _filled_where(input >= max_val, max_val, _filled_where(input <= min_val, min_val, input)), inplace
    )


def _hardsigmoid(plain: Function, input: Any, inplace: bool = False) -> Any:
    if not _are_floating(input):
        return plain(input, inplace)
    return _result(input, functional.hardtanh(input + 3, 0.0, 6.0) / 6, inplace)


def _leaky_relu(plain: Function, input: Any, negative_slope: float = 0.01, inplace: bool = False) -> Any:
    if not _have_gradient(input):
        return plain(input, negative_slope, inplace)
    return _result(input, ops.where(input > 0, input, input * float(negative_slope)), inplace)


def _clamp(plain: Function, input: Any, min: Any = None, max: Any = None) -> Any:
    """In Paddle Inference, `clip` turns NaN into the lower bound."""
    bounds = [bound for bound in (min, max) if bound is not None]
    if not (
        bounds and _are_floating(input) and all(type(bound) in (int, float) and bound == bound for bound in bounds)
    ):
        return plain(input, min, max)
    raised = input if min is None else _filled_where(input < min, min, input)
    return raised if max is None else _filled_where(raised > max, max, raised)


def _extreme(sign: int) -> Function:
    """The kernel multiplies the gradient by a mask, which gives NaN for an infinite one."""

    def form(plain: Function, input: Any, other: Any) -> Any:
        if not _have_gradient(input, other):
            return plain(input, other)
        loses, wins = (input < other, input > other)[::sign]
        return ops.where(wins, input, ops.where(loses, other, input / 2 + other / 2))

    return form


def _sqrt(plain: Function, input: Any) -> Any:
    """The float32 kernel is an estimate, and gives NaN for infinity."""
    if type(input) is Value and input.dtype == paddle.float32:
        return cast(plain(cast(input, paddle.float64)), paddle.float32)
    return plain(input)


def _in_same_order(x: Any) -> Any:
    """Paddle's pooling passes over NaN and -inf. Here NaN is infinity, and an infinity overflows once it is doubled."""
    return _filled_where(x != x, math.inf, _C_ops.clip(x * 0.5, -3e38, 3e38))


def _max_kernel(plain: Function, input: Any, axes: int, *settings: Any) -> Any:
    places = plain(_in_same_order(input.detach()), axes, *settings)[1]
    index = cast(ops.flatten(places, -axes), paddle.int64)
    return ops.reshape(
        _C_ops.take_along_axis(ops.flatten(input, -axes), index, input.ndim - axes), places.shape
    ), places


def _quick_max_kernel(plain: Function, input: Any, axes: int, *settings: Any) -> Any:
    """It does without the places, which paddle2onnx cannot give."""
    if input.dtype != paddle.float32:
        return _max_kernel(plain, input, axes, *settings)
    halves, places = plain(_in_same_order(input), axes, *settings)
    return _filled_where(halves == math.inf, math.nan, halves * 2), places


def _max_pool(axes: int) -> Function:
    """For a window that spans open sizes, `amax` would share the gradient among ties."""

    def form(plain: Function, input: Any, kernel_size: Any, *args: Any, **kwargs: Any) -> Any:
        pooled = plain(input, kernel_size, *args, **kwargs)
        if not (_are_floating(input, pooled) and pooling._spans_open_sizes(input, axes, kernel_size, 0)):
            return pooled
        return ops.max(ops.flatten(input, -axes), -1).values[(..., *[None] * axes)]

    return form


def _grid_sample(
    plain: Function,
    input: Any,
    grid: Any,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: Any = None,
) -> Any:
    """The kernel reads outside the input at a point that is not finite."""
    if mode != "bilinear" or padding_mode == "reflection" or not _are_floating(input, grid):
        return plain(input, grid, mode, padding_mode, align_corners)
    far = ops.clamp(_filled_where(grid != grid, -1e4, grid), -1e4, 1e4)
    sampled = plain(input, far, mode, padding_mode, align_corners)
    if padding_mode == "border":
        return sampled
    return _filled_where(ops.unsqueeze(~ops.all(ops.isfinite(grid), -1), 1), math.nan, sampled)


def _fmod(plain: Function, input: Any, other: Any) -> Any:
    rest = plain(input, other)
    tensors = [each for each in (input, other) if type(each) is Value]
    if not wants_gradient(*tensors):
        return rest
    return with_gradient_of(input - other * ops.trunc(ops.div(input, other).detach()), rest)


def _nextafter(plain: Function, input: Any, other: Any) -> Any:
    moved = plain(input, other)
    return (
        with_gradient_of(_filled_where(input == other, 0, ops.broadcast_to(input, moved.shape)), moved)
        if _have_gradient(input)
        else moved
    )


def _atan2(plain: Function, input: Any, other: Any) -> Any:
    if not _have_gradient(input, other):
        return plain(input, other)
    at_origin = (input == 0) & (other == 0)
    return plain(_constant_where(at_origin, input), _constant_where(at_origin, other))


def _xlogy(plain: Function, input: Any, other: Any) -> Any:
    if not _have_gradient(input, other):
        return plain(input, other)
    return plain(_constant_where((input == 0) & (other <= 0), input), other)


def _prod(plain: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    """The kernel's gradient divides by each factor. Only a zero that is alone has a gradient."""
    product = plain(input, *args, **kwargs)
    if not _have_gradient(input):
        return product
    is_zero = input == 0
    others = plain(_filled_where(is_zero, 1, input), *args, **kwargs)
    count, zero = (ops.sum(each, *args, **kwargs) for each in (is_zero, _filled_where(~is_zero, 0, input)))
    return with_gradient_of(others * ops.where(count == 1, zero, cast(count == 0, zero.dtype)), product)


def _median(plain: Function, input: Any, *args: Any, **kwargs: Any) -> Any:
    """Over all elements, ties share the gradient."""
    middle = plain(input, *args, **kwargs)
    if not _have_gradient(input, middle):
        return middle
    ties = input == middle
    return with_gradient_of(ops.sum(_filled_where(~ties, 0, input)) / ops.sum(ties), middle)


def _binary_entropy(plain: Function, input: Any, target: Any) -> Any:
    """At a probability of 0 or 1, the logarithms give no finite gradient."""
    if not _have_gradient(input):
        return plain(input, target)
    x, y = input.detach(), target.detach()
    slope = (x - y) / ops.clamp((1 - x) * x, 1e-12)
    return plain(x, target) + (input - x) * slope


FORMS: dict[Function, Function] = {
    ops.relu: _relu,
    functional.hardtanh: _hardtanh,
    functional.hardsigmoid: _hardsigmoid,
    functional.leaky_relu: _leaky_relu,
    ops.clamp: _clamp,
    ops.maximum: _extreme(1),
    ops.minimum: _extreme(-1),
    ops.sqrt: _sqrt,
    pooling.max_kernel: _max_kernel,
    **{getattr(functional, f"max_pool{axes}d"): _max_pool(axes) for axes in (1, 2, 3)},
    functional.grid_sample: _grid_sample,
    ops.fmod: _fmod,
    ops.nextafter: _nextafter,
    ops.atan2: _atan2,
    ops.xlogy: _xlogy,
    ops.prod: _prod,
    **dict.fromkeys((ops.median, ops.nanmedian), _median),
    elementwise_losses._binary_entropy: _binary_entropy,
}
# For deployment. The values are the same, and so are the gradients wherever they and the input are finite.
QUICK_FORMS: dict[Function, Function] = {
    ops.relu: _quick_relu,
    functional.hardtanh: _quick_hardtanh,
    pooling.max_kernel: _quick_max_kernel,
}
