"""Convolutions and transposed convolutions."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import paddle
from paddle import _C_ops

from ..._core import higher_order
from ..._core.autocast import autocasts
from ..._core.dims import as_int, empty_result, is_open
from ..._core.dtypes import COMPLEX, FLOATING, INTEGER, Tensor, kind
from ..._core.promotion import check_same_dtype
from ..._core.registry import operation
from ..._core.second_order import fused_kernel
from ..._cpu import onednn
from ..._cpu.arrays import all_in_host_memory, is_large_float
from ..._cpu.convolution import Convolution
from ..._ops.integer_products import exact_bilinear
from ._shared import Sizes, flatten, is_unbatched, named, per_axis, per_channel
from .padding import pad_constant


class _Geometry(NamedTuple):
    stride: list[int]
    padding: list[int]
    dilation: list[int]
    groups: int
    output_padding: list[int]

    def with_height(self) -> _Geometry:
        """Paddle has no 1-d kernels."""
        stride, padding, dilation, groups, output_padding = self
        return _Geometry([1, *stride], [0, *padding], [1, *dilation], groups, [0, *output_padding])


_Kernel = Callable[[Tensor, Tensor, _Geometry], Tensor]


def _kernel(input: Tensor, weight: Tensor, geometry: _Geometry) -> Tensor:
    stride, padding, dilation, groups, _ = geometry
    if len(stride) == 3:
        return _C_ops.conv3d(input, weight, stride, padding, "EXPLICIT", groups, dilation, "NCDHW")
    return _C_ops.conv2d(input, weight, stride, padding, "EXPLICIT", dilation, groups, "NCHW")


def _convolve(input: Tensor, weight: Tensor, geometry: _Geometry) -> Tensor:
    if (
        not input.stop_gradient
        and len(geometry.stride) == 2
        and not (higher_order.likely or higher_order.in_inner_loop)
    ):
        return _kernel(input, weight, geometry)
    # For a constant input, as in a model's first layer, Paddle leaves out the weight's second derivative.
    # In three dimensions, its second derivative crashes where the incoming gradient is a constant.
    return fused_kernel(
        lambda x, w: _kernel(x, w, geometry), lambda grad, x, w: _gradients(grad, x, w, geometry), input, weight
    )


def _gradients(grad: Tensor, input: Tensor, weight: Tensor, geometry: _Geometry) -> tuple[Tensor | None, Tensor]:
    of_weight = _weight_gradient(input, grad, weight, geometry)
    if input.stop_gradient:
        return None, of_weight
    axes = zip(input.shape[2:], weight.shape[2:], geometry.stride, geometry.padding, geometry.dilation)
    unread = [(size + 2 * pad - gap * (taps - 1) - 1) % step for size, taps, step, pad, gap in axes]
    return _convolve_transposed(grad, weight, geometry._replace(output_padding=unread)), of_weight


def _crop(tensor: Tensor, sizes: list[int]) -> Tensor:
    return paddle.slice(tensor, list(range(2, tensor.ndim)), [0] * len(sizes), sizes)


def _weight_gradient(wide: Tensor, narrow: Tensor, weight: Tensor, geometry: _Geometry) -> Tensor:
    """A convolution over the batch. `wide` has the shape of a plain convolution's input, `narrow` of its output."""
    stride, padding, dilation, groups, _ = geometry
    swap = [1, 0, *range(2, narrow.ndim)]
    by_group = paddle.reshape(wide, [-1, groups, weight.shape[1], *wide.shape[2:]])
    over_batch = flatten(paddle.transpose(by_group, [2, 1, 0, *range(3, by_group.ndim)]), 1, 2)
    taps = _convolve(over_batch, paddle.transpose(narrow, swap), _Geometry(dilation, padding, stride, groups, []))
    return _crop(paddle.transpose(taps, swap), list(weight.shape[2:]))


def _transposed_gradients(grad: Tensor, input: Tensor, weight: Tensor, geometry: _Geometry) -> tuple[Tensor, Tensor]:
    of_input = _crop(_convolve(grad, weight, geometry), list(input.shape[2:]))
    return of_input, _weight_gradient(grad, input, weight, geometry)


