"""Activations."""

from __future__ import annotations

import functools
import math
import warnings
from collections.abc import Callable

import paddle
from paddle import _C_ops

from ... import _functions as ops
from ..._core import aliases, higher_order
from ..._core.autocast import autocasts
from ..._core.dims import is_empty, wrap_dim
from ..._core.dtypes import COMPLEX, FLOATING, DType, Tensor, cast, kind
from ..._core.kernel_traits import kernel_trait
from ..._core.promotion import check_same_dtype
from ..._core.random import Generator, draw
from ..._core.registry import in_place, operation
from ..._core.second_order import fused_kernel, is_recording
from ..._core.surrogates import with_gradient_of
from ..._core.values import is_readable, lies_within, lowest
from ..._core.zero_gradients import guard_relu, is_all_finite, zeroed_where_zero
from ..._cpu import activations
from ..._cpu.copies import dense
from ._shared import apply, check_floating, fill_where, per_channel, widened

_GELU_CUBE = 0.044715
_SELU_ALPHA, _SELU_SCALE = 1.6732632423543772, 1.0507009873554805
# Beyond this, log(1 + exp(x)) is x even in float64.
_SOFTPLUS_IS_LINEAR = 40.0
# A little below this, Paddle's gradient of silu overflows to NaN.
_SILU_IS_FLAT = -80.0


def _pointwise(
    kernel: Callable[[Tensor], Tensor],
    grad_kernel: Callable[[Tensor, Tensor], Tensor],
    slope: Callable[[Tensor], Tensor],
    input: Tensor,
    inplace: bool,
) -> Tensor:
    if not inplace and input.dtype is paddle.float32 and input.stop_gradient:
        return kernel(dense(input))

    def run(x: Tensor) -> Tensor:
        return cast(
            fused_kernel(kernel, lambda grad, x: grad * slope(x), widened(dense(x)), grad_kernel=grad_kernel), x.dtype
        )

    return apply(run, input, inplace)


def _flat_in_places(
    kernel: Callable[[Tensor], Tensor],
    grad_kernel: Callable[[Tensor, Tensor], Tensor],
    slope: Callable[[Tensor], Tensor],
    input: Tensor,
    inplace: bool,
) -> Tensor:
    def guarded(grad: Tensor, x: Tensor) -> Tensor:
        return grad_kernel(grad, x) if is_all_finite(grad) else zeroed_where_zero(grad, slopes := slope(x)) * slopes

    return _pointwise(kernel, guarded, slope, input, inplace)


def _is_unshared(input: Tensor) -> bool:
    """Whether this is an intermediate float32 result whose memory no other tensor shows."""
    if not is_recording(input) or input.is_leaf or input.dtype is not paddle.float32 or aliases.is_pinned(input):
        return False
    return aliases.ancestry(input)[0] is input and next(aliases.descendants(input), None) is None


def relu(input: Tensor, inplace: bool = False) -> Tensor:
    if inplace and _is_unshared(input) and is_all_finite(input):
        # New memory, as for any recorded write, with one copy less in each pass.
        input._set_impl(_C_ops.assign(aliases.native_detach(input)))
        return guard_relu(_C_ops.relu_(input))
    return ops.relu_(input) if inplace else ops.relu(input)


def relu_(input: Tensor) -> Tensor:
    return relu(input, True)


@operation
def hardtanh(input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False) -> Tensor:
    low, high = float(min_val), float(max_val)
    if low > high:
        raise ValueError("min_val cannot be greater than max_val")
    if kind(input.dtype) < FLOATING:
        low, high = int(low), int(high)
    return _flat_in_places(
        lambda x: _C_ops.clip(x, low, high),
        lambda grad, x: _C_ops.hardtanh_grad(x, grad, low, high),
        lambda x: cast((x > low) & (x < high), x.dtype),
        input,
        inplace,
    )


def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    return hardtanh(input, 0.0, 6.0, inplace)


@operation
def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    check_floating(input, "leaky_relu")
    slope = float(negative_slope)
    return _pointwise(
        lambda x: _C_ops.leaky_relu(x, slope) if slope <= 1 else paddle.where(x > 0, x, x * slope),
        # At 0 torch takes the negative side's slope and Paddle the positive side's.
        lambda grad, x: _C_ops.leaky_relu_grad(x - paddle.finfo(x.dtype).tiny, grad, slope),
        lambda x: fill_where(x > 0, 1.0, paddle.full_like(x, slope)),
        input,
        inplace,
    )


