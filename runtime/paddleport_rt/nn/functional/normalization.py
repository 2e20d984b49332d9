"""Batch, instance, layer, group, RMS and local response normalisation."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import paddle
from paddle import _C_ops

from ... import _functions as ops
from ..._core import higher_order
from ..._core.dims import as_ints, empty_result, is_empty, is_open
from ..._core.dtypes import COMPLEX, Tensor, cast, kind
from ..._core.kernel_traits import layer_norm_bears_a_large_mean
from ..._core.new_memory import write_out
from ..._core.promotion import to_floating
from ..._core.registry import operation
from ..._core.second_order import fused_kernel, is_recording
from ..._core.values import is_on_card, is_readable
from ..._core.writes import write
from ..._cpu import activations
from ..._cpu.arrays import all_in_host_memory
from ..._cpu.copies import dense
from ..._cpu.layer_norm import LayerNorm
from ..._ops.elementwise.updates import is_direct
from ...linalg._top_level import norm
from ._norm_gradients import Statistics, saved_gradients, true_gradients
from ._shared import all_requiring_grad, check_floating, flatten, per_channel, widened, widened_by_cpu_autocast
from .padding import pad_constant
from .pooling import avg_pool2d

_Gradients = Callable[..., Sequence[Tensor]]

_LARGEST_EPS = 1e-3  # that Paddle's kernels accept; a larger one is the same as smaller data


def _shrinking(eps: float) -> float:
    return 0.5 ** math.ceil(math.log(eps / _LARGEST_EPS, 4))


def _like(input: Tensor, *others: Tensor | None) -> list[Tensor | None]:
    """Parameters in the dtype of a widened input, which they must have unless they are half precision."""
    found = list(others)
    for index, other in enumerate(others):
        if other is not None and other.dtype is not input.dtype:
            found[index] = other = widened(other)
            if other.dtype != input.dtype:
                raise RuntimeError(f"mixed dtype: expected a parameter of {input.dtype}, but got {other.dtype}")
    return found


def _check_channels(input: Tensor, **vectors: Tensor | None) -> None:
    if input.ndim < 2:
        raise RuntimeError(f"the input needs shape (N, C, ...), and is {input.ndim}-d")
    channels = input.shape[1]
    for name, vector in vectors.items():
        if vector is not None and vector.shape != [channels] and math.prod(vector.shape) != channels >= 0:
            raise RuntimeError(f"{name} should contain {channels} elements not {math.prod(vector.shape)}")


def _affine(input: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
    if weight is not None:
        input = input * per_channel(weight, input.ndim)
    return input if bias is None else input + per_channel(bias, input.ndim)


def _normalize_rows(
    input: Tensor, weight: Tensor | None, bias: Tensor | None, eps: float, gradients: _Gradients = saved_gradients
) -> Tensor:
    """Over the last of at least two dimensions."""
    if eps < 0:  # which Paddle's kernel refuses
        centred = input - paddle.mean(input, -1, keepdim=True)
        output = centred * paddle.rsqrt(paddle.mean(centred * centred, -1, keepdim=True) + eps)
        output = output if weight is None else output * weight
        return output if bias is None else output + bias
    if eps > _LARGEST_EPS:
        factor = _shrinking(eps)
        input, eps = input * factor, eps * factor**2
    # The width decides which kernel runs, up to about this size.
    if is_on_card(input) and not layer_norm_bears_a_large_mean(input, min(input.shape[-1], 2**14)):
        input = input - _C_ops.mean(input.detach(), [-1], True)
    input, last = dense(input), input.ndim - 1

    def formula(grad: Tensor, x: Tensor, w: Tensor | None, _: Tensor | None) -> Sequence[Tensor]:
        return gradients(grad, x, w, Statistics([last], list(range(last)), eps))

    if weight is not None and bias is not None and activations.suits(input) and all_in_host_memory(weight, bias):
        kernels = LayerNorm(eps)
        return fused_kernel(kernels.forward, formula, input, weight, bias, grad_kernel=kernels.backward)
    return fused_kernel(
        lambda *each: _C_ops.layer_norm(*all_requiring_grad(*each), eps, last), formula, input, weight, bias
    )


def _blend(running: Tensor, batch: Tensor, momentum: float, factor: float = 1.0) -> None:
    if type(momentum) is float and type(factor) is float and is_direct(running, batch):
        _C_ops.add_(_C_ops.scale_(running, 1 - momentum, 0.0, True), _C_ops.scale(batch, momentum * factor, 0.0, True))
        return
    blended = _C_ops.add(running * (1 - momentum), cast(batch, running.dtype) * (momentum * factor))
    write(running, blended)


def _paired(weight: Tensor | None, bias: Tensor | None) -> Sequence[Tensor | None]:
    """batch_norm's kernel gives gradients to both or to neither."""
    if (weight is None) != (bias is None):
        weight, bias = (paddle.ones_like(bias), bias) if weight is None else (weight, paddle.zeros_like(weight))
    return all_requiring_grad(weight, bias)