def _convolve_transposed(input: Tensor, weight: Tensor, geometry: _Geometry) -> Tensor:
    stride, padding, dilation, groups, extra = geometry
    if any(more >= step for more, step in zip(extra, stride)):
        none = [0] * len(stride)
        whole = _convolve_transposed(input, weight, _Geometry(stride, none, dilation, groups, none))
        return pad_constant(whole, [(-cut, more - cut) for cut, more in zip(padding, extra)])
    kernel, layout = (_C_ops.conv2d_transpose, "NCHW") if len(stride) == 2 else (_C_ops.conv3d_transpose, "NCDHW")
    return fused_kernel(
        lambda x, w: kernel(x, w, stride, padding, extra, [], "EXPLICIT", groups, dilation, layout),
        lambda grad, x, w: _transposed_gradients(grad, x, w, geometry),
        input,
        weight,
    )


def _in_any_dtype(kernel: _Kernel, input: Tensor, weight: Tensor, geometry: _Geometry) -> Tensor:
    dtype_kind = kind(input.dtype)
    if dtype_kind == FLOATING:
        return kernel(input, weight, geometry)
    if dtype_kind == INTEGER:
        return exact_bilinear(lambda x, w: kernel(x, w, geometry), input, weight, math.prod(weight.shape))
    if dtype_kind != COMPLEX:
        raise NotImplementedError(f'"convolution" not implemented for {input.dtype}')
    a, b, c, d = paddle.real(input), paddle.imag(input), paddle.real(weight), paddle.imag(weight)
    real = kernel(a, c, geometry) - kernel(b, d, geometry)
    return paddle.complex(real, kernel(a, d, geometry) + kernel(b, c, geometry))


def _with_height(kernel: _Kernel, input: Tensor, weight: Tensor, geometry: _Geometry) -> Tensor:
    if input.ndim > 3:
        return kernel(input, weight, geometry)
    planes = _C_ops.unsqueeze(input, [2]), _C_ops.unsqueeze(weight, [2])
    return _C_ops.squeeze(kernel(*planes, geometry.with_height()), [2])


def _suits_onednn(input: Tensor, weight: Tensor, bias: Tensor | None, geometry: _Geometry) -> bool:
    """Its windows must each reach the input, and a transposed convolution's output must end within them."""
    if not (onednn.AVAILABLE and is_large_float(input) and all_in_host_memory(weight, bias)):
        return False
    axes = zip(weight.shape[2:], geometry.padding, geometry.dilation, geometry.output_padding)
    return all(more <= pad <= gap * (taps - 1) for taps, pad, gap, more in axes)


def _output_shape(shape: list[int], weight: list[int], geometry: _Geometry, transposed: bool) -> list[int]:
    """Also checks the call, since Paddle's kernels read out of bounds on some that torch refuses."""
    stride, padding, dilation, groups, extra = geometry
    if min(stride) <= 0 or min(dilation) <= 0 or groups <= 0:
        raise RuntimeError("non-positive stride, dilation or groups is not supported")
    if min(padding) < 0 or min(extra) < 0:
        raise RuntimeError("negative padding is not supported")
    inputs, outputs = (weight[0], weight[1] * groups) if transposed else (weight[1] * groups, weight[0])
    if (
        len(weight) != len(shape)
        or weight[0] % groups
        or weight[0] < groups
        or (shape[1] != inputs and not is_open(shape[1]))
    ):
        raise RuntimeError(
            f"Given groups={groups}, weight of size {list(weight)}, expected input{list(shape)} to have {inputs} "
            f"channels, but got {shape[1]} channels instead"
        )
    sizes = [shape[0], outputs]
    for size, taps, step, pad, gap, more in zip(shape[2:], weight[2:], stride, padding, dilation, extra):
        span = gap * (taps - 1) + 1
        if more >= step and more >= gap:
            raise RuntimeError("output_padding must be below the stride, or below the dilation")
        length = (size - 1) * step - 2 * pad + span + more if transposed else (size + 2 * pad - span) // step + 1
        if length <= 0 <= size or taps <= 0:
            raise RuntimeError(
                f"Kernel size can't be greater than the padded input: with kernel {weight[2:]} "
                f"and input {list(shape)}, the output size is too small"
            )
        sizes.append(length)
    return sizes