@operation
@autocasts
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    check_same_dtype("weight", input, weight)
    channels = input.shape[1] if input.ndim > 1 else 1
    if weight.ndim > 1 or weight.shape not in ([], [1], [channels]):
        raise RuntimeError(f"prelu: expected 1 or {channels} weights, but got a weight of size {list(weight.shape)}")
    slope = per_channel(weight, input.ndim) if input.ndim > 1 else paddle.reshape(weight, [])
    return paddle.where(input > 0, input, input * slope)


def randomly_leaky(
    input: Tensor, lower: float, upper: float, training: bool, generator: Generator | None = None
) -> Tensor:
    if lower > upper:
        raise RuntimeError(f"rrelu: lower={lower} is above upper={upper}")
    if not training:
        return leaky_relu(input, (lower + upper) / 2)
    slopes = draw("uniform", input.shape, input.dtype, generator, low=lower, high=upper)
    return paddle.where(input > 0, input, input * slopes)


@operation
def rrelu(
    input: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = False, inplace: bool = False
) -> Tensor:
    return apply(lambda x: randomly_leaky(x, lower, upper, training), input, inplace)


def _exponential_below_zero(input: Tensor, alpha: float, width: float, inplace: bool) -> Tensor:
    """Paddle's kernels compute `exp(x) - 1`, which loses digits near 0."""

    def exponent(x: Tensor) -> Tensor:
        x = fill_where(x > 0, 0.0, x)
        return x if width == 1 else x / width

    def kernel(x: Tensor) -> Tensor:
        if width != 1 or not isinstance(x, Tensor):  # in a program, `clip` and `relu` would have no slope at 0
            return paddle.where(x > 0, x, _C_ops.expm1(exponent(x)) * alpha)
        curve = _C_ops.expm1(_C_ops.clip(x, -math.inf, 0.0))
        return _C_ops.maximum(x, curve) if alpha == 1 else _C_ops.relu(x) + curve * alpha

    def slope(x: Tensor) -> Tensor:
        return fill_where(x > 0, 1.0, paddle.exp(exponent(x)) * (alpha / width))

    def gradient(grad: Tensor, x: Tensor) -> Tensor:
        return grad * (_C_ops.exp(_C_ops.clip(x, -math.inf, 0.0)) if alpha == width == 1 else slope(x))

    return _pointwise(kernel, gradient, slope, input, inplace)


@operation
def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    check_floating(input, "elu")
    return _exponential_below_zero(input, float(alpha), 1.0, inplace)


@operation
def selu(input: Tensor, inplace: bool = False) -> Tensor:
    return apply(lambda x: elu(x, _SELU_ALPHA) * _SELU_SCALE, input, inplace)


@operation
def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    if alpha == 0:
        raise RuntimeError("ZeroDivisionError: alpha cannot be 0 for CELU")
    check_floating(input, "celu")
    return _exponential_below_zero(input, float(alpha), float(alpha), inplace)


def _on_onednn(algorithm: int, slope: Callable[[Tensor], Tensor], input: Tensor, inplace: bool) -> Tensor:
    kernel, grad_kernel = (functools.partial(each, algorithm) for each in (activations.forward, activations.backward))
    return _pointwise(kernel, grad_kernel, slope, input, inplace)


def _gelu_slope(x: Tensor) -> Tensor:
    return (paddle.erf(x * 0.5**0.5) + 1) / 2 + x * paddle.exp(x * x / -2) / math.sqrt(2 * math.pi)


def _gelu_tanh_slope(x: Tensor) -> Tensor:
    square, factor = x * x, math.sqrt(2 / math.pi)
    gate = paddle.tanh(x * (square * _GELU_CUBE + 1) * factor)
    return (gate + 1 + x * (1 - gate * gate) * (square * (3 * _GELU_CUBE) + 1) * factor) / 2


def _silu_slope(x: Tensor) -> Tensor:
    return _C_ops.sigmoid(x) * (1 + x * _C_ops.sigmoid(-x))