def _by_batch_statistics(
    input: Tensor, weight: Tensor | None, bias: Tensor | None, eps: float, gradients: _Gradients = saved_gradients
) -> tuple[Tensor, Tensor, Tensor]:
    """The output, and the batch's mean and biased variance, which the kernel leaves behind at momentum 0."""
    if eps > _LARGEST_EPS:
        factor = _shrinking(eps)
        eps = min(eps * factor**2, _LARGEST_EPS)
        output, mean, variance = _by_batch_statistics(input * factor, weight, bias, eps, gradients)
        return output, mean / factor, variance / factor**2
    if not paddle.in_dynamic_mode():  # saving would switch the kernel to its running statistics
        axes = [0, *range(2, input.ndim)]
        centred = input - per_channel(mean := paddle.mean(input, axes), input.ndim)
        variance = paddle.mean(centred * centred, axes)
        return _affine(centred * per_channel(paddle.rsqrt(variance + eps), input.ndim), weight, bias), mean, variance
    shape = [input.shape[1]]
    place = paddle.framework._current_expected_place()
    mean, variance = _C_ops.full(shape, 0.0, input.dtype, place), _C_ops.full(shape, 0.0, input.dtype, place)
    settings = (eps, "NCHW", False, False, False)
    found: list[Tensor] = []

    def kernel(x: Tensor, w: Tensor | None, b: Tensor | None) -> Tensor:
        output, *found[:] = _C_ops.batch_norm(x, mean, variance, w, b, False, 0.0, eps, "NCHW", False, False)
        return output

    def grad_kernel(grad: Tensor, x: Tensor, w: Tensor | None, b: Tensor | None) -> Sequence[Tensor]:
        return _C_ops.batch_norm_grad(x, w, b, *found, grad, 0.0, *settings)

    def formula(grad: Tensor, x: Tensor, w: Tensor | None, _: Tensor | None) -> Sequence[Tensor]:
        axes = [0, *range(2, x.ndim)]
        return gradients(grad, x, None if w is None else per_channel(w, x.ndim), Statistics(axes, axes, eps))

    output = fused_kernel(kernel, formula, input, *_paired(weight, bias), grad_kernel=grad_kernel)
    if is_on_card(input):  # cuDNN leaves an unbiased variance and other kernels do not, but all save 1 / deviation
        return output, found[2], _C_ops.clip(_C_ops.pow(found[3].detach(), -2.0) - eps, 0.0, math.inf)
    return output, found[0], found[1]


def _by_given_statistics(
    input: Tensor, mean: Tensor, variance: Tensor, weight: Tensor | None, bias: Tensor | None, eps: float
) -> Tensor:
    if eps > _LARGEST_EPS:
        variance, eps = variance + eps, 0.0
    found: list[Tensor] = []

    def kernel(x: Tensor, w: Tensor | None, b: Tensor | None) -> Tensor:
        output, *found[:] = _C_ops.batch_norm(x, mean, variance, w, b, True, 0.0, eps, "NCHW", True, False)
        return output

    def grad_kernel(grad: Tensor, x: Tensor, w: Tensor | None, b: Tensor | None) -> Sequence[Tensor]:
        return _C_ops.batch_norm_grad(x, w, b, mean, variance, *found[2:], grad, 0.0, eps, "NCHW", False, True, False)

    def formula(grad: Tensor, x: Tensor, w: Tensor | None, _: Tensor | None) -> Sequence[Tensor]:
        """Paddle's own second derivative crashes the process unless the output is used in it too."""
        axes, scaled = [0, *range(2, x.ndim)], grad * per_channel(paddle.rsqrt(variance + eps), x.ndim)
        by_weight = paddle.sum(scaled * (x - per_channel(mean, x.ndim)), axes)
        return scaled if w is None else scaled * per_channel(w, x.ndim), by_weight, paddle.sum(grad, axes)

    return fused_kernel(kernel, formula, input, *_paired(weight, bias), grad_kernel=grad_kernel)