def _named_padding(input: Tensor, weight: Tensor, name: str, geometry: _Geometry) -> tuple[Tensor, _Geometry]:
    if name == "valid":
        return input, geometry
    if name != "same":
        raise RuntimeError(f"Invalid padding string: '{name}'")
    if max(geometry.stride) > 1:
        raise RuntimeError("padding='same' needs stride 1")
    totals = [gap * (taps - 1) for gap, taps in zip(geometry.dilation, weight.shape[2:])]
    if any(total % 2 for total in totals):
        input = pad_constant(input, [(0, total % 2) for total in totals])
    return input, geometry._replace(padding=[total // 2 for total in totals])


def _convolution(
    axes: int,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Sizes,
    padding: Sizes | str,
    dilation: Sizes,
    groups: int,
    output_padding: Sizes | None = None,
) -> Tensor:
    transposed = output_padding is not None
    unbatched = is_unbatched(input, axes, f"conv{'_transpose' * transposed}{axes}d")
    if 0 not in input.shape:
        check_same_dtype("weight", input, weight)
    if unbatched:
        input = paddle.unsqueeze(input, 0)
    geometry = _Geometry(
        per_axis(stride, axes, "stride"),
        per_axis(0 if isinstance(padding, str) else padding, axes, "padding"),
        per_axis(dilation, axes, "dilation"),
        as_int(groups),
        per_axis(output_padding if transposed else 0, axes, "output_padding"),
    )
    if isinstance(padding, str):
        input, geometry = _named_padding(input, weight, padding, geometry)
    shape = input.shape
    output_shape = _output_shape(shape, weight.shape, geometry, transposed)
    if bias is not None:
        check_same_dtype("bias", input, bias)
        if bias.shape != [output_shape[1]]:
            raise RuntimeError(f"expected bias to be 1-dimensional with {output_shape[1]} elements, got {bias.shape}")
    if 0 in shape or 0 in output_shape:
        if type(shape[1]) is int and not shape[1]:  # with no channels coming in, torch gives none
            output_shape[1], bias = 0, None
        output = empty_result(output_shape, input.dtype, input, weight)
    elif _suits_onednn(input, weight, bias, geometry):
        output = Convolution(*geometry, transposed, input.shape, weight.shape, output_shape).apply(input, weight, bias)
        bias = None
    else:
        kernel = _convolve_transposed if transposed else _convolve
        output = _with_height(functools.partial(_in_any_dtype, kernel), input, weight, geometry)
    if bias is not None:
        output = _C_ops.add(output, per_channel(bias, axes + 2))
    return paddle.squeeze(output, 0) if unbatched else output


def _conv(axes: int) -> Callable[..., Tensor]:
    def conv(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Sizes = 1,
        padding: Sizes | str = 0,
        dilation: Sizes = 1,
        groups: int = 1,
    ) -> Tensor:
        return _convolution(axes, input, weight, bias, stride, padding, dilation, groups)

    return operation(autocasts(named(conv, f"conv{axes}d")))


def _conv_transpose(axes: int) -> Callable[..., Tensor]:
    def conv(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Sizes = 1,
        padding: Sizes = 0,
        output_padding: Sizes = 0,
        groups: int = 1,
        dilation: Sizes = 1,
    ) -> Tensor:
        return _convolution(axes, input, weight, bias, stride, padding, dilation, groups, output_padding)

    return operation(autocasts(named(conv, f"conv_transpose{axes}d")))


conv1d, conv2d, conv3d = map(_conv, (1, 2, 3))
conv_transpose1d, conv_transpose2d, conv_transpose3d = map(_conv_transpose, (1, 2, 3))


@operation
@autocasts
def convolution(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Sizes,
    padding: Sizes,
    dilation: Sizes,
    transposed: bool,
    output_padding: Sizes,
    groups: int,
) -> Tensor:
    extra = output_padding if transposed else None
    return _convolution(weight.ndim - 2, input, weight, bias, stride, padding, dilation, groups, extra)


@operation
def conv_tbc(input: Tensor, weight: Tensor, bias: Tensor, pad: int = 0) -> Tensor:
    output = conv1d(paddle.transpose(input, [1, 2, 0]), paddle.transpose(weight, [2, 1, 0]), bias, padding=pad)
    return paddle.transpose(output, [2, 0, 1]).contiguous()