@kernel_trait
def _silu_gradient_never_overflows() -> bool:
    x = paddle.full([64], -1000.0, paddle.float32)
    return bool((_C_ops.silu_grad(x, x, x).numpy() == 0).all())


def _silu_gradient(grad: Tensor, x: Tensor) -> Tensor:
    if lowest(x, unknown=-math.inf) > _SILU_IS_FLAT or _silu_gradient_never_overflows(x):
        return _C_ops.silu_grad(x, x, grad)
    return grad * _silu_slope(x)


@operation
def gelu(input: Tensor, approximate: str = "none") -> Tensor:
    if approximate not in ("none", "tanh"):
        raise RuntimeError("gelu: approximate is 'none' or 'tanh'")
    check_floating(input, "gelu")
    if not activations.suits(wide := widened(input)):
        return _C_ops.gelu(input, approximate == "tanh")
    algorithm, slope = (
        (activations.GELU_TANH, _gelu_tanh_slope) if approximate == "tanh" else (activations.GELU, _gelu_slope)
    )
    return cast(_on_onednn(algorithm, slope, wide, False), input.dtype)


@operation
def silu(input: Tensor, inplace: bool = False) -> Tensor:
    if kind(input.dtype) == COMPLEX:
        return apply(_C_ops.silu, input, inplace)
    check_floating(input, "silu")
    if activations.suits(input):
        return _on_onednn(activations.SILU, _silu_slope, input, inplace)
    return _pointwise(_C_ops.silu, _silu_gradient, _silu_slope, input, inplace)


def _mish_slope(x: Tensor) -> Tensor:
    gate = paddle.tanh(softplus(x))
    return gate + x * _C_ops.sigmoid(x) * (1 - gate * gate)


@operation
def mish(input: Tensor, inplace: bool = False) -> Tensor:
    check_floating(input, "mish")
    return _pointwise(
        lambda x: _C_ops.mish(x, 20.0), lambda grad, x: _C_ops.mish_grad(x, grad, 20.0), _mish_slope, input, inplace
    )


@operation
def hardswish(input: Tensor, inplace: bool = False) -> Tensor:
    check_floating(input, "hardswish")
    return _flat_in_places(
        _C_ops.hardswish,
        lambda grad, x: _C_ops.hardswish_grad(_C_ops.clip(x, -4.0, 4.0), grad),  # it gives NaN at an infinity
        lambda x: fill_where(x <= -3, 0.0, fill_where(x >= 3, 1.0, x / 3 + 0.5)),
        input,
        inplace,
    )


@operation
def hardsigmoid(input: Tensor, inplace: bool = False) -> Tensor:
    check_floating(input, "hardsigmoid")
    return _flat_in_places(
        lambda x: _C_ops.clip(_C_ops.scale(x, 1 / 6, 3.0, False), 0.0, 1.0),
        lambda grad, x: _C_ops.hardtanh_grad(x, grad, -3.0, 3.0) * (1 / 6),
        lambda x: cast(paddle.abs(x) < 3, x.dtype) / 6,
        input,
        inplace,
    )


def _stays_above(input: Tensor, factor: float, limit: float) -> bool:
    """Whether every element of `factor * input` is above the limit. False where the values cannot be read at once."""
    if factor and lies_within(input, *sorted((limit / factor, math.inf * factor))):
        return True
    extreme = _C_ops.min if factor > 0 else _C_ops.max
    return is_readable(input) and extreme(aliases.native_detach(input), [], False).item() * factor >= limit


def _softplus(input: Tensor, beta: float, threshold: float) -> Tensor:
    if not higher_order.may_need(input):
        return _C_ops.softplus(input, beta, threshold)
    return _pointwise(
        lambda x: _C_ops.softplus(x, beta, threshold),
        lambda grad, x: _C_ops.softplus_grad(x, grad, beta, threshold),
        lambda x: fill_where(x * beta > threshold, 1.0, _C_ops.sigmoid(x * beta)),
        input,
        False,
    )