@operation
def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    shape = input.shape
    if training and shape[0] == 1 and math.prod(shape[2:]) == 1:
        raise ValueError(f"Expected more than 1 value per channel to train on; the shape is {list(shape)}")
    if eps < 0 or (training and eps == 0):
        raise ValueError(f"batch_norm eps must be positive during training and non-negative otherwise, but got {eps}")
    return unchecked_batch_norm(input, running_mean, running_var, weight, bias, training, momentum, eps)


def unchecked_batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None,
    bias: Tensor | None,
    training: bool,
    momentum: float,
    eps: float,
) -> Tensor:
    check_floating(input, "batch_norm")
    if input.shape == [0]:
        return input.clone()
    _check_channels(input, running_mean=running_mean, running_var=running_var, weight=weight, bias=bias)
    shape, wide, eps = input.shape, widened(dense(input)), float(eps)
    weight, bias, mean, variance = _like(wide, weight, bias, running_mean, running_var)
    if 0 in shape:
        return cast(_affine(wide.clone(), weight, bias), input.dtype)
    if len(shape) > 5:
        wide = flatten(wide, 2)
    if training:
        output, mean, variance = _by_batch_statistics(wide, weight, bias, eps)
        if running_mean is not None and running_var is not None:
            _blend(running_mean, mean.detach(), momentum)
            _blend(running_var, variance.detach(), momentum, _unbiasing(wide))
    elif mean is None or variance is None:
        raise RuntimeError("running_mean and running_var must be defined in evaluation mode")
    else:
        output = _by_given_statistics(wide, mean, variance, weight, bias, eps)
    return cast(paddle.reshape(output, shape) if len(shape) > 5 else output, input.dtype)


def _unbiasing(input: Tensor) -> float | Tensor:
    shape = input.shape
    if is_open(*shape):
        traced = cast(paddle.numel(input), input.dtype) / shape[1]
        return traced / (traced - 1)
    count = math.prod(shape) // shape[1]
    return count / (count - 1) if count > 1 else math.nan


@operation
def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    if not use_input_stats:
        return unchecked_batch_norm(input, running_mean, running_var, weight, bias, False, momentum, eps)
    if math.prod(input.shape[2:]) == 1 and min(input.shape[2:], default=1) > 0:
        raise ValueError(f"Expected more than 1 spatial element to train on; the shape is {list(input.shape)}")
    _check_channels(input, running_mean=running_mean, running_var=running_var)
    if running_mean is not None and running_var is not None and not is_empty(input):
        planes = flatten(widened(input).detach(), 2)
        _blend(running_mean, ops.mean(planes, [0, 2]), momentum)
        _blend(running_var, paddle.mean(ops.var(planes, 2), 0), momentum)
    if not is_recording(input, weight, bias) or is_empty(input):
        return _normalize_groups(input, input.shape[1], weight, bias, eps)
    # Each plane is a channel of a batch of one, as in torch, whose higher derivatives are therefore batch norm's.
    check_floating(input, "instance_norm")
    _check_channels(input, weight=weight, bias=bias)
    batch, channels = input.shape[:2]
    planes = _C_ops.reshape(widened(dense(input)), [1, batch * channels, -1, 1])
    weight, bias = (
        None if each is None else flatten(_C_ops.expand(flatten(each), [batch, channels]))
        for each in _like(planes, weight, bias)
    )
    return cast(_C_ops.reshape(_by_batch_statistics(planes, weight, bias, float(eps))[0], input.shape), input.dtype)


def _normalize_groups(input: Tensor, groups: int, weight: Tensor | None, bias: Tensor | None, eps: float) -> Tensor:
    """Paddle's group_norm recovers its input from its output, which a zero weight or a write in place defeats."""
    check_floating(input, "group_norm")
    _check_channels(input, weight=weight, bias=bias)
    wide = widened(dense(input))
    weight, bias = _like(wide, weight, bias)
    if is_empty(input):
        return empty_result(input.shape, input.dtype, input, *(each for each in (weight, bias) if each is not None))
    # batch_norm's kernel leaves a group of one element as it is.
    if not is_readable(input) or math.prod(input.shape[1:]) == groups:
        rows = _normalize_rows(_C_ops.reshape(wide, [0, groups, -1]), None, None, float(eps), true_gradients)
        shape = input.shape if paddle.in_dynamic_mode() else paddle.shape(input)
        return cast(_affine(paddle.reshape(rows, shape), weight, bias), input.dtype)
    # Each group is a channel of a batch of one: batch_norm's kernels are several times faster than broadcasting.
    batch, channels = input.shape[:2]
    output = _C_ops.reshape(wide, [1, batch * groups, -1, 1])
    output = _by_batch_statistics(output, None, None, float(eps), true_gradients)[0]
    if weight is not None or bias is not None:
        planes, zeros = _C_ops.reshape(output, [batch, channels, -1, 1]), paddle.zeros([channels], wide.dtype)
        output = _by_given_statistics(planes, zeros, zeros + 1, weight, bias, 0.0)
    return cast(_C_ops.reshape(output, input.shape), input.dtype)


@operation
def group_norm(
    input: Tensor, num_groups: int, weight: Tensor | None = None, bias: Tensor | None = None, eps: float = 1e-5
) -> Tensor:
    _check_channels(input)
    if num_groups <= 0 or input.shape[1] % num_groups:
        raise RuntimeError(f"num_groups={num_groups} does not divide the channels of shape {list(input.shape)}")
    if math.prod(input.shape) == num_groups:
        raise ValueError(f"Expected more than 1 value per channel to train on; the shape is {list(input.shape)}")
    return _normalize_groups(input, int(num_groups), weight, bias, eps)


def normalized_axes(input: Tensor, normalized_shape: Sequence[int], *parameters: Tensor | None) -> int:
    """How many trailing dimensions are normalised."""
    sizes = as_ints(normalized_shape)
    if not sizes:
        raise RuntimeError("Expected normalized_shape to be at least 1-dimensional, but got normalized_shape = []")
    for parameter in parameters:
        if parameter is not None and parameter.shape != sizes:
            raise RuntimeError(f"a weight or bias has shape {list(parameter.shape)}, and normalized_shape is {sizes}")
    if input.shape[-len(sizes) :] != sizes:
        raise RuntimeError(
            f"Given normalized_shape={sizes}, expected input with shape [*, {', '.join(map(str, sizes))}], "
            f"but got input of size{list(input.shape)}"
        )
    return len(sizes)


@operation
def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    check_floating(input, "layer_norm")
    axes, shape, wide = normalized_axes(input, normalized_shape, weight, bias), input.shape, widened(input)
    weight, bias = _like(wide, weight, bias)
    if 0 in shape:
        return empty_result(shape, input.dtype, input, *(each for each in (weight, bias) if each is not None))
    if axes == 1 and len(shape) > 1:
        return cast(_normalize_rows(wide, weight, bias, float(eps)), input.dtype)
    weight, bias = (None if each is None else flatten(each) for each in (weight, bias))
    rows = _normalize_rows(paddle.reshape(wide, [-1, math.prod(shape[-axes:])]), weight, bias, float(eps))
    return cast(paddle.reshape(rows, shape), input.dtype)


@operation
def rms_norm(
    input: Tensor, normalized_shape: Sequence[int], weight: Tensor | None = None, eps: float | None = None
) -> Tensor:
    if kind(input.dtype) != COMPLEX:
        check_floating(input, "rms_norm")
    axes, wide = normalized_axes(input, normalized_shape, weight), widened(input)
    if eps is None:
        eps = paddle.finfo(wide.dtype).eps
    mean_square = ops.mean(wide * wide, list(range(-axes, 0)), keepdim=True)
    rsqrt = ops.rsqrt if kind(input.dtype) == COMPLEX else paddle.rsqrt
    output = wide * rsqrt(mean_square + eps)
    return cast(output if weight is None else output * widened(weight), input.dtype)


@operation
def local_response_norm(input: Tensor, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0) -> Tensor:
    if input.ndim < 3:
        raise ValueError(f"local_response_norm needs shape (N, C, L, ...), not a {input.ndim}-d tensor")
    if is_empty(input):
        return input
    squares = pad_constant(flatten(input * input, 2), [(size // 2, (size - 1) // 2), (0, 0)])
    if input.ndim > 3:  # torch pools these in three dimensions
        squares = widened_by_cpu_autocast(squares)
    mean = paddle.reshape(avg_pool2d(squares, (size, 1), 1), input.shape)
    return ops.div(input, paddle.pow(to_floating(mean) * alpha + k, beta))


@operation
def normalize(
    input: Tensor, p: float = 2.0, dim: int | Sequence[int] = 1, eps: float = 1e-12, out: Tensor | None = None
) -> Tensor:
    result = input / higher_order.clip(norm(input, p, dim, True), float(eps))
    return result if out is None else write_out(out, result)