@operation
def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    check_floating(input, "softplus")
    beta = float(beta)
    output = _softplus(input := dense(input), beta, float(threshold))
    # The kernel rounds 1 + exp(x), so its small results lose their digits and end at 0. A series gives those.
    tail = min(math.log(2.0**-23 if input.dtype is paddle.float32 else paddle.finfo(input.dtype).eps) / 3, threshold)
    if is_empty(input) or _stays_above(input, beta, tail):
        return output
    scaled = input.detach() * beta
    power = paddle.exp(scaled)
    series = power * ((power / 3 - 0.5) * power + 1) / beta
    return with_gradient_of(output, paddle.where(scaled < tail, series, output.detach()))


@operation
def logsigmoid(input: Tensor) -> Tensor:
    return softplus(input, -1.0, _SOFTPLUS_IS_LINEAR)


def rough_logsigmoid(input: Tensor) -> Tensor:
    """A faster `logsigmoid` that loses the digits of tiny results.

    It is for terms of a sum, where they are lost anyway.
    """
    check_floating(input, "log_sigmoid")
    return _softplus(input, -1.0, _SOFTPLUS_IS_LINEAR)


@operation
def softsign(input: Tensor) -> Tensor:
    return ops.div(input, ops.abs(input) + 1)


@operation
def tanhshrink(input: Tensor) -> Tensor:
    return ops.sub(input, tanh(input))


@operation
def hardshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    check_floating(input, "hardshrink")
    return fill_where(paddle.abs(input) <= lambd, 0.0, input)


@operation
def softshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    check_floating(input, "softshrink")
    if not 0 <= lambd <= paddle.finfo(input.dtype).max:
        raise RuntimeError(f"lambda must be in range [0, {paddle.finfo(input.dtype).max}], but found {lambd}")
    return fill_where(paddle.abs(input) <= lambd, 0.0, input - paddle.sign(input.detach()) * lambd)


@operation
def threshold(input: Tensor, threshold: float, value: float, inplace: bool = False) -> Tensor:
    limit = float(threshold) if kind(input.dtype) == FLOATING else int(threshold)
    return apply(lambda x: fill_where(x <= limit, value, x), input, inplace)


@operation
def glu(input: Tensor, dim: int = -1) -> Tensor:
    if not input.ndim:
        raise RuntimeError("glu cannot cut a 0-d tensor in two")
    dim = wrap_dim(dim, input.ndim)
    size = input.shape[dim]
    if size % 2:
        raise RuntimeError(f"glu cannot cut dimension {dim} in two: its size {size} is odd")
    if is_empty(input):
        return paddle.slice(input, [dim], [0], [size // 2]) * 1
    values, gates = paddle.split(input, 2, dim)
    return values * _C_ops.sigmoid(gates)


def tanh(input: Tensor) -> Tensor:
    return ops.tanh(input)


def sigmoid(input: Tensor) -> Tensor:
    return ops.sigmoid(input)


def _softmax_dim(name: str, input: Tensor, dim: int | None, stacklevel: int) -> int:
    if dim is not None:
        return dim
    message = f"Implicit dimension choice for {name} is outdated; pass dim"
    warnings.warn(message, stacklevel=stacklevel)
    return 0 if input.ndim in (0, 1, 3) else 1


def softmax(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None) -> Tensor:
    return ops.softmax(input, _softmax_dim("softmax", input, dim, _stacklevel), dtype)


def softmin(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None) -> Tensor:
    return softmax(ops.neg(input), _softmax_dim("softmin", input, dim, _stacklevel), dtype=dtype)


def log_softmax(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType | None = None) -> Tensor:
    return ops.log_softmax(input, _softmax_dim("log_softmax", input, dim, _stacklevel), dtype)


@operation
def gumbel_softmax(logits: Tensor, tau: float = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1) -> Tensor:
    noise = paddle.log(draw("exponential", logits.shape, logits.dtype, lambd=1.0))
    soft = softmax((logits - noise) / tau, dim)
    if not hard:
        return soft
    if soft.ndim:
        chosen = paddle.put_along_axis(paddle.zeros_like(soft), paddle.argmax(soft, dim, keepdim=True), 1.0, dim)
    else:
        chosen = paddle.ones_like(soft)
    return chosen - soft.detach() + soft


celu_ = in_place(celu)
elu_ = in_place(elu)
hardtanh_ = in_place(hardtanh)
leaky_relu_ = in_place(leaky_relu)
rrelu_ = in_place(rrelu)
selu_ = in_place(selu)
threshold_ = in_place(threshold)
